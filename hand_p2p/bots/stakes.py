"""What a round is worth under each variant, in penalty points gained on the average opponent."""

from hand_p2p.bots.reading import HORIZON_TURNS, Reading
from hand_p2p.bots.weights import Weights
from hand_p2p.rules.sheet import BURN_POINTS
from hand_p2p.rules.view import View

_CLOSED_HAND_POINTS = 102
_POINTS_A_CARD = 6.3
_LAST_POINTS = 12  # What a hand comes down to, given time.


class Stakes:
    """Each list has one value for each coming turn, since the others' hands shrink."""

    def __init__(self, view: View, reading: Reading, weights: Weights) -> None:
        self._view, self._reading, self._weights = view, reading, weights
        self._hareega = view.rules.variant == "hareega"
        self.hand_doubles = not self._hareega
        self.win: list[float] = []
        self.hand: list[float] = []  # What a Hand adds to a win.
        self.loss: list[float] = []  # When an opponent goes out, before the cost of our own cards.
        count, reward = len(reading.opponents), view.house.win_points
        point = weights.hareega_point * (count + 1) * self._hareega
        for turn in range(HORIZON_TURNS):
            held = sum(self._held(seat, turn) for seat in reading.opponents)
            if reading.partner is None:
                win = held / count + reward
                # The other losers pay too, which softens a loss at a big table.
                loss = (point + reward - held * (count - 1) / count) / count
            else:
                win = held + reward
                loss = self._held(reading.partner, turn) + reward
            self.win.append(win + point)
            self.hand.append(weights.hand_prize * (point if self._hareega else win))
            self.loss.append(loss)
        # Hareega's points dwarf its penalties. This brings a price to the scale of other games.
        self.scale = 1 - point / self.win[0] if point else 1.0

    def cost(self, seat: int, points: float) -> float:
        """What it costs a seat to be caught with so many points."""
        room = self._view.house.burn_at - self._view.sheet.totals[seat]
        if self._hareega and points >= room:
            return room + BURN_POINTS * self._weights.hareega_point
        return points

    def opening(self, points: int) -> float:
        """What opening does to the others: melds for a partner, and perhaps a higher minimum."""
        view, reading, weights = self._view, self._reading, self._weights
        friends = [] if reading.partner is None else [view.opened[reading.partner]]
        worth = weights.partner_open * friends.count(True)
        if view.house.rising_minimum:
            closed = sum(not view.opened[seat] for seat in reading.opponents)
            share = (closed - friends.count(False)) / len(reading.opponents)
            raised = points - view.minimum
            worth += share * (weights.first_to_open + weights.raised_minimum * raised)
        return worth

    def _held(self, seat: int, turn: int) -> float:
        view = self._view
        points = view.counts[seat] * _POINTS_A_CARD
        if not view.opened[seat]:
            points = view.house.unopened_penalty or _CLOSED_HAND_POINTS
        last = min(points, _LAST_POINTS)
        share = min(self._weights.their_shedding, 1) ** (turn + 1)
        return share * self.cost(seat, points) + (1 - share) * self.cost(seat, last)
