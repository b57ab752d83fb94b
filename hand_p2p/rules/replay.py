"""Plays a record through the engine."""

from collections import defaultdict, deque
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.rules.game import Game
from hand_p2p.rules.record import Departure, Record, RecordedTurn
from hand_p2p.rules.refusal import BadGame, Illegal, Refusal, as_bad_game


class Position(Struct, frozen=True):
    """A round as dealt, or just after one turn, with every card face up that the record shows."""

    game: Game  # Its round is never None. It is not scored yet, even after the last turn.
    turn: RecordedTurn | None = None
    before: Game | None = None  # Before that turn's draw or take.


class Replay:
    """A record that the engine accepts. Making one raises `BadGame` otherwise."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self._departures: dict[tuple[int, int | None], list[Departure]] = defaultdict(list)
        for departure in record.departures:
            self._departures[departure.round, departure.turn].append(departure)
        self._starts: list[Game] = []
        self._new_tables = {table.round: table for table in record.new_tables}
        self.carried = len(record.carried)  # The rows of the sheet that no turns here account for.
        with as_bad_game():
            game = Game.new(record.rules, len(record.players), record.carried)
            for number in range(len(record.rounds)):
                game = self._at_table(game, number)
                self._starts.append(game)
                game = self._finish(number, deque(self._play(number), maxlen=1)[0].game)
            game = self._at_table(game, len(record.rounds))
            game = self._depart(game, len(record.rounds), None)
        self.game = game.stop() if record.stopped else game  # Where the record ends.

    def positions(self, round: int) -> list[Position]:
        """The deal of one of the record's rounds, and then each of its turns."""
        return list(self._play(round))

    def row_of(self, round: int) -> int:
        """The row of the sheet that one of the record's rounds fills."""
        return len(self._starts[round].sheet.rows)

    def _at_table(self, game: Game, number: int) -> Game:
        if (table := self._new_tables.get(number)) is None:
            return game
        before = game.sheet
        game = Game.new(before.rules, before.seats, table.carried)
        for seat in table.left:
            game = game.vacate(seat, close=True)
        played = {self.row_of(round) for round in range(number)}
        same = {at for at, row in enumerate(table.carried) if before.rows[at : at + 1] == (row,)}
        self.carried = len(table.carried) - len(played & same)
        bonuses = tuple(each for each in before.bonuses if each[0] in same)
        return Game(replace(game.sheet, bonuses=bonuses))

    def _play(self, number: int) -> Iterator[Position]:
        recorded, index = self.record.rounds[number], None
        try:
            game = self._depart(self._starts[number], number, None)
            game = game.deal(recorded.dealer, recorded.hands)
            yield Position(game)
            for index, turn in enumerate(recorded.turns):
                before = self._depart(game, number, index)
                game = _take_turn(before, turn)
                yield Position(game, turn, before)
        except Refusal as refusal:
            raise BadGame(refusal, round=number, turn=index) from None

    def _finish(self, number: int, game: Game) -> Game:
        game = self._depart(game, number, len(self.record.rounds[number].turns))
        return game.score() if game.in_play().phase == "over" else game

    def _depart(self, game: Game, number: int, turn: int | None) -> Game:
        leavers = self._departures.get((number, turn), ())
        # All hands go back before any is dealt, since one bot may get another leaver's card.
        for leaver in leavers:
            game = game.vacate(leaver.seat, close=leaver.cards is None)
        for leaver in {leaver.seat: leaver for leaver in leavers}.values():
            if leaver.cards:
                game = game.show(leaver.seat, filter(None, leaver.cards))
        return game


def _take_turn(game: Game, turn: RecordedTurn) -> Game:
    if turn.drew:
        game = game.draw(turn.seat, turn.card)
    while True:
        try:
            return game.play(turn.seat, turn.play)
        except Illegal as illegal:
            if illegal.code not in ("card_not_held", "card_held_once"):
                raise
            if None not in game.in_play().hands[turn.seat]:
                raise
            # Playing a card that the record left as null is what shows it.
            game = game.show(turn.seat, [illegal.facts["card"]])
