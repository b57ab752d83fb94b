"""Cards, numbers and names, read the way people type them, in English or Arabic."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

from hand_p2p.rules.cards import FACES, JOKER, RANKS, Card
from hand_p2p.rules.refusal import Illegal, Unreadable

CLOSENESS_MIN = 0.7  # Of a name that is worth suggesting.

_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")
_SEPARATORS = re.compile(r"[\s,،]+")
# Arabic is typed with or without its vowel marks, hamzas and final dots, and some keyboards give
# the Persian or Urdu forms of its letters.
_MARKS = "".join(map(chr, range(0x64B, 0x656))) + "\u0670ـ"
_LOOSE = str.maketrans("أإآٱؤئةىیکہھ؟", "ااااويهييكهه?", _MARKS)

_RANK_WORDS = {
    "A": "1 ace قص آس اكة",
    "10": "t ten",
    "J": "jack ولد",
    "Q": "queen بنت",
    "K": "king شيخ شايب",
} | {rank: "" for rank in RANKS if rank.isdigit() and rank != "10"}
_SUIT_WORDS = {
    "S": "spades spade بستوني سبيت",
    "H": "hearts heart كبة هاص",
    "D": "diamonds diamond ديناري ديمن",
    "C": "clubs club سباتي شيريا",
}
_JOKER_WORDS = {JOKER: "joker جوكر * 🃏"}
_OTHER_NAMES = {
    "classic": "عادي عادية كلاسيك",
    "partners": "partner شراكة شركاء",
    "saudi": "سعودي سعودية",
    "hareega": "hareeqa حريقة حريق",
    "easy": "سهل",
    "normal": "متوسط",
    "hard": "صعب",
    "en": "english إنجليزي إنجليزية",
    "ar": "arabic عربي عربية",
}


def plain(text: str) -> str:
    """Text with ASCII digits, and without the invisible marks that phones and editors add."""
    if text.isascii():
        return text.strip()
    return "".join(
        str(unicodedata.decimal(char, char))
        for char in unicodedata.normalize("NFKC", text)
        if unicodedata.category(char) != "Cf"
    ).strip()


def folded(text: str) -> str:
    """The same for all the spellings that a reader would take for one word."""
    return plain(text).casefold().translate(_LOOSE)


def spelled(text: str) -> str:
    """A key or a choice as we spell it, whatever case and separators it was typed with."""
    return plain(text).lower().replace("-", "_").replace(" ", "_")


def quote(text: object, chars_max: int = 40) -> str:
    """Enough of some bad input to recognise it by, safe to show in an error."""
    shown = "".join(char if char.isprintable() else "?" for char in str(text)[:chars_max])
    return shown + "…" if len(str(text)) > chars_max else shown


def quote_file(name: str, chars_max: int = 80) -> str:
    """A long name loses its middle, and keeps its ending."""
    if len(name) > chars_max:
        name = f"{name[: chars_max - 25]}…{name[-24:]}"
    return quote(name, chars_max)


def choose(text: str, names: Iterable[str], code: str, **facts: object) -> str:
    """The name that was typed. A refusal offers the nearest if one is close, and else them all."""
    valid = list(names)
    if text in valid:
        return text
    spellings = _by_spelling({name: _OTHER_NAMES.get(name, "") for name in valid})
    if name := _look_up(spelled(text), spellings):
        return name
    close = difflib.get_close_matches(folded(spelled(text[:100])), spellings, 1, CLOSENESS_MIN)
    nearest = spellings[close[0]] if close else ""
    advice = Unreadable("did_you_mean" if close else "choose_among", nearest=nearest, choices=valid)
    raise Unreadable(code, text=quote(text), nearest=nearest, advice=advice, **facts)


def parse_card(text: str) -> Card:
    if text in FACES:
        return text
    cards = parse_cards(text[:100])
    if len(cards) != 1:
        raise Unreadable("unknown_card", text=quote(text))
    return cards[0]


def parse_cards(text: str) -> tuple[Card, ...]:
    """As they are printed or said: "7H", "♥7", "7 of hearts", "آس هاص"."""
    words = _SEPARATORS.split(plain(text).translate(_SIGNS))
    rest, cards = [word for word in reversed(words) if word.lower() not in ("", "of")], []
    while rest:
        word = rest.pop()
        if card := _one_word_card(word):
            cards.append(card)
        elif not (rank := _look_up(word, _RANKS)):
            raise Unreadable("unknown_card", text=quote(word))
        elif not rest or _one_word_card(rest[-1]) or _look_up(rest[-1], _RANKS):
            raise Unreadable("card_needs_suit", text=quote(word))
        elif suit := _look_up(rest[-1], _SUITS):
            cards.append(rank + suit)
            rest.pop()
        else:
            raise Unreadable("unknown_suit", text=quote(rest[-1]))
    return tuple(cards)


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


def parse_pin(text: str) -> str:
    digits = "".join(plain(text).split())
    if not re.fullmatch(r"[0-9]{4}", digits):
        raise Unreadable("pin_not_four_digits")
    return digits


def _one_word_card(word: str) -> Card | None:
    if word in FACES or _look_up(word, _JOKERS):
        return word if word in FACES else JOKER
    splits = [(word[:at], word[at:]) for at in (-1, 1, 2)] + [(word[1:], word[:1])]
    for rank, suit in ((_look_up(one, _RANKS), _look_up(other, _SUITS)) for one, other in splits):
        if rank and suit:
            return rank + suit
    return None


def _by_spelling(words: dict[str, str]) -> dict[str, str]:
    return {folded(each): key for key, others in words.items() for each in (key, *others.split())}


def _look_up(word: str, spellings: dict[str, str]) -> str | None:
    return spellings.get(folded(word)) or spellings.get(folded(word).removeprefix("ال"))


_RANKS, _SUITS, _JOKERS = map(_by_spelling, (_RANK_WORDS, _SUIT_WORDS, _JOKER_WORDS))
