"""The shared words as the page shows them, and the shape of a question that it puts."""

from collections.abc import Iterable

from msgspec import Struct

from hand_cli.present.words import Words
from hand_cli.ui.web.requests import Request
from hand_p2p.rules.cards import JOKER, Card

_SIGNS = str.maketrans("SHDC", "♠♥♦♣")
_UNNUMBERED = ("told_laid_off", "told_swapped")  # The page shows melds without their numbers.


class PageWords(Words):
    """Writes a card as "7♥" and a joker as "★", which the page then draws as little cards."""

    def say(self, key: str, /, **facts: object) -> str:
        return super().say(f"browser_{key}" if key in _UNNUMBERED else key, **facts)

    def cards(self, cards: Iterable[Card | None]) -> str:
        signs = ("★" if card == JOKER else (card or "?").translate(_SIGNS) for card in cards)
        return self._isolated(" ".join(signs))


class Choice(Struct, frozen=True):
    label: str
    request: Request
    cards: tuple[Card, ...] = ()


class Question(Struct, frozen=True):
    id: str
    title: str
    text: str = ""
    answers: tuple[Choice, ...] = ()
    decline: str = ""  # What closing it is called, where that is more than "Cancel".
    grave: bool = False  # Declining is then the first choice, and a stray tap does not count.
    urgent: bool = True  # Otherwise it waits in a banner.
