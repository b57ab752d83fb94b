"""A choice as the numbers that `experience` reads. A change here needs the network fitted again."""

from math import prod

from msgspec import Struct

from hand_p2p.bots.outlook import Plan
from hand_p2p.bots.packed import Packed, size, unpack
from hand_p2p.bots.pieces import wanted_by
from hand_p2p.bots.reading import Reading
from hand_p2p.bots.stakes import Stakes
from hand_p2p.rules.cards import JOKER, POINTS, Card
from hand_p2p.rules.house import House
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.round import HAND_CARDS
from hand_p2p.rules.view import View


class Price(Struct, frozen=True):
    """How the race priced one discard or, if `card` is None, a draw that is still to come."""

    value: float
    card: Card | None
    kept: Packed
    plan: Plan
    race: float  # The value without what the discard and the opening do to the others.
    feeds: float
    points: int  # What it costs to be caught.


class Signs:
    """The signs of each choice that leaves these melds on the table.

    `opening` is the points that it opens with, or 0.
    """

    def __init__(
        self, view: View, reading: Reading, stakes: Stakes, melds: tuple[Meld, ...], opening: int
    ) -> None:
        self._view, self._reading = view, reading
        self._wanted = wanted_by(melds, view.house)
        self._shared = (
            *self._of_round(),
            *self._of_players(),
            stakes.win[0],
            stakes.loss[0],
            reading.unseen[JOKER],
            *self._of_melds(melds),
            *self._of_opening(opening, stakes),
        )

    def of(self, price: Price) -> tuple[float, ...]:
        card, plan, unseen = price.card, price.plan, self._reading.unseen
        kept = size(price.kept)
        return (
            price.value,
            *self._shared,
            card is None,
            price.race,
            price.feeds,
            price.points,
            kept,
            *(kept == count for count in (1, 2, 3, 4)),
            plan.turns,
            plan.loose_points,
            sum(unseen[awaited] for awaited in plan.awaited),
            sum(unseen[awaited] for awaited in plan.awaited - self._wanted),  # Those get thrown.
            POINTS.get(card or JOKER, 0),
            card in self._wanted,
            unseen[card] if card else 0,
            self._reading.has_pair_for(card) if card else 0,
            len(self._wanted.intersection(unpack(price.kept)) - {JOKER}),
            plan.opening - self._view.minimum if plan.traits.closed else 0,
            *plan.traits[1:],
        )

    def _of_round(self) -> tuple[float, ...]:
        house = self._view.house
        return (
            self._reading.turns_each,
            self._view.stock,
            house.rising_minimum,
            house.unopened_penalty > 0,
            house.joker_in_hand,
        )

    def _of_players(self) -> tuple[float, ...]:
        view = self._view
        # The cards of each other player in the order of play, or 0 for one who has not opened.
        counts = [view.counts[seat] * view.opened[seat] for seat in self._reading.others]
        after, before = counts[0], counts[-1]
        return (
            after > 0,
            after,
            *(after == count for count in (1, 2, 3)),
            before > 0,
            before,
            counts.count(0),
            min(filter(None, counts), default=HAND_CARDS),
            *(counts.count(count) for count in (1, 2, 3)),
            counts.count(4) + counts.count(5),
            sum(counts),
        )

    def _of_melds(self, melds: tuple[Meld, ...]) -> tuple[float, ...]:
        view, reading = self._view, self._reading
        fit = reading.share(self._wanted)
        threats = [reading.threats(seat, fit) for seat in reading.others]
        return (
            fit,
            fit - reading.share(wanted_by(view.melds, view.house)),
            len(melds),
            sum(meld.cards.count(JOKER) for meld in melds),
            *(prod(1 - threat[turn] for threat in threats) for turn in (0, 3)),
        )

    def _of_opening(self, opening: int, stakes: Stakes) -> tuple[float, ...]:
        view = self._view
        minimum = opening + 1 if opening and view.house.rising_minimum else view.minimum
        closed = sum(not view.opened[seat] for seat in self._reading.others)
        bonus = stakes.opening(opening) if opening else 0
        return opening > 0, minimum, bonus, closed * (minimum - House().minimum)
