"""Cards, numbers and names, read the way people type them."""

import re
import unicodedata

from hand_p2p.rules.cards import FACES, JOKER, Card
from hand_p2p.rules.refusal import Illegal, Unreadable

_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")
_RANK_ALIASES = {"T": "10", "1": "A"}
_JOKER_NAMES = {"JK", "JOKER", "جوكر", "*", "🃏"}
_SEPARATORS = re.compile(r"[\s,،]+")


def plain(text: str) -> str:
    """Text with ASCII digits, and without the invisible marks that phones and editors add."""
    if text.isascii():
        return text.strip()
    return "".join(
        str(unicodedata.decimal(char, char))
        for char in unicodedata.normalize("NFKC", text)
        if unicodedata.category(char) != "Cf"
    ).strip()


def spelled(text: str) -> str:
    """A key or a choice as we spell it, whatever case and separators it was typed with."""
    return plain(text).lower().replace("-", "_").replace(" ", "_")


def quote(text: object, chars_max: int = 40) -> str:
    """Enough of some bad input to recognise it by, safe to show in an error."""
    shown = "".join(char if char.isprintable() else "?" for char in str(text)[:chars_max])
    return shown + "…" if len(str(text)) > chars_max else shown


def parse_card(text: str) -> Card:
    if text in FACES:
        return text
    word = plain(text).translate(_SIGNS).upper()
    if word in _JOKER_NAMES:
        return JOKER
    for rank, suit in ((word[:-1], word[-1:]), (word[1:], word[:1])):
        card = _RANK_ALIASES.get(rank, rank) + suit
        if card in FACES and card != JOKER:
            return card
    raise Unreadable("unknown_card", text=quote(text))


def parse_cards(text: str) -> tuple[Card, ...]:
    return tuple(parse_card(word) for word in _SEPARATORS.split(plain(text)) if word)


def parse_number(typed: object, low: int, high: int) -> int:
    digits = plain(str(typed)).strip("#.")
    if not (digits.isdecimal() and len(digits) < 10 and low <= int(digits) <= high):
        raise Illegal("number_wanted", text=quote(typed), low=low, high=high)
    return int(digits)


def parse_code(text: str) -> str:
    """The six digits of a table code."""
    digits = re.sub(r"[\s\-‐‑–—]", "", plain(text))
    if not re.fullmatch(r"[0-9]{6}", digits):
        raise Unreadable("code_not_six_digits")
    return digits
