"""Each group's book is a file that only grows. So is the player's own, for games in no group."""

import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from hand_p2p.disk import sync
from hand_p2p.game.names import name_key
from hand_p2p.group.book import RECORDS_MAX, Book, Group, Named, Record, lines_of, read_records
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import quote

OWN = ""  # In place of a group's id.


class Books:
    def __init__(self, home: Path) -> None:
        self._folder = home / "groups"

    def groups(self) -> list[Group]:
        """The one that was last written to comes first."""
        books = sorted(self._folder.glob("?" * 32 + ".book"), key=lambda p: -p.stat().st_mtime)
        return [Group(path.stem, self.read(path.stem).name) for path in books]

    def named(self, name: str) -> Group:
        groups = self.groups()
        for group in groups:
            if name_key(group.name) == name_key(name):
                return group
        names = [group.name for group in groups]
        raise Refusal("no_such_group" if names else "no_groups", text=quote(name), names=names)

    def make(self, name: str, by: str) -> Group:
        """Unless there is one of that name."""
        with suppress(Refusal):
            return self.named(name)
        group = Group(secrets.token_hex(16), name)
        self.write(group.id, by, Named(name=name))
        return group

    def read(self, group: str) -> Book:
        return Book(read_records(_read(self._path(group, "book")))[0], self.released(group))

    def write(self, group: str, by: str, *records: Record) -> None:
        """What someone at this laptop has just decided."""
        at = self.read(group).moment_after(int(time.time()))
        self.merge(group, [replace(record, at=at, by=by) for record in records])

    def merge(self, group: str, records: Iterable[Record]) -> Book:
        known = self.read(group).records
        new = [record for record in dict.fromkeys(records) if record not in known]
        if len(known) + len(new) > RECORDS_MAX:
            raise Refusal("book_is_full", high=RECORDS_MAX)
        _append(self._path(group, "book"), lines_of(new))
        return Book([*known, *new])

    def is_kept(self, group: str) -> bool | None:
        """None if the owner has never said."""
        if self._path(group, "book").exists():
            return True
        return False if self._path(group, "declined").exists() else None

    def answer(self, group: Group, *, keeps: bool) -> None:
        if not keeps:
            _append(self._path(group.id, "declined"), b"\n")
        elif not self.is_kept(group.id):
            self.merge(group.id, [Named(name=group.name)])

    def released(self, group: str) -> set[str]:
        """The games that may be sent on although they do not name the group: those that the owner
        put in, and those that came from it. Anyone can write any game's id in a book."""
        return set(_read(self._path(group, "games")).decode("ascii", "replace").split())

    def release(self, group: str, games: Iterable[str]) -> None:
        new = set(games) - self.released(group)
        _append(self._path(group, "games"), "".join(f"{game}\n" for game in sorted(new)).encode())

    def _path(self, group: str, ending: str) -> Path:
        return self._folder / f"{group or 'own'}.{ending}"


def _read(path: Path) -> bytes:
    with suppress(FileNotFoundError):
        return path.read_bytes()
    return b""


def _append(path: Path, lines: bytes) -> None:
    """It starts on a new line, in case a crash tore the last."""
    if lines:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            file.write(b"\n" + lines)
            file.flush()
            sync(file.fileno())
