"""Opening a saved game, whichever kind of file it is."""

import os
from pathlib import Path

from hand_p2p.game.audit import Progress, SavedGame, read_log, read_record
from hand_p2p.rules.refusal import BadGame, Refusal
from hand_protocol.log.files import FILE_BYTES_MAX, LOG_MAGIC

__all__ = ["SavedGame", "open_game"]

RECORD_BYTES_MAX = 16 * 1024 * 1024
_MIB = 1024 * 1024
_PEEK_BYTES = 4096
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"  # Byte-order marks, and spaces in any encoding.


def open_game(
    source: str | os.PathLike[str] | bytes, *, verify: bool = True, progress: Progress | None = None
) -> SavedGame:
    """Read a `.handlog`, an evidence file or a JSON record. Raises `BadGame`.

    Moves and scores are always checked. With `verify` so are signatures and proofs, on all cores.
    """
    data = source if isinstance(source, bytes) else _read(Path(source))
    _check_size(data[:_PEEK_BYTES], len(data))
    if not _is_log(data):
        return read_record(data)
    return read_log(data, cores=(os.cpu_count() or 1) if verify else 0, progress=progress)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            start = file.read(_PEEK_BYTES)
            # A pipe or a device has no size to go by, so the read is limited as well.
            limit = _check_size(start, max(os.fstat(file.fileno()).st_size, len(start)))
            chunks = [start]
            while len(chunks) - 2 < limit // _MIB and (chunk := file.read(_MIB)):
                chunks.append(chunk)
            return b"".join(chunks)
    except OSError as error:
        raise BadGame(Refusal("cannot_read_file", reason=error.strerror or str(error))) from None


def _check_size(start: bytes, size: int) -> int:
    """The limit for a file that starts like this, if it could be a game and is within it."""
    if not size:
        raise BadGame(Refusal("empty_file"))
    if not _is_log(start) and start.lstrip(_BEFORE_JSON)[:1] not in (b"{", b""):
        raise BadGame(Refusal("not_a_game"))
    limit = FILE_BYTES_MAX if _is_log(start) else RECORD_BYTES_MAX
    if size > limit:
        raise BadGame(Refusal("file_too_large", limit=limit // _MIB))
    return limit


def _is_log(data: bytes) -> bool:
    return data.startswith(LOG_MAGIC[:1])
