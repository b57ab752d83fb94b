"""A game's log on the disk. A write that raises `OSError` can be tried again."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from hand_p2p.disk import sync, write_whole
from hand_p2p.game.errors import as_refusal
from hand_p2p.home import game_id, new_log
from hand_protocol.log.files import LOG_MAGIC, block, header, salvage_blocks


class LogFile:
    """A sync tool or its owner may replace or delete the file at any time. So its steps are kept,
    and before each write the file is put back if it is not the one that we left."""

    def __init__(self, home: Path, path: Path) -> None:
        self.steps: list[bytes] = []
        self._home = home
        self._path = path
        self._end = 0
        self._inode: int | None = None

    def recover(self, data: bytes) -> bool:
        """Keep the whole steps of this, and fetch the rest later. True if it was damaged."""
        with as_refusal():
            self.steps, _, was_damaged = salvage_blocks(data, LOG_MAGIC)
        self._rewrite(self.steps, keeps_the_rest=was_damaged)
        return was_damaged

    def append(self, steps: Sequence[bytes]) -> None:
        self.mend()
        data = b"".join(map(block, steps))
        with self._path.open("r+b", buffering=0) as file:
            try:
                file.seek(self._end)
                while file.tell() < self._end + len(data):
                    file.write(data[file.tell() - self._end :])
                sync(file.fileno())
            except OSError:
                file.truncate(self._end)
                raise
        self.steps += steps
        self._end += len(data)

    def cut(self, length: int) -> None:
        self.mend()
        self._rewrite(self.steps[:length])

    def mend(self) -> None:
        with suppress(FileNotFoundError):
            stat = self._path.stat()
            if (stat.st_ino, stat.st_size) == (self._inode, self._end):
                return
        self._rewrite(self.steps)

    def _rewrite(self, steps: list[bytes], *, keeps_the_rest: bool = True) -> None:
        data = header(LOG_MAGIC) + b"".join(map(block, steps))
        self._path.parent.mkdir(parents=True, exist_ok=True)
        found = self._path.read_bytes() if self._path.exists() else b""
        if keeps_the_rest and not data.startswith(found):
            new_log(self._home / "set-aside", game_id(self._path), datetime.now()).write_bytes(
                found
            )
        write_whole(self._path, data, mode=0o666)
        self.steps, self._end, self._inode = steps, len(data), self._path.stat().st_ino
