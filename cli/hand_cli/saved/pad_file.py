"""A score pad on the disk: its record among the games, and apart from that its code and phones."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from hand_cli.present.pad.draft import RoundDraft
from hand_p2p.disk import check_writable, lock_seat, refusing_disk_errors, write_whole
from hand_p2p.group.pad import Pad
from hand_p2p.group.pad_json import pad_to_json
from hand_p2p.home import games_folder, is_saved_in, new_log, note_played, seats_folder
from hand_p2p.peer.options import Setup
from hand_p2p.rules.refusal import Refusal


class Scoring(msgspec.Struct, frozen=True):
    """A new pad, unless it names the file of one."""

    setup: Setup
    file: Path | None = None


class PadNotes(msgspec.Struct, frozen=True):
    code: str = ""
    code_tries: int = 0
    phones: dict[str, str] = {}  # Who each is, by the hash of its secret.
    draft: RoundDraft = RoundDraft()


def notes_path(home: Path, file: Path) -> Path:
    return seats_folder(home) / f"{file.stem}.pad"


def read_pad(file: Path) -> Pad | None:
    from hand_p2p.saved import open_game

    return open_game(file, verify=False).pad


def is_pad_file(home: Path, file: Path) -> bool:
    """One from elsewhere is not written to. The game goes on from its score instead."""
    is_ours = file.suffix == ".json" and is_saved_in(home, file)
    with suppress(Refusal):
        return is_ours and read_pad(file) is not None
    return False


class PadFile:
    def __init__(self, home: Path, pad: Pad, file: Path | None) -> None:
        with refusing_disk_errors(home):
            check_writable(games_folder(home), is_private=False)
            self.path = file or new_log(games_folder(home), pad.id[:8], pad.date, ".json")
            self._home, self._notes_path = home, notes_path(home, self.path)
            self._lock = lock_seat(self._notes_path)
        self._pad, self.notes = pad if file else None, PadNotes()
        with suppress(OSError, msgspec.DecodeError):
            self.notes = msgspec.json.decode(self._notes_path.read_bytes(), type=PadNotes)
        note_played(home, self.path)

    def write(self, pad: Pad, notes: PadNotes) -> None:
        with refusing_disk_errors(self._home):
            if pad != self._pad:
                write_whole(self.path, json.dumps(pad_to_json(pad), ensure_ascii=False).encode())
                self._pad = pad
            if notes != self.notes:
                write_whole(self._notes_path, msgspec.json.encode(notes))
                self.notes = notes

    def close(self, *, is_interrupted: bool) -> None:
        """A pad on which nothing was entered is not a game."""
        pad = self._pad
        is_blank = pad is None or (not pad.changes and not pad.rounds)
        with suppress(OSError):
            if not is_interrupted and (is_blank or (pad and pad.sheet.over)):
                self._notes_path.unlink(missing_ok=True)
            if not is_interrupted and is_blank:
                self.path.unlink()
        self._lock.release()
        with suppress(OSError):
            self._notes_path.with_suffix(".lock").unlink()
