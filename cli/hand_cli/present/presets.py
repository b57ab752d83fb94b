"""A named setup, as the settings file holds it: house rules, and perhaps the game to play."""

from collections.abc import Mapping

from msgspec import Struct

from hand_p2p.rules.house import ROUNDS_MAX, SEATS_MAX, SEATS_MIN, Rules, house_changes, make_rules
from hand_p2p.rules.typed import parse_number, spelled

Presets = Mapping[str, Mapping[str, object]]


class Preset(Struct, frozen=True):
    house: dict[str, object] = {}
    variant: str | None = None
    seats: int | None = None
    rounds: int | None = None

    @classmethod
    def read(cls, table: Mapping[str, object]) -> "Preset":
        """Raises a `Refusal` unless it can be played."""
        house = {spelled(key): value for key, value in table.items()}
        variant, seats, rounds = (house.pop(key, None) for key in ("variant", "seats", "rounds"))
        rules = make_rules("classic" if variant is None else str(variant), house)
        return cls(
            house,
            None if variant is None else rules.variant,
            None if seats is None else parse_number(seats, SEATS_MIN, SEATS_MAX),
            None if rounds is None else parse_number(rounds, 1, ROUNDS_MAX),
        )


def preset_table(rules: Rules, seats: int) -> dict[str, object]:
    length = {} if rules.rounds is None else {"rounds": rules.rounds}
    return {"variant": rules.variant, "seats": seats, **length, **house_changes(rules)}
