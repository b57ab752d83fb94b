"""A replay's model: the place in the game, whose eyes it is seen through, and its review."""

from typing import TYPE_CHECKING

from msgspec import Struct

from hand_cli.present.coach.marks import MarkLine, mark_line
from hand_cli.present.coach.report import (
    Performance,
    PlayerReport,
    Reviewed,
    performances_of,
    report_on,
)
from hand_cli.present.replay.cursor import Cursor
from hand_cli.present.replay.seating import players_at, reseats_by
from hand_cli.present.replay.verdict import Verdict, ending, refused, verdict
from hand_cli.present.score_sheet import ScoreSheet, score_sheet
from hand_cli.present.words import Words
from hand_p2p.league.names import name_key
from hand_p2p.league.saved_game import SavedGame
from hand_p2p.rules.cards import Card, sort_cards
from hand_p2p.rules.refusal import Illegal, Refusal

if TYPE_CHECKING:
    from hand_cli.present.coach.exercise import Exercise
    from hand_p2p.bots.coach.review import Closeness, Mark

PUZZLES_MAX = 10


class Checks(Struct, frozen=True):
    """How far the checking of signatures and proofs has got."""

    percent: int = 0
    is_done: bool = False
    refusal: Refusal | None = None


class ReplayModel:
    def __init__(self, saved: SavedGame) -> None:
        self.saved = saved
        self.cursor = Cursor(saved)
        self.checks = Checks(is_done=not saved.signed)
        self.eyes: int | None = None  # The seat whose view is shown. None opens every hand.
        self.own_seat: int | None = None  # That of whoever is looking, if they played.
        self.reviews: dict[int, Reviewed] = {}
        if saved.cheat:  # Evidence ends at the step that it is about.
            self.cursor.jump(self.cursor.rounds, -1)

    def know_viewer(self, name: str) -> None:
        """They are the player of that name, or else the only person who played."""
        first = players_at(self.saved, (0, 0))
        people = [seat for seat, player in enumerate(first) if player.is_human]
        named = [seat for seat in people if name_key(first[seat].name) == name_key(name)]
        self.own_seat = next(iter(named or (people if len(people) == 1 else ())), None)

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

    def practice(self) -> "Exercise":
        """From the next turn; at a mark from that turn, and at the end from the last. The player
        is the mover, or the seat looked from."""
        from hand_cli.present.coach.playing_on import PlayingOn  # Loads the bots.

        cursor = self.cursor
        if not cursor.is_round_finished:
            raise Refusal("replay_round_unfinished")
        is_marked = any(mark.turn + 1 == cursor.index for mark in self._marks)
        start = min(cursor.index + (0 if is_marked else 1), len(cursor.positions) - 1)
        later = cursor.positions[start:]
        assert later[0].turn is not None
        is_own = self.eyes is not None and self.eyes not in later[0].game.sheet.left
        seat = self.eyes if is_own and self.eyes is not None else later[0].turn.seat
        return PlayingOn(later, seat, players_at(self.saved, (cursor.round, start), at_move=True))

    def place_in_report(self, seat: int) -> int | None:
        """That of the first who played there."""
        return next((at for at, each in enumerate(self._performances) if each.seat == seat), None)

    def puzzles(self, place: int | None) -> "Exercise":
        """The costliest turns of the player at this place in the report."""
        from hand_cli.present.coach.puzzles import Puzzle, Puzzles  # Loads the bots.

        if self.unreviewed is not None:
            raise Refusal("review_not_done")
        chosen = [] if place is None else self._performances[place : place + 1]
        if not (marks := chosen[0].marks[:PUZZLES_MAX] if chosen else []):
            raise Refusal("puzzles_none")
        return Puzzles(
            [
                Puzzle(
                    m, r.marked[m.turn], players_at(self.saved, (r.round, m.turn + 1), at_move=True)
                )
                for r, m in sorted(marks, key=lambda each: (each[0].round, each[1].turn))
            ]
        )

    @property
    def reviewed(self) -> Reviewed | None:
        """The round in view, once it has been."""
        return self.reviews.get(self.cursor.round)

    @property
    def unreviewed(self) -> int | None:
        """The round to review next, with `review_of`. The one in view comes first."""
        rounds = (self.cursor.round, *range(self.cursor.rounds))
        return next((round for round in rounds if round not in self.reviews), None)

    def take_review(self, reviewed: Reviewed) -> None:
        self.reviews[reviewed.round] = reviewed

    def marks(self, words: Words) -> list[MarkLine]:
        positions = self.cursor.positions
        return [
            mark_line(mark, positions[mark.turn + 1], words, is_own=mark.seat == self.own_seat)
            for mark in self._marks
        ]

    @property
    def grades(self) -> dict[int, tuple[float, str]]:
        """By turn, the loss and the grade of each mark that has one."""
        return {mark.turn: (mark.loss, mark.grade) for mark in self._marks if mark.grade}

    def why_no_marks(self, words: Words) -> str:
        """Never that nothing was missed, unless something was judged."""
        if self.why_hidden(words) or self.reviewed is None:
            return self.why_hidden(words) or words.say("browser_reviewing")
        losses = [loss for seat, loss in self.reviewed.review.losses if self.sees(seat)]
        if all(loss is None for loss in losses):
            return words.say("review_hidden")
        return words.say("review_no_marks_some" if None in losses else "review_no_marks")

    def report(self, words: Words) -> list[PlayerReport]:
        reports = report_on(self.saved, self._performances, self.own_seat, words)
        return sorted(reports, key=lambda each: not each.is_own)

    @property
    def closeness(self) -> "Closeness":
        moments = self.reviewed.closeness if self.reviewed else []
        return [tuple(n if self.sees(at) else None for at, n in enumerate(m)) for m in moments]

    def go_to_next_mark(self) -> None:
        if self.reviewed is None:
            raise Refusal("review_not_done")
        later = [mark.turn + 1 for mark in self._marks if mark.turn >= self.cursor.index]
        if not later:
            raise Refusal("review_no_more_marks")
        self.cursor.jump(self.cursor.round, later[0])

    @property
    def _marks(self) -> "list[Mark]":
        """Another player's marks would give their cards away, so they are left out."""
        return [m for m in self.reviewed.review.marks if self.sees(m.seat)] if self.reviewed else []

    @property
    def _performances(self) -> list[Performance]:
        return [each for each in performances_of(self.saved, self.reviews) if self.sees(each.seat)]
