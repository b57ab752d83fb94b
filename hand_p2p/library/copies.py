"""Which copies of a part are kept.

A copy is judged by its checked steps, and never by its size. One gives way only to another that
has all of its steps, so nothing that was played is overwritten. Pads are merged instead.
"""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import reduce
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.disk import write_whole
from hand_p2p.game.audit import is_log, read_record
from hand_p2p.home import can_resume, file_names
from hand_p2p.league.dates import on_the_wall
from hand_p2p.league.pad import Pad
from hand_p2p.league.pad_json import pad_file
from hand_p2p.league.pad_merging import merged, shares_a_round
from hand_p2p.league.part import Part, record_steps
from hand_p2p.library.checker import Examined, examine
from hand_p2p.library.file_index import FileIndex, HeldFile
from hand_p2p.library.migration import with_its_old_id
from hand_p2p.rules.refusal import Refusal
from hand_protocol.errors import Invalid
from hand_protocol.log.files import LOG_MAGIC, read_blocks, salvage_blocks

INCOMING = "incoming.new"  # A file has this name until it is whole.

Outcome = Literal["known", "longer", "new"]


class Copy(Struct, frozen=True):
    part: Part
    path: Path
    is_checked: bool


def distinct_copies(index: FileIndex, known: dict[object, list[Copy]]) -> list[Copy]:
    """Without those that add nothing to another. `known` saves reading files again."""
    by_id = defaultdict(list)
    for file, part in index.sound():
        by_id[part.id].append(Copy(part, file.path, file.is_checked))
    copies, before = [], dict(known)
    known.clear()
    for same in by_id.values():
        if len(same) > 1:
            key = tuple(same)
            same = known[key] = before.get(key) or _distinct(sorted(same, key=lambda c: c.path))
        copies += same
    return copies


def _distinct(copies: list[Copy]) -> list[Copy]:
    pads = [copy for copy in copies if copy.part.kind == "pad"]
    with suppress(Refusal, OSError):
        if pads and (pad := pad_in([copy.path for copy in pads])):
            pads = [replace(pads[0], part=Examined.of_pad(pad).part)]
    steps = [(_steps_in(copy.path), copy) for copy in copies if copy.part.kind != "pad"]
    steps.sort(key=lambda each: (-len(each[0]), each[1].part.is_cut, not each[1].is_checked))
    return pads + [
        copy
        for at, (own, copy) in enumerate(steps)
        if not any(_extends(longer, own) for longer, _ in steps[:at])
    ]


def pad_in(paths: Sequence[Path]) -> Pad | None:
    """What the files say together."""
    pads = (with_its_old_id(examine(path.read_bytes(), False), path.name).pad for path in paths)
    found = [replace(pad, is_edited=False) for pad in pads if pad]
    return reduce(merged, found) if found else None


def held_pad(index: FileIndex, id: str) -> Pad | None:
    found: list[Pad] = []
    for file in index.with_id(id):
        with suppress(Refusal, FileNotFoundError):  # It has been damaged since it was read.
            found += filter(None, [pad_in([file.path])] if _is_pad(file) else [])
    return reduce(merged, found) if found else None


def data_of(index: FileIndex, copy: Copy) -> bytes:
    """As it is sent or exported. Raises a `Refusal` if its file has been damaged."""
    try:
        if copy.part.kind != "pad":
            return _without_tail(copy.path.read_bytes(), copy.part)
        if pad := held_pad(index, copy.part.id):
            return pad_file(pad)
    except OSError as error:
        raise Refusal("cannot_read_file", reason=error.strerror) from None
    except Invalid:
        pass
    raise Refusal("verdict_damaged")


def check_is_a_copy(index: FileIndex, new: Examined) -> None:
    """Sending a part shows that a laptop has it, and so may be sent our copy. But anyone who has
    only heard the id of a pad can make one up."""
    ours = held_pad(index, new.part.id)
    if ours and new.pad and not shares_a_round(ours, new.pad):
        raise Refusal("game_is_another")
    kinds = {file.sound_part.kind for file in index.with_id(new.part.id) if file.sound_part}
    if new.part.kind != "log" and kinds - {new.part.kind}:
        raise Refusal("game_has_its_log" if "log" in kinds else "game_is_another")


def may_hide(file: HeldFile, data: bytes) -> bool:
    """Whether a log that is still unchecked has steps that this checked copy does not."""
    is_open = file.sound_part is not None and not file.is_checked
    return is_open and not _extends(_steps(data), _steps_in(file.path))


