"""What people type at the plain table. Both languages are understood, whichever is shown."""

import difflib
import itertools
import re
from collections.abc import Sequence
from functools import cache

from hand_cli.present.words import LANGUAGES, Words
from hand_p2p.rules.cards import Card
from hand_p2p.rules.refusal import Unreadable
from hand_p2p.rules.typed import (
    CLOSENESS_MIN,
    choose,
    folded,
    parse_cards,
    parse_number,
    plain,
    quote,
)

NUMBER_MAX = 999
LINE_CARDS_MAX = 16

_SEPARATORS = re.compile(r"[\s,،]+")


@cache
def spellings(verb: str) -> tuple[str, ...]:
    """Every way to type a word, as its entry `type_…` lists them."""
    return tuple(folded(" ".join(Words(lang).say(f"type_{verb}") for lang in LANGUAGES)).split())


def is_word(text: str, verb: str) -> bool:
    return folded(text) in spellings(verb)


def read_verb(line: str, verbs: Sequence[str]) -> tuple[str, str]:
    """The command that a line begins with, and the rest of the line."""
    first, *rest = line.split(maxsplit=1) or [""]
    for verb in verbs:
        if is_word(first, verb):
            return verb, "".join(rest)
    known = [spelling for verb in verbs for spelling in spellings(verb) if len(spelling) > 2]
    for nearest in difflib.get_close_matches(folded(first[:40]), known, n=1, cutoff=CLOSENESS_MIN):
        raise Unreadable("plain_did_you_mean", text=quote(first), nearest=nearest)
    raise Unreadable("plain_unknown_command", text=quote(first))


def words_of(text: str) -> list[str]:
    """The words of a line, without little ones such as "to" and "on"."""
    return [word for word in _SEPARATORS.split(plain(text)) if word and not is_word(word, "filler")]


def read_cards(words: Sequence[str]) -> tuple[Card, ...]:
    if len(cards := parse_cards(" ".join(words))) > LINE_CARDS_MAX:
        raise Unreadable("plain_too_many_cards")
    return cards


def read_number(text: str, high: int = NUMBER_MAX, low: int = 1) -> int:
    return parse_number(text, low, high)


def read_choice(text: str, choices: Sequence[str], kind: str) -> str:
    """One of the choices: by its number, its key, or its label in either language."""
    if plain(text).isdecimal():
        return choices[read_number(text, len(choices)) - 1]
    for key, lang in itertools.product(choices, LANGUAGES):
        label = folded(Words(lang).say(f"{kind}_{key}"))
        if folded(text) in (label, label.split()[0]):
            return key
    return choose(text, choices, "not_a_choice")
