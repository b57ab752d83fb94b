"""Games and ledgers as one zip. It takes only what it knows, so no secret can slip in."""

import io
import os
import zipfile
from pathlib import Path

from msgspec import Struct

from hand_p2p.disk import sync
from hand_p2p.league.ledger import OWN
from hand_p2p.league.part import Part
from hand_p2p.library import bundle, migration
from hand_p2p.library.copies import data_of
from hand_p2p.library.ledger_files import Marks, file_name, marks_as_lines
from hand_p2p.library.library import Library, Progress
from hand_p2p.library.opening import earlier_parts
from hand_p2p.library.snapshot import Snapshot
from hand_p2p.peer.messages.exchange import PARCEL_BYTES_MAX
from hand_p2p.rules.refusal import Refusal
from hand_p2p.saved import open_game


class Exported(Struct, frozen=True):
    games: int
    left_out: list[tuple[str, Refusal]]  # By the file's name.


def export_all(
    library: Library, file: Path, group: str | None, progress: Progress = lambda *_: None
) -> Exported:
    """It writes nothing that `import` would refuse: each game is checked first."""
    snapshot = library.refresh()
    library.check_all({part.id for parts in _games_of(snapshot, group) for part in parts}, progress)
    with library.lock:
        snapshot, copies = library.publish(), library.copies
        beside = _ledger_files(library, snapshot, group)
    games = _games_of(snapshot, group)
    if sum(map(len, games)) + len(beside) > bundle.ENTRIES_MAX:
        raise _too_many()
    # Nothing says which group a damaged file was in.
    left_out = [(entry.path.name, entry.error) for entry in snapshot.entries if entry.error]
    fresh, written = file.with_name(f"{file.name}.{os.getpid()}.new"), set()
    try:
        with fresh.open("wb") as opened:
            with zipfile.ZipFile(opened, "w") as packed:
                for name, data in beside.items():
                    packed.writestr(name, data, zipfile.ZIP_DEFLATED)
                for number, part in ((n, part) for n, parts in enumerate(games) for part in parts):
                    copy = copies[part.head]
                    try:
                        with library.lock:
                            data = data_of(library.index, copy)
                        bundle.check_size(len(data))
                    except Refusal as refusal:
                        left_out.append((copy.path.name, refusal))
                        continue
                    packed.writestr(f"games/{_printable(copy.path.name)}", data)
                    written.add(number)
                    if opened.tell() > bundle.ZIP_BYTES_MAX - PARCEL_BYTES_MAX:
                        raise _too_many()
            opened.flush()
            sync(opened.fileno())
        fresh.replace(file)
    except OSError as error:
        raise Refusal("file_error", file=file, reason=error.strerror) from None
    finally:
        fresh.unlink(missing_ok=True)
    return Exported(len(written), left_out)


def as_one_file(library: Library, last: Path) -> tuple[str, bytes]:
    """A game's file and its name, or a zip of its parts if it has several."""
    if not (earlier := earlier_parts(library, last, open_game(last, verify=False))):
        return last.name, last.read_bytes()
    with zipfile.ZipFile(data := io.BytesIO(), "w") as packed:
        for file in (*earlier, last):
            packed.writestr(_printable(file.name), file.read_bytes())
    return f"{last.stem}.zip", data.getvalue()


def _games_of(snapshot: Snapshot, group: str | None) -> list[tuple[Part, ...]]:
    if group is None:
        return [held.game.parts for held in snapshot.leagues.games]
    return [each.game.parts for each in snapshot.leagues.of_group(group) if each.may_send]


def _ledger_files(library: Library, snapshot: Snapshot, only: str | None) -> dict[str, bytes]:
    """With each ledger goes which of the zip's games are that group's."""
    ledgers, files = library.ledgers, {migration.MARKER: b"[]"}
    for group in [only] if only else [OWN, *ledgers.groups]:
        files[f"groups/{file_name(group, 'book')}"] = ledgers.ledgers[group].encoded
        if group == OWN:
            continue
        consent = ledgers.consent(group)
        ids = {part.id for parts in _games_of(snapshot, group) for part in parts}
        if not ledgers.is_kept(group):
            files[f"groups/{file_name(group, 'left')}"] = b""
            ids = {*consent.given, *consent.came} - consent.withheld
        marks: Marks = [("came", id) for id in sorted(ids)]
        marks += [("withheld", id) for id in sorted(() if only else consent.withheld)]
        marks += [("came", id) for id in sorted(() if only else consent.withheld & consent.came)]
        files[f"groups/{file_name(group, 'games')}"] = marks_as_lines(marks)
    return files


def _printable(name: str) -> str:
    return name.encode(errors="replace").decode().lstrip(".")


def _too_many() -> Refusal:
    limit = bundle.ZIP_BYTES_MAX // 1024**3
    return Refusal("export_too_large", games=bundle.GAMES_MAX, limit=limit)
