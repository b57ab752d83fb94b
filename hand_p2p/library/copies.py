"""The files in the games folder, by the game that each is a copy of."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from hand_p2p.disk import write_whole
from hand_p2p.game.audit import START_BYTES, SavedGame, charter_in, table_in
from hand_p2p.game.continuing import id_of, joined_up
from hand_p2p.game.fold import terms_of
from hand_p2p.group.exchange import Mark
from hand_p2p.home import can_resume, date_in, game_id, games_folder, log_paths, new_log
from hand_p2p.rules.refusal import Refusal
from hand_p2p.saved import Progress, open_game
from hand_protocol.errors import Invalid
from hand_protocol.log.files import LOG_MAGIC, salvage_blocks

TABLES_MAX = 64  # That one game is followed back through.
_TAIL_BYTES = 64

Outcome = Literal["new", "longer", "known"]


class Copy(Struct, frozen=True):
    path: Path
    game: str
    mark: Mark
    group: str
    began: int  # 0 if nothing says.


def mark_of(data: bytes, saved: SavedGame | None = None) -> Mark:
    if saved is None or saved.signed:
        return len(data), _digest(data[-_TAIL_BYTES:])
    turns = sum(len(round.turns) for round in saved.replay.record.rounds)
    return saved.pad.revision if saved.pad else turns, _digest(repr(saved.replay.game.sheet.rows))


class Copies:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._read: dict[tuple[Path, int, int], Copy | None] = {}

    def best(self) -> dict[str, Copy]:
        return {copy.game: copy for copy in sorted(self._among(""), key=lambda copy: copy.mark)}

    def best_of(self, game: str) -> Copy | None:
        ours = (copy for copy in self._among(game[:8]) if copy.game == game)
        return max(ours, key=lambda copy: copy.mark, default=None)

    def keep(self, data: bytes, saved: SavedGame, began: int = 0) -> Outcome:
        """A game that has been checked. `began` dates one that has no date of its own."""
        if saved.cheat:
            raise Refusal("game_not_keepable")
        game, began = id_of(saved), saved.began or began
        old, mark = self.best_of(game), mark_of(data, saved)
        if old and (old.mark == mark or (old.mark > mark and _is_sound(old.path))):
            return "known"
        if old is None or can_resume(self._home, old.path):  # A seat's log is its node's alone.
            date = datetime.fromtimestamp(began) if began else date_in(old.path.name if old else "")
            ending = ".handlog" if saved.signed else ".json"
            path = new_log(games_folder(self._home), game[:8], date, ending)
        else:
            path = old.path
            if not data.startswith(replaced := path.read_bytes()):
                (folder := self._home / "set-aside").mkdir(exist_ok=True)
                write_whole(folder / f"{path.stem}_{_digest(replaced)}{path.suffix}", replaced)
        write_whole(path, data)
        return "longer" if old else "new"

    def open_whole(
        self, path: Path, *, verify: bool, progress: Progress | None = None
    ) -> SavedGame:
        """With the rounds of the tables that it went on from, as far back as they are here."""
        tables = [open_game(path, verify=verify, progress=progress)]
        while len(tables) < TABLES_MAX and tables[-1].signed and tables[-1].continues:
            if (earlier := self.best_of(tables[-1].continues)) is None:
                break
            tables.append(open_game(earlier.path, verify=verify))
        whole = tables.pop()
        while tables:
            whole = joined_up(whole, tables.pop())
        return whole

    def _among(self, short_id: str) -> Iterator[Copy]:
        """A file that someone has renamed might be any game."""
        for path in log_paths(self._home) if not short_id else self._named(short_id):
            with suppress(OSError):
                stat = path.stat()
                key = (path, stat.st_size, stat.st_mtime_ns)
                if key not in self._read:
                    self._read[key] = _copy_at(path, stat.st_size)
                if copy := self._read[key]:
                    yield copy

    def _named(self, short_id: str) -> Iterator[Path]:
        for path in games_folder(self._home).glob("*"):
            is_ours = len(id := game_id(path)) == len(short_id) and "_" in path.stem
            if path.suffix in (".handlog", ".json") and (id == short_id or not is_ours):
                yield path


def _copy_at(path: Path, size: int) -> Copy | None:
    named = date_in(path.name)
    by_name = int(named.timestamp()) if named else 0
    try:
        if path.suffix == ".json":
            saved = open_game(path, verify=False)
            group = saved.group.id if saved.group else ""
            return Copy(path, id_of(saved), mark_of(b"", saved), group, saved.began or by_name)
        with path.open("rb") as file:
            start = file.read(START_BYTES)
            file.seek(max(size - _TAIL_BYTES, 0))
            mark = (size, _digest(file.read(_TAIL_BYTES)))
        terms = terms_of(charter_in(salvage_blocks(start, LOG_MAGIC)[0][0]))
    except (Refusal, Invalid, IndexError):
        return None
    group = terms.group.id.hex() if terms.group else ""
    return Copy(path, table_in(start).hex(), mark, group, terms.began or by_name)


def _is_sound(path: Path) -> bool:
    """A longer copy that is forged or damaged must not keep a true one out."""
    with suppress(Refusal):
        return bool(open_game(path))
    return False


def _digest(data: bytes | str) -> str:
    return hashlib.sha256(data if isinstance(data, bytes) else data.encode()).hexdigest()[:8]
