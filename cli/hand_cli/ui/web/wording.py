"""The shared words as the page shows them."""

from collections.abc import Iterable

from hand_cli.present.words import Words, phrases
from hand_p2p.rules.cards import JOKER, Card

_SIGNS = str.maketrans("SHDC", "♠♥♦♣")


class PageWords(Words):
    """Writes a card as "7♥" and a joker as "★", which the page then draws as little cards."""

    def say(self, key: str, /, **facts: object) -> str:
        """The page has its own phrase wherever the usual one names a command or a meld's number."""
        return super().say(f"page_{key}" if f"page_{key}" in phrases() else key, **facts)

    def cards(self, cards: Iterable[Card | None]) -> str:
        if self.spell_cards:
            return super().cards(cards)
        signs = ("★" if card == JOKER else (card or "?").translate(_SIGNS) for card in cards)
        return self._isolated(" ".join(signs))
