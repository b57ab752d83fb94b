"""A named setup, as the settings file holds it: house rules, and perhaps the game to play."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import Struct

from hand_p2p.peer.typed import bot_level
from hand_p2p.rules import house as limits
from hand_p2p.rules.house import house_changes, make_rules
from hand_p2p.rules.typed import parse_number, spelled

if TYPE_CHECKING:
    from hand_p2p.peer.options import Setup

Presets = Mapping[str, Mapping[str, object]]  # By `spelled` name.

LABEL = "#"  # Not in the file. It holds the name as typed, where that is not as it is spelled.


class Preset(Struct, frozen=True):
    house: dict[str, object] = {}
    variant: str | None = None
    seats: int | None = None
    rounds: int | None = None
    level: str | None = None
    turn_seconds: int | None = None

    @classmethod
    def read(cls, table: Mapping[str, object]) -> "Preset":
        """Raises a `Refusal` unless it can be played."""
        house = {spelled(key): value for key, value in table.items() if key != LABEL}
        variant, seats, rounds, level, clock = (
            house.pop(key, None) for key in cls.__struct_fields__[1:]
        )
        rules = make_rules("classic" if variant is None else str(variant), house)
        seconds = None if clock is None else parse_number(clock, 0, limits.TURN_SECONDS_MAX)
        limits.check_turn_seconds(seconds or 0)
        return cls(
            house,
            None if variant is None else rules.variant,
            None if seats is None else parse_number(seats, limits.SEATS_MIN, limits.SEATS_MAX),
            None if rounds is None else parse_number(rounds, 1, limits.ROUNDS_MAX),
            None if level is None else _level(str(level)),
            seconds,
        )


def preset_table(setup: "Setup") -> dict[str, object]:
    """Hints are left out: what suits a solo game would be wrong among friends."""
    rules = setup.rules
    length = {} if rules.rounds is None else {"rounds": rules.rounds}
    table = {"level": setup.level, "turn_seconds": setup.turn_seconds}
    return {
        "variant": rules.variant,
        "seats": setup.seats,
        **length,
        **table,
        **house_changes(rules),
    }


def _level(typed: str) -> str:

    return bot_level(typed)
