"""The files of a game in play, and the effects that write to them."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from msgspec import json
from msgspec.structs import replace

from hand_p2p.game.audit import read_conviction
from hand_p2p.game.errors import as_refusal
from hand_p2p.node.store.home import can_resume, games_folder, seat_path
from hand_p2p.node.store.seat_file import (
    SeatFile,
    SeatNotes,
    lock_seat,
    read_notes,
    read_seat_file,
    sync_folder,
    write_privately,
    write_seat_file,
)
from hand_p2p.rules.refusal import Refusal
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import pack
from hand_protocol.log.evidence import Case, Conviction
from hand_protocol.log.files import EVIDENCE_MAGIC, LOG_MAGIC, block, header, read_blocks
from hand_protocol.sync.effects import Append, Promise, SaveEvidence, SetAside

_LOG_HEADER = header(LOG_MAGIC)


class GameFiles:
    """Any write may raise `OSError`. The files are then as before, and it can be tried again."""

    def __init__(self, home: Path, log: Path, ticket: SeatFile | None) -> None:
        self.log = log
        self.was_repaired = False
        self._home = home
        self._seat_path = seat_path(home, log)
        self._keeps_ticket = True
        self._ends = [len(_LOG_HEADER)]  # Where the log ends with no step, with one, and so on.
        with ExitStack() as opened:
            opened.callback(lock_seat(self._seat_path).release)
            self.ticket = ticket or read_seat_file(self._seat_path)
            self.notes = read_notes(self._seat_path.with_suffix(".notes"))
            self._file = opened.enter_context(log.open("r+b", buffering=0))
            self._opened = opened.pop_all()

    @classmethod
    def create(cls, home: Path, table: bytes, ticket: SeatFile) -> GameFiles:
        with refusing_disk_errors(home):
            log = _new_file(games_folder(home), table, ".handlog")
            files = cls(home, log, ticket)
            try:
                files._write_at(0, _LOG_HEADER)
                sync_folder(log.parent)
                files.keep(ticket)
            except OSError:
                files.close(discard=True)
                raise
            return files

    @classmethod
    def reopen(cls, home: Path, log: Path) -> tuple[GameFiles, list[bytes]]:
        """The files and the log's whole steps. The rest will be fetched from the other players."""
        if not can_resume(home, log):
            raise Refusal("cannot_resume")
        with refusing_disk_errors(home):
            files = cls(home, log, None)
            try:
                return files, files._recover()
            except BaseException:
                files.close()
                raise

    def carry_out(self, effect: Append | SetAside | Promise | SaveEvidence) -> None:
        match effect:
            case Append(steps):
                blocks = [block(step) for step in steps]
                self._write_at(self._ends[-1], b"".join(blocks))
                self._note(blocks)
            case SetAside(length):
                self._copy_aside()
                self._write_at(self._ends[length], b"")
                del self._ends[length + 1 :]
            case Promise(number):
                self.keep(replace(self.ticket, signed=number))
            case SaveEvidence(conviction, steps):
                case = pack(Case(self.ticket.charter, conviction.evidence))
                path = self.evidence_path(conviction)
                path.parent.mkdir(exist_ok=True)
                write_privately(path, header(EVIDENCE_MAGIC) + b"".join(map(block, (case, *steps))))

    def keep(self, ticket: SeatFile) -> None:
        if self._keeps_ticket:
            write_seat_file(self._seat_path, ticket)
        self.ticket = ticket

    def keep_notes(self, notes: SeatNotes) -> None:
        if self._keeps_ticket and notes != self.notes:
            write_privately(self._seat_path.with_suffix(".notes"), json.encode(notes))
        self.notes = notes

    def convictions(self) -> list[Conviction]:
        """From the evidence saved at this table, which is judged again."""
        found = []
        table = self.log.stem.rpartition("_")[2]
        for path in sorted((self._home / "evidence").glob(f"*_{table}_*.handevidence")):
            with suppress(OSError, Invalid):  # Torn, or from another table with a similar id.
                found.append(read_conviction(path.read_bytes(), self.ticket.charter))
        return found

    def forget_seat(self) -> None:
        """There is nothing left to return to."""
        if self._keeps_ticket:
            self._keeps_ticket = False
            with suppress(OSError):
                self._seat_path.unlink()
                self._seat_path.with_suffix(".notes").unlink()

    def evidence_path(self, conviction: Conviction) -> Path:
        name = f"{self.log.stem}_seat{conviction.evidence[0].seat + 1}_step{conviction.step}"
        name += "_fork" if conviction.is_fork else ""
        return self._home / "evidence" / f"{name}.handevidence"

    def close(self, *, discard: bool = False) -> None:
        if discard:
            self.forget_seat()
        self._opened.close()
        with suppress(OSError):
            if discard:
                self.log.unlink()
            if not self._keeps_ticket:
                self._seat_path.with_suffix(".lock").unlink()

    def _recover(self) -> list[bytes]:
        data = self._file.read()
        with as_refusal():
            try:
                steps, end = read_blocks(data, LOG_MAGIC)
            except Invalid as invalid:
                if invalid.code != "damaged_file":
                    raise
                self._copy_aside()
                self.was_repaired = True
                steps, end = read_blocks(data[: invalid.facts["offset"]], LOG_MAGIC)
        # Also syncs what an earlier process wrote and was killed before syncing.
        self._write_at(end, b"" if end else _LOG_HEADER)
        self._note([block(step) for step in steps])
        return steps

    def _note(self, blocks: list[bytes]) -> None:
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
        table = bytes.fromhex(self.log.stem.rpartition("_")[2])
        _new_file(self._home / "set-aside", table, ".handlog").write_bytes(self._file.read())


@contextmanager
def refusing_disk_errors(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise disk_refusal("cannot_save", home, error) from None


def disk_refusal(code: str, home: Path, error: OSError) -> Refusal:
    return Refusal(code, path=str(home), reason=error.strerror or str(error))


def _new_file(folder: Path, table: bytes, suffix: str) -> Path:
    """Two players of one table may share a folder, so the name is claimed as it is chosen."""
    folder.mkdir(parents=True, exist_ok=True)
    stamp = datetime.now().strftime("%Y-%m-%d_%H%M")
    for count in itertools.count(1):
        path = folder / f"{stamp}{f'-{count}' if count > 1 else ''}_{table[:4].hex()}{suffix}"
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            break
    return path
