"""A replay's model: the place in the game, whose eyes it is seen through, and its review."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct

from hand_cli.present.replay.cursor import Cursor
from hand_cli.present.replay.marks import MarkLine, mark_line
from hand_cli.present.replay.seating import reseats_by
from hand_cli.present.replay.verdict import Verdict, ending, refused, verdict
from hand_cli.present.score_sheet import ScoreSheet, score_sheet
from hand_cli.present.words import Words
from hand_p2p.game.audit import SavedGame
from hand_p2p.game.players import Player
from hand_p2p.rules.cards import Card, sort_cards
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_p2p.rules.replay import Position, Replay

if TYPE_CHECKING:
    from hand_p2p.bots.review import Mark

PRACTICE_LEVEL = "hard"

Closeness = list[tuple[int | None, ...]]  # For each position, each seat's loose cards.


class Checks(Struct, frozen=True):
    """How far the checking of signatures and proofs has got."""

    percent: int = 0
    is_done: bool = False
    refusal: Refusal | None = None


class RoundReview(Struct, frozen=True):
    round: int
    marks: "list[Mark]"
    closeness: Closeness


class Trial(Struct, frozen=True):
    """Where a practice round starts."""

    later: list[Position]  # The turn to play again, and those after it.
    seat: int
    players: tuple[Player, ...]


class ReplayModel:
    def __init__(self, saved: SavedGame) -> None:
        self.saved = saved
        self.cursor = Cursor(saved)
        self.checks = Checks(is_done=not saved.signed)
        self.eyes: int | None = None  # The seat whose view is shown. None opens every hand.
        self._reviews: dict[int, RoundReview] = {}
        if saved.cheat:  # Evidence ends at the step that it is about.
            self.cursor.jump(self.cursor.rounds, -1)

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
        saved, cursor = self.saved, self.cursor
        if cursor.at_end:
            return score_sheet(saved.replay.game.sheet, saved.players, saved.reseats, signs, words)
        past = saved.reseats[: reseats_by(saved, (cursor.round, cursor.index))]
        return score_sheet(cursor.sheet, cursor.players, past, signs, words)

    def verdict(self, words: Words) -> Verdict:
        checks = self.checks
        if checks.refusal is not None:
            return refused(checks.refusal, words)
        if not checks.is_done:
            checking = words.say("proofs_checking", percent=checks.percent)
            return Verdict("checking", checking, ending(self.saved, words))
        return verdict(self.saved, words)

    def why_hidden(self, words: Words) -> str:
        return "" if self.cursor.is_round_finished else words.say("replay_round_unfinished")

    def trial(self) -> Trial:
        """From the next turn, or at the end from the last, as the mover or the seat looked from."""
        cursor = self.cursor
        if not cursor.is_round_finished:
            raise Refusal("replay_round_unfinished")
        later = cursor.positions[min(cursor.index + 1, len(cursor.positions) - 1) :]
        assert later[0].turn is not None
        is_own = self.eyes is not None and self.eyes not in later[0].game.sheet.left
        seat = self.eyes if is_own and self.eyes is not None else later[0].turn.seat
        players = [
            Player(player.name, "person", "", at)
            if at == seat
            else Player(player.name, "bot", player.level or PRACTICE_LEVEL, seat)
            for at, player in enumerate(cursor.players)
        ]
        return Trial(later, seat, tuple(players))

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
        positions, marks = self.cursor.positions, self._reviews[self.cursor.round].marks
        return [mark_line(m, positions[m.turn + 1], words) for m in marks if self.sees(m.seat)]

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
