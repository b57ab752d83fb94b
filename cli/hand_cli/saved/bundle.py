"""Games and books as one zip file, and bringing in such a file, a log or a record."""

import copy
import io
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from msgspec import DecodeError, json

from hand_cli.present.collection import is_record_of_a_log
from hand_cli.saved import joined_names
from hand_cli.saved.shelf import Shelf
from hand_p2p.game.audit import MIB, SavedGame, is_log, table_in
from hand_p2p.game.continuing import id_of
from hand_p2p.game.names import counted_under, with_join
from hand_p2p.group.book import GAMES_MAX, Group, read_records
from hand_p2p.group.exchange import PARCEL_BYTES_MAX
from hand_p2p.home import date_in
from hand_p2p.library import renamed
from hand_p2p.library.books import OWN
from hand_p2p.library.copies import mark_of
from hand_p2p.library.librarian import Librarian
from hand_p2p.peer.typed import cut_name
from hand_p2p.rules.refusal import Refusal
from hand_p2p.saved import open_game

ZIP_START = b"PK"
ZIP_BYTES_MAX = 4096 * MIB  # Packed, and unpacked too.
ENTRIES_MAX = GAMES_MAX + 200
_DIRECTORY_BYTES_MAX = 3 * MIB
_BOOK = re.compile(r"(own|[0-9a-f]{32})\.book")
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


def export_all(home: Path, file: Path, group: Group | None) -> int:
    """Returns how many games it holds. It takes only what it knows, so no secret can slip in."""
    librarian = Librarian(home)
    groups = [group] if group else librarian.books.groups()
    held = {each.id: librarian.holdings(each.id) for each in groups}
    copies = held[group.id][1] if group else librarian.copies.best()
    fresh = file.with_name(f"{file.name}.{os.getpid()}.new")
    try:
        with zipfile.ZipFile(fresh, "w", strict_timestamps=False) as bundle:
            for id, (book, _) in held.items():
                bundle.writestr(f"groups/{id}.book", book.encode(), zipfile.ZIP_DEFLATED)
            if group is None:
                bundle.writestr("groups/own.book", librarian.books.read(OWN).encode())
                bundle.writestr(
                    joined_names.FILE_NAME, json.encode(joined_names.joined_names(home))
                )
                bundle.writestr(renamed.FILE_NAME, json.encode(renamed.read_renamed(home)))
            for each in copies.values():
                bundle.write(each.path, f"games/{each.path.name}")
        fresh.replace(file)
    finally:
        fresh.unlink(missing_ok=True)
    return len(copies)


@dataclass
class Imported:
    counts: Counter[str] = field(default_factory=Counter)  # Of each `Outcome`.
    refused: list[tuple[str, Refusal]] = field(default_factory=list)  # By the file's name.


