"""The rules as lines of text."""

from msgspec import structs

from hand_cli.present.rules_text import explain, rules_summary
from hand_cli.present.words import Words
from hand_p2p.rules.house import Rules


def rules_lines(rules: Rules, signs: str, words: Words) -> list[str]:
    lines = rules_summary(rules, words)
    for section in explain(rules, signs, words):
        lines += ["", section.title, *(f"  {paragraph}" for paragraph in section.paragraphs)]
    return lines


def house_lines(rules: Rules, words: Words) -> list[str]:
    """Every house rule as it would be typed, with what it means."""
    return [
        words.say("rules_title_house"),
        *(
            f"  {key}={str(value).lower()}: {words.say(f'house_{key}_about')}"
            for key, value in structs.asdict(rules.house).items()
        ),
    ]
