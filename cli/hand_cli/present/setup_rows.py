"""The rows of the setup form: each setting with its label, its value and its choices."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hand_cli.present.rules_text import LONG_HAREEGA_ROUNDS, hints_allowed, house_value, is_in_force
from hand_cli.present.words import Words
from hand_p2p.bots.levels import LEVELS
from hand_p2p.library.snapshot import GroupEntry
from hand_p2p.peer.options import Setup
from hand_p2p.rules import house as limits
from hand_p2p.rules.house import (
    HOUSE_RULES,
    VARIANTS,
    Rules,
    is_factor,
    make_rules,
)

Purpose = Literal["solo", "host", "rules", "score"]
SetupValue = bool | int | str | None  # A number may be text, as it was typed.

HINTS = ("all", "arrange", "none")
TURN_SECONDS_OFFERED = (0, 15, 30, 60, 120)

_SECTIONS = ("melds", "turn", "scoring", "bonuses", "burning")


class SetupOption(Struct, frozen=True):
    value: SetupValue
    label: str
    about: str = ""


class SetupRow(Struct, frozen=True):
    """One setting. It has `options` to choose from, or else takes a number from `low` to `high`."""

    key: str
    label: str
    value: SetupValue
    options: tuple[SetupOption, ...] = ()
    low: int = 0
    high: int = 0
    about: str = ""
    group: str = ""  # The heading over a house rule.
    error: str = ""


def seat_counts(rules: Rules) -> Sequence[int]:
    if rules.variant == "partners":
        return (limits.PARTNERS_SEATS,)
    return range(limits.SEATS_MIN, limits.SEATS_MAX + 1)


def setup_rows(
    purpose: Purpose,
    setup: Setup,
    groups: Sequence[GroupEntry],
    is_usual: bool | None,
    words: Words,
) -> Iterator[SetupRow]:
    """`is_usual` is None unless the rules differ from the group's usual ones."""
    rules, say = setup.rules, words.say

    def plainly(values: Sequence[SetupValue], key: str = "") -> tuple[SetupOption, ...]:
        return tuple(SetupOption(value, house_value(value, words, key)) for value in values)

    variants = (SetupOption(v, say(f"variant_{v}"), say(f"variant_{v}_about")) for v in VARIANTS)
    about = say(f"variant_{rules.variant}_about")
    yield SetupRow("variant", say("label_variant"), rules.variant, (*variants,), about=about)
    if groups:
        named = (SetupOption(each.group.id, each.label) for each in groups)
        chosen, options = setup.group, (*named, SetupOption(None, say("label_no_group")))
        about = say("label_group_about")
        yield SetupRow(
            "group", say("label_group"), chosen.id if chosen else None, options, about=about
        )
    yield SetupRow("seats", say("label_seats"), setup.seats, plainly(seat_counts(rules)))
    if purpose == "host":
        yield SetupRow("bots", say("label_bots"), setup.bots, plainly(range(setup.seats)))
    if purpose == "solo" or (setup.bots and purpose != "score"):
        yield SetupRow("level", say("label_level"), setup.level, level_options(words))
    if rules.variant == "hareega":
        long = say("length_long", count=LONG_HAREEGA_ROUNDS[setup.seats])
        lengths = (SetupOption("short", say("length_short")), SetupOption("long", long))
        length = "long" if rules.house.win_points else "short"
        yield SetupRow("length", say("label_length"), length, lengths, about=say("length_about"))
    about = "" if make_rules(rules.variant).rounds else say("label_rounds_about")
    yield SetupRow("rounds", say("label_rounds"), rules.rounds, (), 1, limits.ROUNDS_MAX, about)
    hints = hints_allowed(setup)
    options = tuple(SetupOption(each, say(f"label_hints_{each}")) for each in HINTS)
    yield SetupRow("hints", say("label_hints"), hints, options, about=say("label_hints_about"))
    seconds = sorted({*TURN_SECONDS_OFFERED, setup.turn_seconds})
    options = tuple(SetupOption(each, clock_label(each, words)) for each in seconds)
    about = say("label_clock_about")
    yield SetupRow("turn_seconds", say("label_clock"), setup.turn_seconds, options, about=about)
    if is_usual is not None:
        yield SetupRow("usual", say("label_usual_for_group"), is_usual, plainly((False, True)))
    for group, key in _house_rules_of(rules.variant):
        allowed, about, value = (
            HOUSE_RULES[key].values,
            say(f"house_{key}_about"),
            getattr(rules.house, key),
        )
        row = SetupRow(key, say(f"house_{key}"), value, about=about, group=say(f"group_{group}"))
        if isinstance(allowed, range) and not is_factor(key):
            yield replace(row, low=allowed[0], high=allowed[-1])
        else:
            yield replace(row, options=plainly(allowed, key))


def _house_rules_of(variant: str) -> Iterator[tuple[str, str]]:
    in_order = sorted(
        HOUSE_RULES.items(), key=lambda r: (_SECTIONS.index(r[1].section), r[1].place)
    )
    return ((rule.section, key) for key, rule in in_order if is_in_force(key, variant))


def clock_label(seconds: int, words: Words) -> str:
    return words.say("label_seconds", count=seconds) if seconds else words.say("label_no_clock")


def level_options(words: Words) -> tuple[SetupOption, ...]:
    return tuple(SetupOption(level, words.say(f"level_{level}")) for level in LEVELS)
