"""Stepping through a saved game, while its proofs are checked behind the screen."""

import threading
from collections.abc import Callable
from pathlib import Path

from hand_cli.present.narration import tell_turn
from hand_cli.present.score_sheet import round_result
from hand_cli.present.seats import names_of
from hand_cli.present.verdict import verdict
from hand_cli.present.words import Words
from hand_p2p.game.audit import SavedGame
from hand_p2p.node.store.saved import open_game
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.replay import Position
from hand_p2p.rules.round import Round
from hand_p2p.rules.sheet import Sheet


class Cursor:
    """A place in a game: a round, and in it the deal (`index` 0) or the turn of that number."""

    def __init__(self, source: Path | bytes | SavedGame) -> None:
        """Quick, because it checks no proofs. Start a `Verification` beside it."""
        self.saved = source if isinstance(source, SavedGame) else open_game(source, verify=False)
        self.rounds = len(self.saved.replay.record.rounds)
        if not self.rounds:
            raise Refusal("replay_has_no_rounds")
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
        names, cards, turn = names_of(self.saved.players, words), self.cards, self.position.turn
        number = len(self.position.game.sheet.rows)
        if turn is None:
            return words.say("told_deal", number=number + 1, name=names[cards.dealer])
        past, name = cards.history[-1], names[turn.seat]
        drawn = turn.card if eyes in (None, turn.seat) else None
        told = tell_turn(past, name, words, first=self.index == 1, drawn=drawn)
        if cards.phase == "over":
            return f"{told} {round_result(self.sheet.rows[-1], number, names, words)}"
        return told


class _Abandoned(Exception):
    pass


class Verification:
    """Checks a game in a thread. `on_change` is called from that thread, at most once a percent."""

    def __init__(
        self, source: Path | bytes, saved: SavedGame, on_change: Callable[[], object] = lambda: None
    ) -> None:
        self.percent = 0
        self.refusal: Refusal | None = None
        self.done = threading.Event()
        self._saved = saved
        self._on_change = on_change
        self._abandoned = False
        if saved.signed:
            threading.Thread(target=self._check, args=(source,), daemon=True).start()
        else:
            self.done.set()

    def abandon(self) -> None:
        self._abandoned = True

    def told(self, words: Words) -> str:
        if self.refusal is not None:
            return words.say("proofs_refused", cause=self.refusal)
        if not self.done.is_set():
            return words.say("proofs_checking", percent=self.percent)
        return verdict(self._saved, words)

    def _check(self, source: Path | bytes) -> None:
        try:
            open_game(source, progress=self._advance)
        except _Abandoned:
            return
        except Refusal as refusal:
            self.refusal = refusal
        self.done.set()
        if not self._abandoned:
            self._on_change()

    def _advance(self, done: int, total: int) -> None:
        if self._abandoned:
            raise _Abandoned
        if (percent := 100 * done // max(total, 1)) != self.percent:
            self.percent = percent
            self._on_change()
