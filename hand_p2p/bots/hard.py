"""A player who treats the round as a race, and prices each choice in penalty points."""

from collections.abc import Iterator
from heapq import nlargest

from msgspec import Struct

from hand_p2p.bots import normal
from hand_p2p.bots.bonuses import go_out_or_wait
from hand_p2p.bots.experience import Experience, is_familiar, learned
from hand_p2p.bots.outlook import Outlook, Plan
from hand_p2p.bots.packed import UNIT, jokers, pack, pips, size
from hand_p2p.bots.pieces import melds_in, wanted_by
from hand_p2p.bots.race import Race
from hand_p2p.bots.reading import Reading
from hand_p2p.bots.signs import Price, Signs
from hand_p2p.bots.solver import join_runs, packings
from hand_p2p.bots.stakes import Stakes
from hand_p2p.bots.turns import Line, best_line, can_end, open_lines, rank
from hand_p2p.bots.weights import WEIGHTS, Weights
from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import Meld, meld_points
from hand_p2p.rules.moves import Draw, Move
from hand_p2p.rules.turn import Turn
from hand_p2p.rules.view import View

_FULLEST_LINES = 3
_BAREST_LINES = 2
_DISCARDS_CORRECTED = 8


class Option(Struct, frozen=True):
    value: float
    line: Line
    discard: Card | None  # None where the draw is still to come.
    plan: Plan
    signs: tuple[float, ...] = ()  # What experience was shown, where it was asked.


def choose(view: View) -> Move:
    return decide(view, WEIGHTS, learned() if is_familiar(view) else None)[0]


def decide(
    view: View, weights: Weights, experience: Experience | None
) -> tuple[Move, Option | None]:
    """The move, and how it was priced, unless it needed no thought."""
    start = view.begin_turn()
    if start.needs_card and start.fire_top is None:
        return Draw(), None
    turn = start.take() if start.needs_card else start
    greedy = best_line(turn)
    if greedy is None:
        return Draw(), None
    if greedy.goes_out:
        return go_out_or_wait(view, turn, greedy, weights), None

    judge = _Judge(view, weights, experience)
    best = judge.best(turn, greedy)
    if start.needs_card:
        if best is None or _goes_round(view, best.line):
            return Draw(), None
        drawing = judge.best(start, best_line(start) or Line(pack(start.cards)))
        if drawing is None or drawing.value >= best.value:
            return Draw(), drawing
    if best is None or best.discard is None:
        return normal.finish(turn, greedy), None
    return best.line.play(turn, best.discard), best


def _goes_round(view: View, line: Line) -> bool:
    """Whether a take that lays nothing could be two players passing the same cards for ever."""
    taken = (past.taken for past in view.history if past.seat == view.seat)
    return not line.acts and view.fire[-1] in taken


def _candidates(turn: Turn, greedy: Line) -> list[Line]:
    """The few turns worth pricing: those that lay most, and those that show least."""
    hand = pack(turn.cards)
    if turn.discard_only:
        return [greedy]
    if turn.opened_earlier:
        lines = list(open_lines(turn, hand))
    else:
        ways = packings(hand, melds_in(hand, turn.house))
        lines = [
            Line(left, join_runs(actions, turn.house))
            for left, (points, actions) in ways.items()
            if (points >= turn.minimum if actions else turn.taken is None)
        ]
        lines = [line for line in lines if can_end(turn, line)]
    lines.sort(key=rank)
    barest = sorted(lines, key=lambda line: (-jokers(line.left), -size(line.left)))
    few = (*lines[:_FULLEST_LINES], *barest[:_BAREST_LINES], greedy)
    return list({line.left: line for line in few}.values())


class _Judge:
    def __init__(self, view: View, weights: Weights, experience: Experience | None) -> None:
        self._view, self._weights, self._experience = view, weights, experience
        self._reading = Reading(view, weights)
        self._stakes = Stakes(view, self._reading, weights)
        self._outlook = Outlook(self._reading, view.house, weights)

    def best(self, turn: Turn, greedy: Line) -> Option | None:
        choices = (each for line in _candidates(turn, greedy) for each in self._choices(turn, line))
        return max(choices, key=lambda choice: choice.value, default=None)

    def _choices(self, turn: Turn, line: Line) -> Iterator[Option]:
        """A line with each of its discards or, before a draw, with the draw still to come."""
        table, opening = line.table(turn.melds, turn.house), 0
        if not turn.opened_earlier:
            melds = (meld for meld in line.first if isinstance(meld, Meld))
            opening = sum(meld_points(meld, turn.house) for meld in melds)
        prices = self._prices(turn, line, table, opening)
        if self._experience is None:
            yield from (Option(price.value, line, price.card, price.plan) for price in prices)
            return
        describe = Signs(self._view, self._reading, self._stakes, table, opening).of
        for price in nlargest(_DISCARDS_CORRECTED, prices, key=lambda price: price.value):
            signs = describe(price)
            value = price.value + self._experience.correction(signs)
            yield Option(value, line, price.card, price.plan, signs)

    def _prices(
        self, turn: Turn, line: Line, table: tuple[Meld, ...], opening: int
    ) -> Iterator[Price]:
        house, stakes = turn.house, self._stakes
        closed = not turn.opened_earlier and not line.acts
        wanted = wanted_by(table, house)
        race = Race(self._view, self._reading, stakes, self._reading.share(wanted), self._weights)
        bonus = stakes.opening(opening) if opening else 0.0

        # Where a Hand allows no lay-offs, it is a longer race than an ordinary finish.
        goals = [(table, closed)]
        if closed and house.hand_without_lay_offs:
            goals = [(table, False), ((), True)]
        for melds_used, is_hand in goals:
            minimum = turn.minimum if closed else None
            plans = self._outlook.plans(
                line.left, melds_used, minimum, discarding=not turn.needs_card
            )
            for card, plan in plans.items():
                if card is not None and card == turn.taken:
                    continue
                kept = line.left - (UNIT[card] if card else 0)
                points = pips(kept) + jokers(kept) * house.joker_in_hand
                points = closed * house.unopened_penalty or points
                turns = plan.turns - (0 if card else self._weights.draw)
                worth = race.value(plan, turns, points, closed=closed, hand=is_hand)
                feeds = self._reading.feeds(card, wanted) if card else 0.0
                swing = worth + stakes.loss[0] + stakes.cost(self._view.turn, points)
                value = worth - feeds * (max(swing, 0) + house.feeder_penalty) + bonus
                yield Price(value, card, kept, plan, worth, feeds, points)
