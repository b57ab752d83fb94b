"""A game: its score sheet, the round in play, and whose deal is next."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.rules.cards import Card
from hand_p2p.rules.house import SEATS_MIN, Rules
from hand_p2p.rules.moves import Play
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.round import HAND_CARDS, Hand, Round
from hand_p2p.rules.scoring import ending_of
from hand_p2p.rules.sheet import Row, Sheet


class Game(Struct, frozen=True):
    sheet: Sheet
    round: Round | None = None  # None between rounds.
    last_round: Round | None = None  # The latest one scored, with the hands as they were shown.

    @classmethod
    def new(cls, rules: Rules, seats: int, carried: tuple[Row, ...] = ()) -> Game:
        """`carried` holds the rounds of an earlier table whose score sheet this one continues."""
        rules.check(seats)
        if not all(_row_fits(row, rules, seats) for row in carried):
            raise Illegal("carried_sheet_does_not_fit")
        return cls(Sheet(rules, seats, carried))

    @property
    def rules(self) -> Rules:
        return self.sheet.rules

    @property
    def next_dealer(self) -> int | None:
        """None before the first round, whose dealer is drawn."""
        return None if self.last_round is None else self.sheet.dealer_after(self.last_round.dealer)

    def hand_sizes(self, dealer: int) -> tuple[int, ...]:
        first = self.sheet.seat_after(dealer)
        return tuple(
            0 if seat in self.sheet.left else HAND_CARDS + (seat == first)
            for seat in range(self.sheet.seats)
        )

    def deal(self, dealer: int, hands: Sequence[Hand]) -> Game:
        if self.sheet.over:
            raise Illegal("game_is_over")
        if self.round is not None:
            raise Illegal("round_not_finished")
        if dealer not in self.sheet.playing or self.next_dealer not in (None, dealer):
            raise Illegal("wrong_dealer", dealer=dealer)
        sizes = tuple(map(len, hands))
        if sizes != self.hand_sizes(dealer):
            raise Illegal("wrong_hand_sizes", found=sizes, expected=self.hand_sizes(dealer))
        return self._with(Round.deal(self.rules.house, dealer, hands))

    def draw(self, seat: int, card: Card | None) -> Game:
        return self._with(self.in_play().draw(seat, card))

    def play(self, seat: int, play: Play) -> Game:
        return self._with(self.in_play().play(seat, play))

    def show(self, seat: int, cards: Iterable[Card]) -> Game:
        return self._with(self.in_play().show(seat, cards))

    def score(self) -> Game:
        """Write a finished round on the sheet. Cards that are still face down were never shown."""
        round = self.in_play()
        if round.phase != "over":
            raise Illegal("round_not_finished")
        return Game(self.sheet.score(ending_of(round, self.rules.variant)), None, round)

    def vacate(self, seat: int, *, close: bool) -> Game:
        """A player leaves for good: a bot takes the seat, or it is closed."""
        sheet, round = self.sheet, self.round
        if seat not in sheet.playing:
            raise Illegal("no_such_seat")
        if close:
            if self.rules.variant == "partners":
                raise Illegal("cannot_close_partner")
            if len(sheet.playing) <= SEATS_MIN:
                raise Illegal("cannot_close_last_seats")
            sheet = replace(sheet, left=sheet.left | {seat})
        if round is not None and round.phase != "over":
            round = round.vacate(seat, close=close)
        return Game(sheet, round, self.last_round)

    def stop(self) -> Game:
        """End now and keep the score. A round in play does not count."""
        return Game(replace(self.sheet, stopped=True), None, self.last_round)

    def in_play(self) -> Round:
        if self.round is None:
            raise Illegal("game_is_over" if self.sheet.over else "not_dealt_yet")
        return self.round

    def _with(self, round: Round) -> Game:
        return Game(self.sheet, round, self.last_round)


def _row_fits(row: Row, rules: Rules, seats: int) -> bool:
    hareega = rules.variant == "hareega"
    return (
        len(row.penalties) == len(row.totals) == seats
        and (row.points is not None, row.pot is not None) == (hareega, hareega)
        and (row.points is None or len(row.points) == seats)
        and all(seat in range(seats) for seat in (row.winner or 0, *row.burnt))
    )
