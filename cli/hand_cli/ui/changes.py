"""Changes to a model that another thread asks for, made in trio's."""

from collections.abc import Callable
from contextlib import suppress

import trio

from hand_p2p.tasks import Signal


def soon_in_trio(changed: Signal) -> Callable[[Callable[[], object]], None]:
    token = trio.lowlevel.current_trio_token()

    def soon(change: Callable[[], object]) -> None:
        with suppress(trio.RunFinishedError):
            token.run_sync_soon(change)
            token.run_sync_soon(changed.notify)

    return soon