class Importer:
    """What is refused is named, and the rest is kept."""

    def __init__(
        self, home: Path, progress: Callable[[int, int], object] = lambda *_: None
    ) -> None:
        self.report = Imported()
        self._home = home
        self._progress = progress
        self._librarian = Librarian(home)

    def take_file(self, path: Path, name: str) -> None:
        with self._refusing(name), path.open("rb") as file:
            is_zip = file.read(len(ZIP_START)) == ZIP_START
            if is_zip:
                self._take_zip(path)
            else:
                saved = open_game(path)  # It refuses what is too large, unread.
                self._keep(path.read_bytes(), saved, name)

    def take_game(self, data: bytes, name: str, dates: dict[str, int] | None = None) -> str:
        """Returns its id."""
        ours = self._librarian.copies.best_of(table_in(data).hex()) if is_log(data) else None
        if ours and ours.mark == mark_of(data) and ours.path.read_bytes() == data:
            self.report.counts["known"] += 1
            return ours.game
        return self._keep(data, open_game(data), name, dates)

    def _keep(
        self, data: bytes, saved: SavedGame, name: str, dates: dict[str, int] | None = None
    ) -> str:
        game, named = id_of(saved), date_in(name)
        began = (dates or {}).get(game) or (int(named.timestamp()) if named else 0)
        is_copy = not saved.signed and not saved.pad and self._has_log_of(saved)
        outcome = "known" if is_copy else self._librarian.copies.keep(data, saved, began)
        self.report.counts[outcome] += 1
        return game

    def _has_log_of(self, record: SavedGame) -> bool:
        return is_record_of_a_log(
            record.players, record.replay.game.sheet, Shelf(self._home).games()
        )

    def _take_zip(self, path: Path) -> None:
        with _Zip(path) as file, file.opened() as bundle:
            entries = [each for each in bundle.infolist() if not _is_clutter(each)]
            if len(entries) > ENTRIES_MAX or sum(map(_size_to_read, entries)) > ZIP_BYTES_MAX:
                raise too_large()
            groups, games, dates = set[str](), set[str](), dict[str, int]()
            entries.sort(key=lambda entry: not entry.filename.endswith(".book"))
            for done, entry in enumerate(entries):
                self._progress(done, len(entries))
                with self._refusing(entry.filename):
                    name, data = _name_of(entry), _read(bundle, entry)
                    if book := _BOOK.fullmatch(name):
                        groups.add(group := OWN if book[1] == "own" else book[1])
                        dates |= self._take_book(group, data, entry.filename)
                    elif name in (joined_names.FILE_NAME, renamed.FILE_NAME):
                        self._take_names(name, data)
                    else:
                        games.add(self.take_game(data, name, dates))
        books = self._librarian.books
        for group in groups - {OWN}:
            books.release(group, games & books.read(group).games.keys())

    def _take_book(self, group: str, data: bytes, name: str) -> dict[str, int]:
        records, unknown = read_records(data)
        if unknown:
            self.report.refused.append((name, Refusal("book_records_refused", count=len(unknown))))
        return self._librarian.books.merge(group, records).games

    def _take_names(self, name: str, data: bytes) -> None:
        """What the owner has already said of a name stands."""
        try:
            if name == renamed.FILE_NAME:
                theirs = json.decode(data, type=renamed.Renamed)
                renamed.note_renamed(self._home, theirs | renamed.read_renamed(self._home))
                return
            ours = joined = joined_names.joined_names(self._home)
            for one, under in [*json.decode(data, type=dict[str, str]).items()][:1000]:
                if counted_under(joined, one) == one and counted_under(joined, under) != one:
                    joined = with_join(joined, cut_name(one), cut_name(under))
        except DecodeError:
            raise Refusal("book_unreadable") from None
        if joined != ours:
            joined_names.save_joined_names(self._home, joined)

    @contextmanager
    def _refusing(self, name: str) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self.report.refused.append((name, copy.copy(refusal)))  # Without its frames.
        except OSError as error:
            self.report.refused.append((name, Refusal("cannot_read_file", reason=error.strerror)))
        except _BROKEN:
            self.report.refused.append((name, Refusal("zip_damaged")))


class _Zip(io.FileIO):
    """`ZipFile` reads the whole list of entries at once, however long the file says that it is."""

    _is_opening = False

    def opened(self) -> zipfile.ZipFile:
        self._is_opening = True
        bundle = zipfile.ZipFile(self)
        self._is_opening = False
        return bundle

    def read(self, size: int | None = -1) -> bytes:
        if self._is_opening and (size or 0) > _DIRECTORY_BYTES_MAX:
            raise too_large()
        return super().read(size)


def too_large() -> Refusal:
    return Refusal("zip_too_large", games=GAMES_MAX, limit=ZIP_BYTES_MAX // 1024**3)


def _size_to_read(entry: zipfile.ZipInfo) -> int:
    return entry.file_size if entry.file_size <= PARCEL_BYTES_MAX else 0


def _is_clutter(entry: zipfile.ZipInfo) -> bool:
    """What a file manager adds when a folder is zipped again."""
    return entry.filename.endswith(("/", ".DS_Store")) or entry.filename.startswith("__MACOSX/")


def _name_of(entry: zipfile.ZipInfo) -> str:
    """No path from a zip is ever written to, but one that climbs is not to be trusted."""
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or ":" in entry.filename[:2]:
        raise Refusal("zip_path_climbs")
    return path.name


def _read(bundle: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.file_size > PARCEL_BYTES_MAX:
        raise Refusal("file_too_large", limit=PARCEL_BYTES_MAX // MIB)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("zip_damaged")  # The other methods cannot be held to a size.
    with bundle.open(entry) as file:
        return file.read(entry.file_size + 1)
