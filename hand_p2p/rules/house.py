"""What a table agrees on before it starts: the variant, the house rules and the length."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from msgspec import Struct, structs

from hand_p2p.rules.refusal import Illegal, Unreadable
from hand_p2p.rules.typed import choose, plain, quote

Variant = Literal["classic", "partners", "saudi", "hareega"]
VARIANTS: tuple[Variant, ...] = get_args(Variant)

SEATS_MIN = 2
SEATS_MAX = 5
PARTNERS_SEATS = 4
ROUNDS_DEFAULT = 5
ROUNDS_MAX = 500
_VERSION_1_RULES = 12


class House(Struct, frozen=True, array_like=True):
    minimum: int = 51
    rising_minimum: bool = False
    low_ace: int = 1
    joker_in_meld: str = "ten"
    joker_in_hand: int = 10
    jokers_per_meld: int = 2
    first_turn_melds: bool = False
    fire_card_must_be_laid: bool = False
    hand_without_lay_offs: bool = False
    hand_waives_minimum: bool = False
    unopened_penalty: int = 0
    reshuffles: int = 2
    # A game that changes any of the rest is rules version 2.
    take_must_meld: bool = False
    one_colour_factor: int = 1
    one_suit_factor: int = 1
    joker_finish_factor: int = 1
    win_points: int = 30
    burn_at: int = 201
    next_dealer: str = "next"

    @property
    def version(self) -> int:
        later = slice(_VERSION_1_RULES, None)
        return 1 if structs.astuple(self)[later] == structs.astuple(House())[later] else 2

    def written(self) -> dict[str, Any]:
        """Every rule of its version, and no other, so that the first release reads what it can."""
        rules = list(structs.asdict(self).items())
        return dict(rules[:_VERSION_1_RULES] if self.version == 1 else rules)


_SWITCH = (False, True)
HOUSE_VALUES: dict[str, range | tuple[int | str, ...]] = {
    "minimum": range(121),
    "rising_minimum": _SWITCH,
    "low_ace": (1, 11),
    "joker_in_meld": ("ten", "face"),
    "joker_in_hand": range(51),
    "jokers_per_meld": (1, 2),
    "first_turn_melds": _SWITCH,
    "fire_card_must_be_laid": _SWITCH,
    "hand_without_lay_offs": _SWITCH,
    "hand_waives_minimum": _SWITCH,
    "unopened_penalty": range(501),
    "reshuffles": range(11),
    "take_must_meld": _SWITCH,
    "one_colour_factor": range(1, 9),
    "one_suit_factor": range(1, 9),
    "joker_finish_factor": range(1, 9),
    "win_points": range(101),
    "burn_at": range(51, 1002),
    "next_dealer": ("next", "loser"),
}
PRESETS: dict[str, dict[str, object]] = {
    "online": {
        "joker_in_meld": "face",
        "joker_in_hand": 15,
        "fire_card_must_be_laid": True,
        "hand_without_lay_offs": True,
        "unopened_penalty": 100,
    },
    "gulf": {
        "joker_in_hand": 20,
        "unopened_penalty": 100,
        "one_colour_factor": 2,
        "one_suit_factor": 4,
        "joker_finish_factor": 2,
    },
}
_SWITCH_WORDS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}


class Rules(Struct, frozen=True, array_like=True):
    variant: Variant = "classic"
    house: House = House()
    rounds: int | None = ROUNDS_DEFAULT  # None: Hareega, played until everyone else burns.

    def check(self, seats: int) -> None:
        """Refuse rules that no table of this size can play."""
        for key, value in structs.asdict(self.house).items():
            _house_value(key, value)
        if self.rounds is not None or self.variant != "hareega":
            _check_rounds(self.rounds)
        if not SEATS_MIN <= seats <= SEATS_MAX:
            raise Illegal("seats_out_of_range", seats=seats, low=SEATS_MIN, high=SEATS_MAX)
        if self.variant == "partners" and seats != PARTNERS_SEATS:
            raise Illegal("partners_need_four", seats=seats)


def make_rules(
    variant: str = "classic", house: Mapping[str, object] | None = None, rounds: int | None = None
) -> Rules:
    """Rules from a player's choices, typed or not. What is left out takes the variant's default."""
    name = choose(variant, VARIANTS, "unknown_variant")
    chosen: dict[str, Any] = {"rising_minimum": name == "saudi"}
    for typed_key, value in (house or {}).items():
        key = choose(typed_key, HOUSE_VALUES, "unknown_house_rule")
        chosen[key] = _house_value(key, value)
    if rounds is not None:
        _check_rounds(rounds)
    elif name != "hareega":
        rounds = ROUNDS_DEFAULT
    return Rules(VARIANTS[VARIANTS.index(name)], House(**chosen), rounds)


def house_changes(rules: Rules) -> dict[str, object]:
    """The house rules that differ from the variant's own."""
    usual = structs.asdict(make_rules(rules.variant).house)
    return {key: value for key, value in structs.asdict(rules.house).items() if value != usual[key]}


def _check_rounds(rounds: int | None) -> None:
    if rounds is None or not 1 <= rounds <= ROUNDS_MAX:
        raise Illegal("rounds_out_of_range", high=ROUNDS_MAX)


def _house_value(key: str, typed: object) -> object:
    allowed, value = HOUSE_VALUES[key], typed
    if isinstance(typed, str):
        value = word = plain(typed).lower()
        if allowed is _SWITCH:
            value = _SWITCH_WORDS.get(word)
        elif word.isdecimal() and len(word) < 10:
            value = int(word)
    # The types are compared because True == 1 == 1.0.
    if type(value) is type(allowed[0]) and value in allowed:
        return value
    facts = {"key": key, "rule": key, "text": quote(typed)}
    if isinstance(allowed, range):
        raise Unreadable("house_value_out_of_range", **facts, low=allowed[0], high=allowed[-1])
    choices = [str(choice).lower() for choice in allowed]
    raise Unreadable("house_value_unknown", **facts, choices=choices)
