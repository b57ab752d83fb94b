"""A replay's model: the place in the game, whose eyes it is seen through, and its review."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from hand_cli.present.replay.cursor import Cursor
from hand_cli.present.replay.verdict import verdict
from hand_cli.present.score_sheet import ScoreSheet, score_sheet
from hand_cli.present.words import Words
from hand_p2p.game.audit import SavedGame
from hand_p2p.rules.cards import Card, sort_cards
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_p2p.rules.replay import Replay

if TYPE_CHECKING:
    from hand_p2p.bots.review import Mark

Closeness = list[tuple[int | None, ...]]  # For each position, each seat's loose cards.


class Checks(Struct, frozen=True):
    """How far the checking of signatures and proofs has got."""

    percent: int = 0
    is_done: bool = False
    refusal: Refusal | None = None


class Proofs(Struct, frozen=True):
    state: Literal["checking", "checked", "unsigned", "refused"]
    text: str


class RoundReview(Struct, frozen=True):
    round: int
    marks: "list[Mark]"
    closeness: Closeness


class MarkLine(Struct, frozen=True):
    turn: int  # The cursor's index at which it is shown.
    seat: int
    hindsight: bool
    text: str


class ReplayModel:
    def __init__(self, saved: SavedGame, file_name: str) -> None:
        self.saved = saved
        self.cursor = Cursor(saved)
        self.checks = Checks(is_done=not saved.signed)
        self.eyes: int | None = None  # The seat whose view is shown. None opens every hand.
        self._file_name = file_name
        self._reviews: dict[int, RoundReview] = {}

    def look_through(self, seat: int | None) -> None:
        if seat is not None and seat >= len(self.saved.players):
            raise Illegal("no_such_seat")
        self.eyes = seat

    def sees(self, seat: int) -> bool:
        return self.eyes in (None, seat)

    def hand(self, seat: int) -> list[Card | None]:
        """Through another's eyes, the cards that this seat was seen to take are still known."""
        cards = self.cursor.cards
        is_open = self.sees(seat) or cards.phase == "over"
        shown = sort_cards(filter(None, cards.hands[seat]) if is_open else cards.known[seat])
        return [*shown, *[None] * (len(cards.hands[seat]) - len(shown))]

    def told(self, words: Words) -> str:
        return self.cursor.told(words, self.eyes)

    def sheet(self, signs: str, words: Words) -> ScoreSheet:
        saved = self.saved
        sheet = saved.replay.game.sheet if self.cursor.at_end else self.cursor.sheet
        return score_sheet(sheet, saved.players, saved.reseats, signs, words)

    def proofs(self, words: Words) -> Proofs:
        checks, saved = self.checks, self.saved
        if checks.refusal is not None:
            return Proofs("refused", words.say("proofs_refused", cause=checks.refusal))
        cut = f" {words.say('game_cut_short', file=self._file_name)}" if saved.cut else ""
        if not checks.is_done:
            return Proofs("checking", words.say("proofs_checking", percent=checks.percent) + cut)
        return Proofs("checked" if saved.signed else "unsigned", verdict(saved, words) + cut)

    @property
    def is_reviewed(self) -> bool:
        return self.cursor.round in self._reviews

    def reviewing(self) -> Callable[[], RoundReview]:
        """Slow work. Do it where it holds up no key, and hand its result to `take_review`."""
        return partial(_review, self.saved.replay, self.cursor.round)

    def take_review(self, review: RoundReview) -> None:
        self._reviews[review.round] = review

    def marks(self, words: Words) -> list[MarkLine]:
        """Another player's marks would give their cards away, so they are left out."""
        if not self.is_reviewed:
            return []
        from hand_cli.present.advice import tell_mark

        round = self.cursor.round
        return [
            MarkLine(m.turn + 1, m.seat, m.hindsight, tell_mark(self.saved.replay, round, m, words))
            for m in self._reviews[round].marks
            if self.sees(m.seat)
        ]

    @property
    def closeness(self) -> Closeness:
        moments = self._reviews[self.cursor.round].closeness if self.is_reviewed else []
        return [tuple(n if self.sees(at) else None for at, n in enumerate(m)) for m in moments]

    def go_to_next_mark(self) -> None:
        if not self.is_reviewed:
            raise Refusal("review_not_done")
        later = [mark.turn for mark in self.marks(Words()) if mark.turn > self.cursor.index]
        if not later:
            raise Refusal("review_no_more_marks")
        self.cursor.jump(self.cursor.round, later[0])


def _review(replay: Replay, round: int) -> RoundReview:
    from hand_p2p.bots import review  # The first screen should not wait for the bots to load.

    positions = replay.positions(round)
    return RoundReview(round, list(review.review_round(positions)), review.closeness(positions))
