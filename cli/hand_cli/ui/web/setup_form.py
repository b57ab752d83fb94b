"""A table's setup as the page's form holds it, and what the form may offer."""

from functools import cache

from msgspec import structs

from hand_cli.ui.web.requests import SetupForm
from hand_p2p.bots.levels import LEVELS
from hand_p2p.peer.options import Setup
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.house import (
    HOUSE_VALUES,
    ROUNDS_MAX,
    SEATS_MAX,
    SEATS_MIN,
    VARIANTS,
    Rules,
    make_rules,
)
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain


def read_form(form: SetupForm) -> Setup:
    typed = plain(str(form.rounds))
    rounds = None if form.rounds is None else int(typed[:9]) if typed.isdecimal() else 0
    rules = make_rules(form.variant, form.house, rounds)
    rules.check(form.seats)
    return Setup(rules=rules, seats=form.seats, level=form.level, hints=form.hints)


def form_of(scene: Scene) -> SetupForm:
    """The setup in force, with only the house rules that differ from the variant's own."""
    rules = scene.sheet.rules
    usual = structs.asdict(make_rules(rules.variant).house)
    house = {key: rule for key, rule in structs.asdict(rules.house).items() if rule != usual[key]}
    seats = len(scene.players)
    return SetupForm(rules.variant, seats, rules.rounds, "normal", scene.hints, house)


def choices(presets: dict[str, dict[str, object]]) -> dict[str, object]:
    return {**_fixed_choices(), "presets": presets}


@cache
def _fixed_choices() -> dict[str, object]:
    variants = {
        rules.variant: {
            "seats": [seats for seats in range(SEATS_MIN, SEATS_MAX + 1) if _seats(rules, seats)],
            "rounds": rules.rounds,
            "house": structs.asdict(rules.house),
        }
        for rules in map(make_rules, VARIANTS)
    }
    house = {
        key: {"low": values[0], "high": values[-1]}
        if isinstance(values, range)
        else {"values": values}
        for key, values in HOUSE_VALUES.items()
    }
    return {"variants": variants, "house": house, "levels": list(LEVELS), "rounds_max": ROUNDS_MAX}


def _seats(rules: Rules, seats: int) -> bool:
    try:
        rules.check(seats)
    except Refusal:
        return False
    return True
