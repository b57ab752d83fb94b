"""A game's log on the disk. A write that raises `OSError` can be tried again."""

import itertools
import os
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from hand_p2p.game.errors import as_refusal
from hand_p2p.home import game_id
from hand_protocol.log.files import LOG_MAGIC, block, header, salvage_blocks

_HEADER = header(LOG_MAGIC)


class LogFile:
    def __init__(self, home: Path, path: Path) -> None:
        self.was_repaired = False
        self._home = home
        self._path = path
        self._file = path.open("r+b", buffering=0)
        self._ends = [len(_HEADER)]  # Where the log ends with no step, with one, and so on.

    def recover(self) -> list[bytes]:
        """Its whole steps. What follows them is cut off, and will be fetched from the others."""
        with as_refusal():
            steps, end, self.was_repaired = salvage_blocks(self._file.read(), LOG_MAGIC)
        if self.was_repaired:
            self._copy_aside()
        # This also syncs what an earlier process wrote and was killed before syncing.
        self._write_at(end, b"" if end else _HEADER)
        self._note(map(block, steps))
        return steps

    def append(self, steps: Iterable[bytes]) -> None:
        blocks = [block(step) for step in steps]
        self._write_at(self._ends[-1], b"".join(blocks))
        self._note(blocks)

    def cut(self, length: int) -> None:
        self._copy_aside()
        self._write_at(self._ends[length], b"")
        del self._ends[length + 1 :]

    def close(self) -> None:
        self._file.close()

    def _note(self, blocks: Iterable[bytes]) -> None:
        for written in blocks:
            self._ends.append(self._ends[-1] + len(written))

    def _write_at(self, offset: int, data: bytes) -> None:
        if self._file.seek(0, os.SEEK_END) != offset:
            self._file.truncate(offset)
            self._file.seek(offset)
        while data:
            data = data[self._file.write(data) :]
        os.fsync(self._file.fileno())

    def _copy_aside(self) -> None:
        self._file.seek(0)
        new_log(self._home / "set-aside", game_id(self._path)).write_bytes(self._file.read())


def new_log(folder: Path, id: str) -> Path:
    """Two players of one table may share a folder, so the name is claimed as it is chosen."""
    folder.mkdir(parents=True, exist_ok=True)
    stamp = datetime.now().strftime("%Y-%m-%d_%H%M")
    for count in itertools.count(1):
        path = folder / f"{stamp}{f'-{count}' if count > 1 else ''}_{id}.handlog"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
