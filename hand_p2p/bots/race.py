"""The rest of the round as a race, worked backwards from its last turn.

In each turn an opponent may go out, or a partner, or we may. A closed hand wins more and loses
more than an open one, and may still choose to open in any later turn.
"""

from math import exp

from hand_p2p.bots.outlook import Plan
from hand_p2p.bots.reading import HORIZON_TURNS, Reading
from hand_p2p.bots.stakes import Stakes
from hand_p2p.bots.weights import Weights
from hand_p2p.rules.cards import Card
from hand_p2p.rules.view import View

_TURNS_MIN = 0.3


class Race:
    """`wanted` is what the table would take. Laying more melds helps the others to go out."""

    def __init__(
        self, view: View, reading: Reading, stakes: Stakes, wanted: set[Card], weights: Weights
    ) -> None:
        self._stakes, self._weights, self._seat = stakes, weights, view.turn
        self._lose = [0.0] * HORIZON_TURNS
        self._friend = [0.0] * HORIZON_TURNS
        self._doubled = 0.0  # The chance of losing to a Hand before our next turn.
        for seat in reading.others:
            threats = reading.threats(seat, wanted)
            if seat == reading.partner:
                self._friend = threats
                continue
            self._lose = [a + b - a * b for a, b in zip(self._lose, threats, strict=True)]
            self._doubled += threats[0] * (not view.opened[seat]) * (stakes.doubling - 1)
        # The stock's last turn ends the round, and then every hand counts.
        self._last = HORIZON_TURNS - 1
        if view.reshuffles >= view.house.reshuffles:
            draws_left = max(view.stock - (view.ask == "draw"), 0)
            self._last = min(draws_left // (len(reading.others) + 1), self._last)
        self._lose[self._last] = 1

    def value(self, plan: Plan, turns: float, points: int, *, closed: bool, hand: bool) -> float:
        """The worth of holding `points` in cards, `turns` from going out, perhaps with a Hand."""
        stakes, weights = self._stakes, self._weights
        scale = max(turns, _TURNS_MIN) * weights.slowness
        spent = [(turn / scale) ** weights.steadiness for turn in range(self._last + 2)]
        cost = stakes.cost(self._seat, points)
        loose_cost = stakes.cost(self._seat, plan.loose_points)
        may_open = weights.opens_soon if plan.traits.short else 1
        later_cost = cost * weights.foresight if not plan.traits.short else cost

        opened = held = 0.0
        for turn in range(self._last, -1, -1):
            lose, friend, win = self._lose[turn], self._friend[turn], stakes.win[turn]
            out = 1 - exp(spent[turn] - spent[turn + 1])
            going_on = (1 - lose) * (1 - friend)
            ended = (1 - lose) * friend * win - lose * stakes.loss[turn]
            if closed:
                best = held + may_open * max(opened - held, 0)
                prize = win + hand * stakes.hand[turn]
                held = ended - lose * (later_cost if turn else cost)
                held += going_on * (out * prize + (1 - out) * best)
            caught = loose_cost * weights.shedding**turn if turn or closed else cost
            opened = ended - lose * caught + going_on * (out * win + (1 - out) * opened)
        return (held if closed else opened) - self._doubled * (cost + stakes.loss[0])
