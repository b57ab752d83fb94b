"""Cards packed into one integer, so that laying a meld is one subtraction.

From the low bits up: a count for each face, the naturals' points, the number of cards, and a
ticket for each meld on the table. Every field has a spare top bit, which a subtraction sets
when it takes more than is there.
"""

from collections.abc import Iterable, Sequence
from itertools import product

from hand_p2p.rules.cards import DECK, FACES, JOKER, POINTS, Card
from hand_p2p.rules.melds import MELD_CARDS_MIN

Packed = int

_FACE_BITS = 3
_SHIFT = {card: _FACE_BITS * place for place, card in enumerate(FACES)}
_PIPS_SHIFT = _FACE_BITS * len(FACES)
_SIZE_SHIFT = _PIPS_SHIFT + 10
_TICKETS_SHIFT = _SIZE_SHIFT + 6

BIT = {card: 1 << shift for card, shift in _SHIFT.items()}
UNIT = {
    card: bit + (POINTS.get(card, 0) << _PIPS_SHIFT) + (1 << _SIZE_SHIFT)
    for card, bit in BIT.items()
}
TICKETS = tuple(1 << _TICKETS_SHIFT + 2 * meld for meld in range(len(DECK) // MELD_CARDS_MIN))
CARDS = TICKETS[0] - 1  # Masks the tickets off.
JOKERS = 3 * BIT[JOKER]  # Masks all but the count of jokers off.

_BITS = sum(BIT.values())
OVERDRAWN = _BITS << 2 | sum(TICKETS) << 1


def _chunk(few: Sequence[Card]) -> tuple[int, dict[int, tuple[Card, ...]]]:
    """The fields of a few faces, and the cards that each value of those fields stands for."""
    choices = product(*([(), (card,), (card, card)] for card in few))
    hands = [sum(choice, ()) for choice in choices]
    return sum(3 * BIT[card] for card in few), {sum(map(BIT.__getitem__, h)): h for h in hands}


_CHUNKS = [_chunk(FACES[start : start + 4]) for start in range(0, len(FACES), 4)]


def pack(cards: Iterable[Card]) -> Packed:
    return sum(map(UNIT.__getitem__, cards))


def unpack(hand: Packed) -> tuple[Card, ...]:
    """The cards, sorted by suit."""
    cards: tuple[Card, ...] = ()
    for mask, spellings in _CHUNKS:
        cards += spellings[hand & mask]
    return cards


def faces(hand: Packed) -> int:
    """The `BIT` of every face that is held at least once."""
    return (hand | hand >> 1) & _BITS


def copies(hand: Packed, card: Card) -> int:
    return hand >> _SHIFT[card] & 3


def jokers(hand: Packed) -> int:
    return copies(hand, JOKER)


def size(hand: Packed) -> int:
    return (hand & CARDS) >> _SIZE_SHIFT


def pips(hand: Packed) -> int:
    """What the naturals cost when they are left in hand."""
    return hand >> _PIPS_SHIFT & 1023


def holds(hand: Packed, part: Packed) -> bool:
    return not (hand - part) & OVERDRAWN
