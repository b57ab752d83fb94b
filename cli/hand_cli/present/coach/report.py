"""The review of a whole game: each player's loss a round, and the turns that lost most."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from statistics import fmean
from typing import TYPE_CHECKING

from msgspec import Struct

from hand_cli.present.coach.marks import tell_fault, tell_grade
from hand_cli.present.replay.seating import players_at
from hand_cli.present.seats import name_of
from hand_cli.present.words import Words
from hand_p2p.league.players import Player
from hand_p2p.league.saved_game import SavedGame
from hand_p2p.rules.replay import Position

if TYPE_CHECKING:
    from hand_p2p.bots.coach.review import Closeness, Mark, RoundReview

COSTLIEST = 3


class Reviewed(Struct, frozen=True):
    round: int  # Of the record.
    review: "RoundReview"
    closeness: "Closeness"
    marked: dict[int, Position]  # Just after each marked turn.


class Performance(Struct, frozen=True):
    """One player's part of a game. A seat that changed hands has one for each."""

    seat: int
    player: Player
    losses: list[float]  # Of each round that was judged.
    marks: "list[tuple[Reviewed, Mark]]"  # Those with a grade, the costliest first.


class CostlyTurn(Struct, frozen=True):
    round: int
    turn: int
    place: str
    grade: str
    badge: str
    fault: str


class PlayerReport(Struct, frozen=True):
    seat: int
    name: str
    loss: float | None  # A round.
    told: str
    costliest: list[CostlyTurn]
    puzzles: int | None  # Their place among the performances, if they have any.
    is_own: bool


def review_of(
    saved: SavedGame, round: int, between_turns: Callable[[], object] = lambda: None
) -> Reviewed:
    """Slow. `between_turns` may raise, to stop it."""
    from hand_p2p.bots.coach import review  # A first screen should not wait for the bots to load.

    positions = saved.replay.positions(round)
    found = review.review_round(positions, between_turns=between_turns)
    marked = {mark.turn: positions[mark.turn + 1] for mark in found.marks}
    return Reviewed(round, found, review.closeness(positions), marked)


def performances_of(saved: SavedGame, reviews: Mapping[int, Reviewed]) -> list[Performance]:
    """A round counts for whoever played the seat's last turn in it."""
    performances: dict[tuple[int, str, str], Performance] = {}
    for round, reviewed in sorted(reviews.items()):
        last_turns = {seat: turn for turn, (seat, _) in enumerate(reviewed.review.losses)}
        for seat, turn in last_turns.items():
            player = players_at(saved, (round, turn + 1), at_move=True)[seat]
            performance = performances.setdefault(
                (seat, player.name, player.kind), Performance(seat, player, [], [])
            )
            if (loss := reviewed.review.loss_of(seat)) is not None:
                performance.losses.append(loss)
                own = (mark for mark in reviewed.review.marks if mark.seat == seat and mark.grade)
                performance.marks.extend((reviewed, mark) for mark in own)
    for performance in performances.values():
        performance.marks.sort(key=lambda each: -each[1].loss)
    return sorted(performances.values(), key=lambda performance: performance.seat)


def report_on(
    saved: SavedGame, performances: list[Performance], own_seat: int | None, words: Words
) -> Iterator[PlayerReport]:
    row_of = saved.replay.row_of
    for place, performance in enumerate(performances):
        costliest = [
            CostlyTurn(
                reviewed.round,
                mark.turn + 1,
                words.say("report_place", round=row_of(reviewed.round) + 1, turn=mark.turn + 1),
                mark.grade or "",
                tell_grade(mark, words),
                tell_fault(mark, reviewed.marked[mark.turn], words),
            )
            for reviewed, mark in performance.marks[:COSTLIEST]
        ]
        yield PlayerReport(
            performance.seat,
            name_of(performance.player, words),
            round(fmean(performance.losses), 1) if performance.losses else None,
            _told(performance, words),
            costliest,
            place if performance.marks else None,
            performance.seat == own_seat and performance.player.is_human,
        )


def report_lines(reports: list[PlayerReport], words: Words) -> Iterator[str]:
    """For a front end that only writes."""
    yield words.say("report_about")
    for each in reports:
        yield words.say("report_line", name=each.name, told=each.told)
        yield from (f"  {turn.place}. {turn.badge}. {turn.fault}" for turn in each.costliest)


def _told(performance: Performance, words: Words) -> str:
    if not performance.losses:
        return words.say("report_not_judged")
    if performance.player.level == "hard":
        return words.say("report_yardstick")
    grades = Counter(mark.grade for _, mark in performance.marks)
    counts = [words.say(f"report_{grade}s", count=count) for grade, count in grades.items()]
    loss = words.say(
        "report_loss", loss=round(fmean(performance.losses)), count=len(performance.losses)
    )
    return f"{loss} {words.say('report_marks' if counts else 'report_no_marks', counts=counts)}"