def keep_copy(
    home: Path, index: FileIndex, data: bytes, new: Examined, date: datetime | None
) -> tuple[Outcome, Path]:
    """A copy that has been checked. Raises `OSError`, and then leaves no file behind."""
    part, held = replace(new.part, is_cut=False), index.with_id(new.part.id)
    if part.kind != "log" and any(f.sound_part and f.sound_part.kind == "log" for f in held):
        raise Refusal("game_has_its_log")
    if new.pad:
        ours = held_pad(index, part.id)
        pad = merged(ours or new.pad, new.pad)
        if ours and pad_file(ours) == pad_file(pad):
            return "known", next(file.path for file in held if _is_pad(file))
        data, part = pad_file(pad), Examined.of_pad(pad).part
        outgrown = [file for file in held if _is_pad(file) and _opens(file.path)]
    else:
        data = _without_tail(data, part)
        steps, alike = _steps(data), [f for f in held if f.part and f.part.kind == part.kind]
        theirs = [(file, _steps_in(file.path)) for file in alike if not file.fault]
        for file, own in theirs:
            has_tail = own == steps and file.part and file.part.is_cut
            if _extends(own, steps) and not (has_tail and not can_resume(home, file.path)):
                return "known", file.path
        outgrown = [file for file, own in theirs if own and _extends(steps, own)]
    mended = [file for file in held if file not in outgrown and _is_mended(file, part, data)]
    # A log that can be resumed belongs to the node, and this copy is kept beside it.
    spent = [file for file in (*outgrown, *mended) if not can_resume(home, file.path)]
    for file in (file for file in spent if file in mended):
        set_aside(home, file.path)
    ending = ".handlog" if part.kind == "log" else ".json"
    path = next((file.path for file in spent if file.path.suffix == ending), None)
    if path is None:
        names = file_names(part.id[:8], date and on_the_wall(date, None), ending)
        paths = (index.folder / name for name in names)
        path = next(each for each in paths if not (each.exists() or can_resume(home, each)))
    index.folder.mkdir(parents=True, exist_ok=True)
    write_whole(path, data, by_way_of=index.folder / INCOMING)
    index.note_written(path, part)
    for file in (file for file in spent if file.path != path):
        file.path.unlink(missing_ok=True)
        index.forget(file.path.name)
    return "longer" if held else "new", path


def set_aside(home: Path, path: Path) -> None:
    """Keep a copy of a file that is about to be replaced."""
    if path.exists() and (data := path.read_bytes()):
        (folder := home / "set-aside").mkdir(exist_ok=True)
        write_whole(free_path(folder, path), data)


def free_path(folder: Path, like: Path) -> Path:
    paths = (
        folder / f"{n}_{like.name}" if n > 1 else folder / like.name for n in itertools.count(1)
    )
    return next(path for path in paths if not path.exists())


def _is_mended(file: HeldFile, part: Part, data: bytes) -> bool:
    """Whether this sound copy can take the place of a file that is damaged, forged or unsigned."""
    if file.part and (file.fault or (part.kind == "log" and file.part.kind != "log")):
        return True
    if part.kind != "log":
        return file.path.suffix == ".json" and not _opens(file.path)
    if _steps_in(file.path):
        return False
    try:
        salvaged = salvage_blocks(file.path.read_bytes(), LOG_MAGIC)[0]
    except (OSError, Invalid):
        return False
    return _extends(_steps(data), salvaged)


def _is_pad(file: HeldFile) -> bool:
    return file.part is not None and file.part.kind == "pad"


def _opens(path: Path) -> bool:
    with suppress(Refusal, OSError):
        return bool(examine(path.read_bytes(), False))
    return False


def _without_tail(data: bytes, part: Part) -> bytes:
    """Bytes after a log's last whole step are worth nothing."""
    return data[: read_blocks(data, LOG_MAGIC)[1]] if part.kind == "log" else data


def _steps(data: bytes) -> list[bytes]:

    if is_log(data):
        return read_blocks(data, LOG_MAGIC)[0]
    return record_steps(read_record(data).replay.record)


def _steps_in(path: Path) -> list[bytes]:
    """None for a file that is damaged."""
    with suppress(OSError, Invalid, Refusal):
        return _steps(path.read_bytes())
    return []


def _extends(longer: list[bytes], shorter: list[bytes]) -> bool:
    return longer[: len(shorter)] == shorter
