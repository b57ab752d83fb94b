"""The melds that a player has put side by side in their hand."""

from collections.abc import Sequence
from functools import cache, lru_cache

from msgspec import Struct

from hand_p2p.rules.cards import Card
from hand_p2p.rules.house import House
from hand_p2p.rules.melds import MELD_CARDS_MIN, Meld, meld_points
from hand_p2p.rules.options import readings
from hand_p2p.rules.refusal import Refusal


class Group(Struct, frozen=True):
    places: tuple[int, ...]  # In the hand, from 0.
    meld: Meld
    points: int


def meant(cards: Sequence[Card], house: House) -> list[Meld]:
    """The melds that these cards may mean, the most valuable first. With several, ask which.

    Cards that already read as a run, upward or downward, say where their jokers sit.
    """
    melds = readings(cards, house)
    for order in (tuple(cards), tuple(reversed(cards))):
        if (run := Meld("run", order)) in melds:
            melds = [meld for meld in melds if meld == run or meld.kind == "set"]
            break
    return sorted(melds, key=lambda meld: -meld_points(meld, house))


@lru_cache(maxsize=64)
def groups_in(hand: tuple[Card, ...], house: House, *, keep_one: bool) -> tuple[Group, ...]:
    """The most cards, then the most points, in the fewest melds. `keep_one` leaves a discard."""

    @cache
    def best(start: int, owes_discard: bool) -> tuple[Group, ...]:
        if start >= len(hand):
            return ()
        splits = []
        for end in range(start + MELD_CARDS_MIN, len(hand) + 1 - owes_discard):
            try:
                meld = meant(hand[start:end], house)[0]
            except Refusal:
                continue
            group = Group(tuple(range(start, end)), meld, meld_points(meld, house))
            splits.append((group, *best(end, owes_discard)))
        return max([*splits, best(start + 1, False)], key=_worth)

    return best(0, keep_one)


def _worth(groups: tuple[Group, ...]) -> tuple[int, int, int]:
    cards = sum(len(group.places) for group in groups)
    return cards, sum(group.points for group in groups), -len(groups)
