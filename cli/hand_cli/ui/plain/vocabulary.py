"""What people type at the plain table. Both languages are understood, whichever is shown."""

import difflib
import re
from collections.abc import Iterable, Sequence
from functools import cache

from hand_cli.present.words import LANGUAGES, Words
from hand_p2p.rules.cards import RANKS, SUITS, Card
from hand_p2p.rules.refusal import Unreadable
from hand_p2p.rules.typed import parse_card, parse_number, plain, quote

NUMBER_MAX = 999
LINE_CARDS_MAX = 16

# Arabic is typed with or without its vowel marks, hamzas and final dots.
_VOWEL_MARKS = "".join(map(chr, range(0x64B, 0x653))) + "ـ"
_LOOSE = str.maketrans("أإآةى؟", "اااهي?", _VOWEL_MARKS)
_SEPARATORS = re.compile(r"[\s,،]+")


def folded(text: str) -> str:
    return plain(text).casefold().translate(_LOOSE)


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
    for nearest in difflib.get_close_matches(folded(first[:40]), known, n=1, cutoff=0.7):
        raise Unreadable("plain_did_you_mean", text=quote(first), nearest=nearest)
    raise Unreadable("plain_unknown_command", text=quote(first))


def words_of(text: str) -> list[str]:
    """The words of a line, without little ones such as "to" and "on"."""
    return [word for word in _SEPARATORS.split(plain(text)) if word and not is_word(word, "filler")]


def read_cards(words: Sequence[str]) -> tuple[Card, ...]:
    """Cards as they are printed, or as they are said: "7H", "7 hearts", "ace of spades"."""
    cards, rest = [], list(words)
    while rest:
        word = rest.pop(0)
        rank = _named(word, RANKS, "rank")
        if rank and rest and (suit := _named(rest[0], SUITS, "suit")):
            word = rank + suit
            rest.pop(0)
        cards.append(parse_card(word))
        if len(cards) > LINE_CARDS_MAX:
            raise Unreadable("plain_too_many_cards")
    return tuple(cards)


def read_number(text: str, high: int = NUMBER_MAX, low: int = 1) -> int:
    return parse_number(text, low, high)


def read_choice(text: str, choices: Sequence[str], kind: str) -> str:
    """A variant or a level, by its number, its key or its name in either language."""
    if found := _named(text, choices, kind):
        return found
    return choices[read_number(text, len(choices)) - 1]


def _named(word: str, keys: Iterable[str], kind: str) -> str | None:
    for key in keys:
        names = [key] if key.isdigit() else [key, *_names(f"{kind}_{key}")]
        if folded(word) in map(folded, names):
            return key
    return None


def _names(key: str) -> list[str]:
    names = [Words(lang).say(key) for lang in LANGUAGES]
    firsts = (name.split()[0] for name in names)
    return [*names, *firsts, *(name.removesuffix("s").removeprefix("ال") for name in names)]
