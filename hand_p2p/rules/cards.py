"""A card is its printed name: "AS", "10H", or "JK" for a joker."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta

Card = Annotated[str, Meta(pattern=r"\A(?:(?:[2-9AJQK]|10)[SHDC]|JK)\Z")]

JOKER: Card = "JK"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
LOW_ACE = 1
HIGH_ACE = 14
ACE_POINTS = 11

NATURALS: tuple[Card, ...] = tuple(rank + suit for suit in SUITS for rank in RANKS)
FACES: tuple[Card, ...] = (*NATURALS, JOKER)
COPIES = 2
DECK: tuple[Card, ...] = FACES * COPIES

RANK = {card: RANKS.index(card[:-1]) + 1 for card in NATURALS}
SUIT = {card: card[-1] for card in NATURALS}
POINTS = {card: ACE_POINTS if rank == LOW_ACE else min(rank, 10) for card, rank in RANK.items()}


def natural(rank: int, suit: str) -> Card:
    """The card of a rank from 1 to 14, where both ends are the ace."""
    return RANKS[(rank - 1) % len(RANKS)] + suit


def sort_cards(cards: Iterable[Card], by: Literal["suit", "rank"] = "suit") -> tuple[Card, ...]:
    """Cards in the order that people hold them, jokers last."""

    def place(card: Card) -> tuple[int, int]:
        if card == JOKER:
            return (HIGH_ACE, HIGH_ACE)
        suit, rank = SUITS.index(SUIT[card]), RANK[card]
        return (suit, rank) if by == "suit" else (rank, suit)

    return tuple(sorted(cards, key=place))
