"""A player who treats the round as a race, and prices each choice in penalty points."""

from collections.abc import Iterator

from msgspec import Struct

from hand_p2p.bots import normal
from hand_p2p.bots.bonuses import go_out_or_wait
from hand_p2p.bots.outlook import Outlook, Plan
from hand_p2p.bots.packed import UNIT, jokers, pack, pips, size
from hand_p2p.bots.pieces import melds_in, wanted_by
from hand_p2p.bots.race import Race
from hand_p2p.bots.reading import Reading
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


class Option(Struct, frozen=True):
    value: float
    line: Line
    discard: Card | None  # None where the draw is still to come.
    plan: Plan


def choose(view: View, weights: Weights = WEIGHTS) -> Move:
    return decide(view, weights)[0]


def decide(view: View, weights: Weights = WEIGHTS) -> tuple[Move, Option | None]:
    """The move, and how it was priced, unless it is a draw or needed no thought."""
    start = view.begin_turn()
    if start.needs_card and start.fire_top is None:
        return Draw(), None
    turn = start.take() if start.needs_card else start
    greedy = best_line(turn)
    if greedy is None:
        return Draw(), None
    if greedy.goes_out:
        return go_out_or_wait(view, turn, greedy, weights), None

    judge = _Judge(view, weights)
    best = judge.best(turn, greedy)
    if start.needs_card:
        if best is None or _goes_round(view, best.line):
            return Draw(), None
        drawing = judge.best(start, best_line(start) or Line(pack(start.cards)))
        if drawing is None or drawing.value >= best.value:
            return Draw(), None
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
    def __init__(self, view: View, weights: Weights) -> None:
        self._view, self._weights = view, weights
        self._reading = Reading(view, weights)
        self._stakes = Stakes(view, self._reading, weights)
        self._outlook = Outlook(self._reading, view.house, weights)

    def best(self, turn: Turn, greedy: Line) -> Option | None:
        choices = (each for line in _candidates(turn, greedy) for each in self._choices(turn, line))
        return max(choices, key=lambda choice: choice.value, default=None)

    def _choices(self, turn: Turn, line: Line) -> Iterator[Option]:
        """A line with each of its discards or, before a draw, with the draw still to come."""
        house, stakes = turn.house, self._stakes
        closed = not turn.opened_earlier and not line.acts
        table = line.table(turn.melds, house)
        wanted = wanted_by(table, house)
        race = Race(self._view, self._reading, stakes, self._reading.share(wanted), self._weights)
        bonus = 0.0
        if line.acts and not turn.opened_earlier:
            melds = (meld for meld in line.first if isinstance(meld, Meld))
            bonus = stakes.opening(sum(meld_points(meld, house) for meld in melds))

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
                value = race.value(plan, turns, points, closed=closed, hand=is_hand)
                if card:
                    swing = value + stakes.loss[0] + stakes.cost(self._view.turn, points)
                    value -= self._reading.feeds(card, wanted) * max(swing, 0)
                yield Option(value + bonus, line, card, plan)
