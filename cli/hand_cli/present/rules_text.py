"""The rules in words, as they stand at one table."""

from msgspec import Struct, structs

from hand_cli.present.words import Words
from hand_p2p.rules.house import Rules, make_rules


class Section(Struct, frozen=True):
    title: str
    paragraphs: tuple[str, ...]


def house_value(value: object, words: Words) -> str:
    return str(value) if type(value) is int else words.say(f"value_{str(value).lower()}")


def rules_summary(rules: Rules, words: Words) -> list[str]:
    """The variant and length, then each house rule that differs from the variant's own."""
    usual = make_rules(rules.variant).house
    length = words.say("rules_no_limit")
    if rules.rounds is not None:
        length = words.say("rules_rounds", count=rules.rounds)
    return [
        words.listing([words.say(f"variant_{rules.variant}"), length]),
        *(
            f"{words.say(f'house_{key}')}: {house_value(value, words)}"
            for key, value in structs.asdict(rules.house).items()
            if value != getattr(usual, key)
        ),
    ]


def explain(rules: Rules, words: Words) -> list[Section]:
    """Enough to learn the game from. Only the rules in force are mentioned."""
    house, hareega = rules.house, rules.variant == "hareega"
    paragraphs: dict[str, dict[str, object]] = {
        "aim": {"aim": True, "deal": True},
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
            "unopened": house.unopened_penalty,
        },
        "winning": {
            "lowest_wins": rules.variant in ("classic", "saudi"),
            "partners": rules.variant == "partners",
            "hareega_points": hareega,
            "hareega_burn": hareega,
            "hareega_end": hareega,
        },
    }
    facts = structs.asdict(house)
    return [
        Section(
            words.say(f"rules_title_{title}"),
            tuple(words.say(f"rules_{key}", **facts) for key, holds in keys.items() if holds),
        )
        for title, keys in paragraphs.items()
    ]
