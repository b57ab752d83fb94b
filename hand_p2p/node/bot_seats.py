"""Moves for the seats that a bot plays on this computer: its own, and those of absent people."""

import trio
from msgspec import Struct

from hand_p2p.bots.levels import LEVELS, choose_move
from hand_p2p.node.driver import Driver, Paused
from hand_p2p.node.premises import Premises
from hand_p2p.peer.match import Match
from hand_p2p.rules.moves import Move
from hand_p2p.rules.view import View
from hand_protocol.log.roster import Holder
from hand_protocol.reseat.agreement import STAND_IN_LEVEL

RETRY_SECONDS = 0.5


class Asked(Struct, frozen=True):
    holder: Holder
    view: View


class BotSeats:
    def __init__(self, match: Match, driver: Driver, premises: Premises) -> None:
        self._match = match
        self._driver = driver
        self._premises = premises
        self._asked: Asked | None = None
        self._stirred = trio.Event()

    def look(self) -> Asked | None:
        """In the worker: which of our seats is asked for a move."""
        chain = self._match.chain
        round = chain.fold.game.round
        if round is None or round.turn not in self._match.own_seats:
            return None
        view = self._match.view(round.turn)
        return Asked(chain.roster[round.turn], view) if view and view.ask else None

    def ask(self, asked: Asked | None) -> None:
        self._asked = asked
        if asked is not None:
            self.stir()

    def stir(self) -> None:
        self._stirred.set()

    async def play(self) -> None:
        while True:
            asked = self._asked
            if asked is None or (level := self._level(asked.holder)) is None:
                await self._stirred.wait()
                self._stirred = trio.Event()
                continue
            due = trio.current_time() + self._premises.options.bot_pause_seconds
            # Not in the driver's worker, where thinking would hold up heartbeats and shares.
            move = await trio.to_thread.run_sync(
                choose_move, asked.view, level, abandon_on_cancel=True
            )
            await trio.sleep_until(due)
            try:
                if self._level(asked.holder) is not None:
                    await self._driver.run(lambda: self._answer(asked, move))  # noqa: B023
            except Paused:
                await trio.sleep(RETRY_SECONDS)

    def _answer(self, asked: Asked, move: Move) -> None:
        if self.look() == asked:  # The player may have moved, or a reseat come, meanwhile.
            self._match.act(asked.view.seat, move)

    def _level(self, holder: Holder) -> str | None:
        if holder.kind != "bot":
            return self._premises.sitting.autoplay.get(holder.salt)
        return holder.level if holder.level in LEVELS else STAND_IN_LEVEL
