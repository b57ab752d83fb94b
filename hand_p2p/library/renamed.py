"""The names that people took after a game, so that the league counts that game under them."""

from pathlib import Path

from msgspec import DecodeError, json

from hand_p2p.disk import write_whole

Renamed = dict[str, dict[int, str]]  # By the start of a table's id, in hex, and by seat.

FILE_NAME = "renamed.json"


def read_renamed(home: Path) -> Renamed:
    try:
        return json.decode((home / FILE_NAME).read_bytes(), type=Renamed)
    except (OSError, DecodeError):
        return {}


def note_renamed(home: Path, renamed: Renamed) -> None:
    if renamed and (known := read_renamed(home)) != known | renamed:
        write_whole(home / FILE_NAME, json.encode(known | renamed))
