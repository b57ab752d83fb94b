"""The melds that a player has put side by side in their hand."""

from collections.abc import Sequence
from functools import cache, lru_cache

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.rules.cards import Card
from hand_p2p.rules.house import House
from hand_p2p.rules.melds import MELD_CARDS_MIN, Meld, meld_points
from hand_p2p.rules.options import readings
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.scoring import bonus_for


class Bunch(Struct, frozen=True):
    places: tuple[int, ...]  # In the hand, from 0.
    meld: Meld
    points: int


Bunches = tuple[Bunch, ...]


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
def bunches_in(
    hand: tuple[Card, ...], house: House, points_needed: int = 0, *, keep_one: bool
) -> Bunches:
    """An opening before all else, as when a hand is arranged. Then the most cards, and the most
    points, in the fewest melds. `keep_one` leaves a discard."""

    @cache
    def best(start: int, owes_discard: bool) -> list[Bunches]:
        """The most valuable split for each number of cards."""
        if start >= len(hand):
            return [()]
        splits = [*best(start + 1, False)]
        for end in range(start + MELD_CARDS_MIN, len(hand) + 1 - owes_discard):
            try:
                meld = meant(hand[start:end], house)[0]
            except Refusal:
                continue
            bunch = Bunch(tuple(range(start, end)), meld, meld_points(meld, house))
            splits += [(bunch, *rest) for rest in best(end, owes_discard)]
        return list({_worth(split)[0]: split for split in sorted(splits, key=_worth)}.values())

    return max(best(0, keep_one), key=lambda s: (_worth(s)[1] >= points_needed, _worth(s)))


def best_hand_in(hand: tuple[Card, ...], house: House, points_needed: int) -> Bunches:
    """As `bunches_in` with a discard, but of several ways to a Hand, the one with most bonus."""
    hands = []
    for place, discard in enumerate(hand):
        before = bunches_in(hand[:place], house, keep_one=False)
        after = bunches_in(hand[place + 1 :], house, keep_one=False)
        moved = (replace(g, places=tuple(place + 1 + at for at in g.places)) for g in after)
        cards, points, _ = worth = _worth(bunches := (*before, *moved))
        if cards == len(hand) - 1 and points >= points_needed:
            bonus = bonus_for((bunch.meld for bunch in bunches), discard, house)
            hands.append(((bonus.factor, worth), bunches))
    if hands:
        return max(hands, key=lambda each: each[0])[1]
    return bunches_in(hand, house, points_needed, keep_one=True)


def _worth(bunches: Bunches) -> tuple[int, int, int]:
    cards = sum(len(bunch.places) for bunch in bunches)
    return cards, sum(bunch.points for bunch in bunches), -len(bunches)
