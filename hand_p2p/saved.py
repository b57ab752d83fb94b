"""Opening a saved game, whichever kind of file it is."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hand_p2p.game import audit
from hand_p2p.game.audit import MIB, Progress, check_size
from hand_p2p.league.saved_game import SavedGame
from hand_p2p.rules.refusal import BadGame, Refusal

__all__ = ["Progress", "open_game", "read_game_file"]

_PEEK_BYTES = 4096


def open_game(
    source: str | os.PathLike[str] | bytes, *, verify: bool = True, progress: Progress | None = None
) -> SavedGame:
    """Read a `.handlog`, an evidence file or a JSON record. Raises `BadGame`.

    Moves and scores are always checked. With `verify` so are signatures and proofs, on all cores.
    """
    data = source if isinstance(source, bytes) else read_game_file(Path(source))
    check_size(data[:_PEEK_BYTES], len(data))
    if not audit.is_log(data):
        return audit.read_record(data)
    pool = ThreadPoolExecutor(os.cpu_count(), "verify")
    try:
        return audit.read_log(data, pool if verify else None, progress)
    finally:
        pool.shutdown(cancel_futures=True)


def read_game_file(path: Path) -> bytes:
    """What is too large to be a game is refused unread."""
    try:
        with path.open("rb") as file:
            start = file.read(_PEEK_BYTES)
            # A pipe or a device has no size to go by, so the read is limited as well.
            limit = check_size(start, max(os.fstat(file.fileno()).st_size, len(start)))
            chunks = [start]
            while len(chunks) - 2 < limit // MIB and (chunk := file.read(MIB)):
                chunks.append(chunk)
            return b"".join(chunks)
    except OSError as error:
        raise BadGame(Refusal("cannot_read_file", reason=error.strerror or str(error))) from None
