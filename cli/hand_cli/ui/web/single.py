"""One page for a home folder, where that is asked for: a second launch shows the first one's."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from hand_p2p.disk import refusing_disk_errors, write_whole
from hand_p2p.rules.refusal import Refusal

STARTING_SECONDS = 20.0


@contextmanager
def only_page(home: Path) -> Iterator[Callable[[str], None] | str]:
    """Yields the address of the running page, or else a function that notes our own.

    The address holds the owner's token, so it is kept with the seats' secrets.
    """
    note = home / "seats" / "page.url"
    lock = FileLock(note.with_suffix(".lock"), mode=0o600)
    with refusing_disk_errors(home):
        note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        running = _running(lock, note)
    if running:
        yield running
        return
    try:
        note.unlink(missing_ok=True)
        yield lambda url: write_whole(note, url.encode(), is_synced=False)
    finally:
        note.unlink(missing_ok=True)
        lock.release()


def _running(lock: FileLock, note: Path) -> str:
    """Empty once we hold the lock."""
    deadline = time.monotonic() + STARTING_SECONDS
    while time.monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(timeout=0.2)
            return ""
        with suppress(FileNotFoundError):
            return note.read_text("ascii")
    raise Refusal("desktop_other_is_stuck")
