"""The files in a zip or a folder, without what a file manager has added to them."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import Struct

from hand_p2p.home import date_in
from hand_p2p.library.ledger_files import FILE_NAME
from hand_p2p.library.migration import MARKER, NAME_FILES
from hand_p2p.peer.messages.exchange import PARCEL_BYTES_MAX
from hand_p2p.rules.refusal import Refusal
from hand_p2p.saved import read_game_file

MIB = 1024 * 1024
ZIP_START = b"PK"
ZIP_BYTES_MAX = 4096 * MIB  # Packed, and unpacked too.
GAMES_MAX = 10_000  # Each part of a game counts as one.
ENTRIES_MAX = GAMES_MAX + 200
# macOS adds a second entry for each file, and a long folder name to every one.
_DIRECTORY_BYTES_MAX = 6 * MIB
_CLUTTER = ("desktop.ini", "thumbs.db", "__macosx", "$recycle.bin", "system volume information")
# A whole folder of a player's own may be imported. These hold secrets, or what they threw away.
_NOT_GAMES = ("seats", "deleted", "set-aside", "evidence", "evening")
_OWN_FILES = (
    *("last-setup.json", "phones.json", "settings.toml", "played.txt"),
    *("summaries.cache", "library.lock"),
)
_ENDINGS = (".handlog", ".json", ".book", ".games", ".left", ".zip")
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


class BundledFile(Struct, frozen=True):
    path: str  # As an error names it.
    read: Callable[[], bytes]  # Raises a `Refusal`.

    @property
    def name(self) -> str:
        return _parts(self.path)[-1]


@contextmanager
def files_in_zip(path: Path) -> Iterator[list[BundledFile]]:
    with _Zip(path) as file, file.opened() as bundle:
        entries = [each for each in bundle.infolist() if not _is_clutter(each.filename)]
        sizes = (each.file_size for each in entries if each.file_size <= PARCEL_BYTES_MAX)
        if len(entries) > ENTRIES_MAX or sum(sizes) > ZIP_BYTES_MAX:
            raise too_large()
        yield [BundledFile(entry.filename, partial(_unpack, bundle, entry)) for entry in entries]


def files_in_folder(folder: Path) -> list[BundledFile]:
    """Only those whose names could be a game's or a group's."""

    def refuse(error: OSError) -> None:
        raise error

    found = []
    for place, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(f for f in folders if f not in _NOT_GAMES and not _is_clutter(f))
        for path in (Path(place, name) for name in sorted(names) if not _is_clutter(name)):
            ending = path.suffix.lower()
            if ending in _ENDINGS and path.is_file():
                read = read_game_file if ending == ".handlog" else _read_small
                found.append(BundledFile(str(path.relative_to(folder)), partial(read, path)))
    return found


class Export(NamedTuple):
    """What came from one laptop."""

    beside: list[BundledFile]  # Its ledgers, and what an earlier release kept in their place.
    games: list[BundledFile]


def sorted_out(files: list[BundledFile]) -> tuple[list[BundledFile], list[Export]]:
    """The files that belong to no export, and then the exports. A folder may hold several."""
    exports: dict[tuple[str, ...], Export] = {}
    for file in files:
        *folder, name = _parts(file.path)
        is_in_folder = folder[-1:] == (["groups"] if _is_beside(name) else ["games"])
        if _is_beside(name) or (is_in_folder and date_in(name)):
            exports.setdefault(tuple(folder[:-1] if is_in_folder else folder), Export([], []))
    loose: list[BundledFile] = []
    for file in files:
        *folder, name = _parts(file.path)
        above = (tuple(folder[:depth]) for depth in range(len(folder), -1, -1))
        if (export := next((exports[root] for root in above if root in exports), None)) is None:
            loose.append(file)
        else:
            (export.beside if _is_beside(name) else export.games).append(file)
    return loose, list(exports.values())


def _is_beside(name: str) -> bool:
    return bool(FILE_NAME.fullmatch(name)) or name in (MARKER, *NAME_FILES)


def too_large() -> Refusal:
    return Refusal("zip_too_large", games=GAMES_MAX, limit=ZIP_BYTES_MAX // 1024**3)


class _Zip(io.FileIO):
    """`ZipFile` reads the whole list of entries at once, however long the file says that it is."""

    _is_opening = False

    def opened(self) -> zipfile.ZipFile:
        self._is_opening = True
        try:
            return zipfile.ZipFile(self)
        except _BROKEN:
            raise Refusal("zip_damaged") from None
        finally:
            self._is_opening = False

    def read(self, size: int | None = -1) -> bytes:
        if self._is_opening and (size or 0) > _DIRECTORY_BYTES_MAX:
            raise too_large()
        return super().read(size)


def _parts(path: str) -> list[str]:
    return path.replace("\\", "/").split("/")  # Some of Windows' tools write a backslash.


def _is_clutter(path: str) -> bool:
    parts = _parts(path.lower())
    if not parts[-1] or parts[-1] in _OWN_FILES or any(part in _NOT_GAMES for part in parts[:-1]):
        return True
    return parts[-1].startswith(".") or any(part in _CLUTTER for part in parts)


def _unpack(bundle: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # No path from a zip is ever written to, but one that climbs is not to be trusted.
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or ":" in entry.filename[:2]:
        raise Refusal("zip_path_climbs")
    check_size(entry.file_size)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal("zip_damaged")  # The other methods cannot be held to a size.
    try:
        with bundle.open(entry) as file:
            return file.read(entry.file_size + 1)
    except (*_BROKEN, OSError):
        raise Refusal("zip_damaged") from None


def _read_small(path: Path) -> bytes:
    check_size(path.stat().st_size)
    return path.read_bytes()


def check_size(size: int) -> None:
    if size > PARCEL_BYTES_MAX:
        raise Refusal("file_too_large", limit=PARCEL_BYTES_MAX // MIB)
