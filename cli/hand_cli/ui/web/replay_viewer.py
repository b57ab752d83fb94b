"""A saved game on the page. Its first picture waits for neither the proofs nor the review."""

import trio

from hand_cli.checked import OpenReplay
from hand_cli.present.replay.model import ReplayModel
from hand_cli.ui.changes import soon_in_trio
from hand_cli.ui.web import requests as ask
from hand_p2p.node.tasks import Signal


async def check_and_review(replay: OpenReplay, changed: Signal) -> None:
    """Check the proofs, and review each round that is looked at, until cancelled."""
    model = replay.model
    replay.check(soon_in_trio(changed))
    try:
        while True:
            await changed.until(lambda: not model.is_reviewed)
            work = model.reviewing()
            model.take_review(await trio.to_thread.run_sync(work, abandon_on_cancel=True))
            changed.notify()
    finally:
        replay.abandon()


def move_through(model: ReplayModel, request: ask.ViewerRequest) -> None:
    match request:
        case ask.StepRequest(1):
            model.cursor.forward()
        case ask.StepRequest():
            model.cursor.back()
        case ask.SeekRequest(round, turn):
            model.cursor.jump(round, turn)
        case ask.EyesRequest(seat):
            model.look_through(seat)
