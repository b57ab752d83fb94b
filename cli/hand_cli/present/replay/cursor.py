"""Stepping through a saved game."""

from hand_cli.present.replay.seating import changes_at, players_at
from hand_cli.present.score_sheet import game_result, round_result
from hand_cli.present.seat.narration import tell_turn
from hand_cli.present.seats import names_of
from hand_cli.present.words import Words
from hand_p2p.league.players import Player
from hand_p2p.league.saved_game import SavedGame
from hand_p2p.rules.replay import Position
from hand_p2p.rules.round import Round
from hand_p2p.rules.sheet import Sheet


class Cursor:
    """A place in a game: a round, and in it the deal (`index` 0) or the turn of that number."""

    def __init__(self, saved: SavedGame) -> None:
        self.saved = saved
        self.rounds = len(self.saved.replay.record.rounds)
        self.round = self.index = 0
        self.positions = self.saved.replay.positions(0)

    @property
    def position(self) -> Position:
        return self.positions[self.index]

    @property
    def cards(self) -> Round:
        """Every hand, face up where the game shows it. `view_of(position.game, seat)` is one's."""
        return self.position.game.in_play()

    @property
    def sheet(self) -> Sheet:
        """The score so far, with this round once it has ended."""
        game = self.position.game
        return game.score().sheet if self.cards.phase == "over" else game.sheet

    @property
    def players(self) -> tuple[Player, ...]:
        return players_at(self.saved, (self.round, self.index))

    @property
    def is_round_finished(self) -> bool:
        return self.positions[-1].game.in_play().phase == "over"

    @property
    def at_end(self) -> bool:
        return (self.round, self.index) == (self.rounds - 1, len(self.positions) - 1)

    def jump(self, round: int, index: int = 0) -> None:
        """Go to the nearest place that there is. An index of -1 is the round's end."""
        round = min(max(round, 0), self.rounds - 1)
        if round != self.round:
            self.round, self.positions = round, self.saved.replay.positions(round)
        last = len(self.positions) - 1
        self.index = last if index < 0 else min(index, last)

    def forward(self) -> bool:
        """One turn on, into the next round if need be. False at the end of the game."""
        if self.at_end:
            return False
        if self.index + 1 < len(self.positions):
            self.index += 1
        else:
            self.jump(self.round + 1)
        return True

    def back(self) -> bool:
        if self.index:
            self.index -= 1
        elif self.round:
            self.jump(self.round - 1, -1)
        else:
            return False
        return True

    def told(self, words: Words, eyes: int | None = None) -> str:
        """What led to this position. Through one seat's `eyes`, the others' draws are secret."""
        names, sheet = names_of(self.players, words), self.saved.replay.game.sheet
        told = [*changes_at(self.saved, (self.round, self.index), words)]
        # A change at the very end came after the last turn, and any other before this one.
        told.insert(0 if self.at_end else len(told), self._tell_turn(words, eyes))
        if self.at_end and sheet.over:
            told.append(game_result(sheet, names, words))
        return " ".join(told)

    def _tell_turn(self, words: Words, eyes: int | None) -> str:
        cards, turn = self.cards, self.position.turn
        names = names_of(players_at(self.saved, (self.round, self.index), at_move=True), words)
        number = len(self.position.game.sheet.rows)
        if turn is None:
            return words.say("told_deal", number=number + 1, name=names[cards.dealer])
        past, name = cards.history[-1], names[turn.seat]
        drawn = turn.card if eyes in (None, turn.seat) else None
        told = tell_turn(past, name, words, first=self.index == 1, drawn=drawn)
        if cards.phase == "over":
            return f"{told} {round_result(self.sheet, number, names, words)}"
        return told
