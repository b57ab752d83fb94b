"""Carries a person's action through their seat's model to the node, under trio."""

import trio

from hand_cli.present.seat.asking import Question
from hand_cli.present.seat.menu import GetUp
from hand_cli.present.seat.model import Reply, SeatModel, Thinking
from hand_cli.present.words import Words
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.rules.moves import Play


async def carry_out(
    reply: Reply, model: SeatModel, channel: SeatChannel, words: Words
) -> Question | GetUp | None:
    """Returns what is left for the front end to do: to ask something, or to get up."""
    while isinstance(reply, Thinking):
        await channel.send(reply.notice)
        reply = model.do(await trio.to_thread.run_sync(reply.work), words)
    if isinstance(reply, Question | GetUp):
        return reply
    work = model.work_to_keep() if reply is None or isinstance(reply, Play) else None
    for intent in filter(None, (reply, work)):
        await channel.send(intent)
    return None
