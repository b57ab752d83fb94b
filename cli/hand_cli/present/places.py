"""The four places that a computer's own screen can be at."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from hand_p2p.peer.options import Entrance, Setup
from hand_p2p.rules.refusal import Refusal

if TYPE_CHECKING:
    from hand_cli.present.coach.lesson import Lesson


class HomePlace(Struct, frozen=True):
    notices: tuple[Refusal, ...] = ()  # Why the last place was refused, or closed.
    replayed: str = ""  # The name of the file that the player comes back from.


class TablePlace(Struct, frozen=True):
    start: "Entrance | Lesson"


class PadPlace(Struct, frozen=True):
    """A new pad, unless it names the file of one."""

    setup: Setup
    file: Path | None = None


class ReplayPlace(Struct, frozen=True):
    source: Path | bytes
    file_name: str = ""  # For bytes.


Place = HomePlace | TablePlace | PadPlace | ReplayPlace


def first_place(start: Entrance | None) -> Place:
    return HomePlace() if start is None else TablePlace(start)
