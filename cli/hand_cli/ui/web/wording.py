"""The shared words as the page shows them."""

from collections.abc import Iterable

from hand_cli.present.words import Words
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
