"""The rules in words, as they stand at one table."""

from msgspec import Struct, structs

from hand_cli.present.score_sheet import is_highest_best
from hand_cli.present.words import Words
from hand_p2p.peer.options import Setup
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.house import (
    HAND_FACTOR,
    HOUSE_RULES,
    Rules,
    house_changes,
    is_factor,
    make_rules,
)
from hand_p2p.rules.scoring import bonus_worth

# The median rounds between `normal` bots, by seats. docs/measurements.md has the method.
LONG_HAREEGA_ROUNDS = {2: 500, 3: 53, 4: 26, 5: 20}


class Section(Struct, frozen=True):
    title: str
    paragraphs: tuple[str, ...]


class RuleLine(Struct, frozen=True):
    name: str
    value: str
    about: str = ""


def house_value(value: object, words: Words, key: str = "") -> str:
    if is_factor(key) and isinstance(value, int):
        return words.say("value_times", times=f"×{HAND_FACTOR * value}")
    return str(value) if type(value) is int else words.say(f"value_{str(value).lower()}")


def is_in_force(key: str, variant: str) -> bool:
    """Hareega has no bonus Hands, and only Hareega burns."""
    return HOUSE_RULES[key].section != ("bonuses" if variant == "hareega" else "burning")


def round_title(rules: Rules, round: int, words: Words) -> str:
    key = "label_round_of" if rules.rounds else "label_round_number"
    return words.say(key, number=round + 1, rounds=rules.rounds)


def rules_summary(rules: Rules, words: Words) -> list[str]:
    """The variant and length, then each house rule that differs from the variant's own."""
    title, *changes = rule_lines(rules, words)
    return [title.value, *(f"{line.name}: {line.value}" for line in changes)]


def differences(setup: Setup, words: Words) -> list[str]:
    """All that someone who is told only the variant's name would not expect."""
    _, *changes = rules_summary(setup.rules, words)
    is_usual_length = setup.rules.rounds == make_rules(setup.rules.variant).rounds
    length = [] if is_usual_length else [words.say("rules_rounds", count=setup.rules.rounds)]
    return [*length, *changes, *host_terms(setup, words)]


def long_game_note(rules: Rules, seats: int, words: Words) -> str:
    """For a Hareega that may outlast the evening."""
    usual = make_rules("hareega")
    ends = (rules.variant, rules.rounds, rules.house.win_points, rules.house.burn_at)
    if ends != (usual.variant, usual.rounds, usual.house.win_points, usual.house.burn_at):
        return ""
    return words.say("hareega_is_long", count=LONG_HAREEGA_ROUNDS[seats])


def rules_in_force(scene: Scene, words: Words) -> list[RuleLine]:
    terms = (RuleLine("", term) for term in host_terms(scene, words))
    return [*rule_lines(scene.sheet.rules, words), *terms]


def hints_allowed(table: Scene | Setup) -> str:
    return "all" if table.hints else "arrange" if table.arrange else "none"


def host_terms(table: Scene | Setup, words: Words) -> list[str]:
    """What the host has set besides the rules."""
    terms = []
    if not table.hints:
        terms.append(words.say("hints_only_arrange" if table.arrange else "hints_turned_off"))
    if table.turn_seconds:
        seconds = words.say("label_seconds", count=table.turn_seconds)
        terms.append(words.say("told_clock", seconds=seconds))
    return terms


def rule_lines(rules: Rules, words: Words) -> list[RuleLine]:
    length = words.say("rules_no_limit")
    if rules.rounds is not None:
        length = words.say("rules_rounds", count=rules.rounds)
    title = words.listing([words.say(f"variant_{rules.variant}"), length])
    return [
        RuleLine("", title, words.say(f"variant_{rules.variant}_about")),
        *(
            RuleLine(
                words.say(f"house_{k}"), house_value(v, words, k), words.say(f"house_{k}_about")
            )
            for k, v in house_changes(rules).items()
            if is_in_force(k, rules.variant)
        ),
    ]


def explain(rules: Rules, signs: str, words: Words) -> list[Section]:
    """Enough to learn the game from. Only the rules in force are mentioned."""
    house, hareega = rules.house, rules.variant == "hareega"
    has_alike = max(house.one_colour_factor, house.one_suit_factor) > 1
    paragraphs: dict[str, dict[str, object]] = {
        "aim": {"aim": True, "deal": True, "loser_deals": house.next_dealer == "loser"},
        "melds": {
            "run": True,
            "set": True,
            "two_jokers": house.jokers_per_meld == 2,
            "one_joker": house.jokers_per_meld == 1,
            "values": True,
            f"joker_{house.joker_in_meld}": True,
        },
        "turn": {
            "first_discards": not house.first_turn_melds,
            "first_may_meld": house.first_turn_melds,
            "turn": True,
            "opening": True,
            "rising": house.rising_minimum,
            "take": True,
            "take_must_lay": house.fire_card_must_be_laid,
            "take_must_meld": house.take_must_meld,
            "lay_off": True,
            "swap": True,
            "empty_stock": True,
        },
        "scoring": {
            "finish": True,
            "hand": not hareega,
            "hand_hareega": hareega,
            "hand_without_lay_offs": house.hand_without_lay_offs,
            "hand_waives_minimum": house.hand_waives_minimum,
            "one_colour": house.one_colour_factor > 1 and not hareega,
            "one_suit": house.one_suit_factor > 1 and not hareega,
            "joker_finish": house.joker_finish_factor > 1 and not hareega,
            "bonuses_multiply": house.joker_finish_factor > 1 and has_alike and not hareega,
            "bonus_discard": house.bonus_counts_discard and not hareega,
            "unopened": house.unopened_penalty,
            "feeder": house.feeder_penalty,
        },
        "winning": {
            "lowest_wins": rules.variant in ("classic", "saudi"),
            "partners": rules.variant == "partners",
            "hareega_points": hareega,
            "hareega_burn": hareega,
            "hareega_end": hareega,
        },
    }
    sign = -1 if is_highest_best(rules.variant, signs) else 1
    facts = structs.asdict(house) | {
        "win": _signed(-sign * house.win_points),
        "hand": _signed(-2 * sign * house.win_points),
        "plus_or_minus": words.say("rules_as_plus" if sign > 0 else "rules_as_minus"),
        "best": words.say("rules_lowest" if sign > 0 else "rules_highest"),
        "burn": sign * house.burn_at,
    }
    facts |= {key: house_value(facts[key], words, key) for key in filter(is_factor, HOUSE_RULES)}
    both = bonus_worth("suit", True, house).times
    facts["suit_and_joker"] = f"×{both}"
    return [
        Section(
            words.say(f"rules_title_{title}"),
            tuple(words.say(f"rules_{key}", **facts) for key, holds in keys.items() if holds),
        )
        for title, keys in paragraphs.items()
    ]


def _signed(score: int) -> str:
    return f"{score:+}".replace("-", "−") if score else "0"
