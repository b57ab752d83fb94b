"""Keeping a home screen's list up to date, and checking its games meanwhile."""

from collections.abc import Callable, Sequence
from pathlib import Path

import trio

from hand_cli.present.listing import Listed
from hand_cli.saved.shelf import Shelf

LOOK_SECONDS = 2.0
HEAD_START_SECONDS = 0.5  # The screen is drawn before checking competes for the processor.


async def watch_shelf(
    home: Path,
    listed: Callable[[Sequence[Listed]], object],
    may_check: Callable[[], bool] = lambda: True,
) -> None:
    """Calls `listed` whenever the list or a group's book has changed, until cancelled."""
    is_wanted, last = True, None
    lists = Shelf(home).watch(lambda: is_wanted, may_check)
    try:
        while True:
            games, is_settled = await trio.to_thread.run_sync(
                lambda: next(lists, ([], True)), abandon_on_cancel=True
            )
            books = [book.stat().st_size for book in home.glob("groups/*")]
            rows = [*books, *games]
            if rows != last:
                listed(games)
            await trio.sleep(LOOK_SECONDS if is_settled else 0 if last else HEAD_START_SECONDS)
            last = rows
    finally:
        is_wanted = False
