"""What a saved round can teach: each turn's loss, marks on those that lost most, and how close
each player was to going out.

A mark rests on the player's own view of that turn. One that needs a hidden card, or what
happened afterwards, says that it is hindsight.
"""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache

from msgspec import Struct

from hand_p2p.bots.coach.hindsight import Moment
from hand_p2p.bots.coach.losses import Choice, Grade, grade_of, judge_move
from hand_p2p.bots.coach.reasons import Kind, Reason, reason_for
from hand_p2p.bots.turns import loose_cards
from hand_p2p.rules.game import Game
from hand_p2p.rules.moves import Draw, Move, Play
from hand_p2p.rules.replay import Position
from hand_p2p.rules.view import view_of

Closeness = list[tuple[int | None, ...]]  # For each position, each seat's loose cards.

_ALWAYS_MARKED: tuple[Kind, ...] = ("missed_finish", "missed_opening", "missed_joker")
# Passing up the same chance turn after turn is one choice, and gets one mark.
_CHANCES: tuple[Kind, ...] = (*_ALWAYS_MARKED, "missed_lay")


class Mark(Struct, frozen=True):
    turn: int  # From 0. `Replay.positions` shows its result one place later.
    seat: int
    reason: Reason
    better: Move
    is_after_draw: bool  # The choice came with the drawn card in hand.
    loss: float = 0
    cost: int = 0  # Penalty points, as the round turned out. 0 where that cannot be told.
    hindsight: bool = False

    @property
    def kind(self) -> Kind:
        return self.reason.kind

    @property
    def grade(self) -> Grade | None:
        return grade_of(self.loss)


class RoundReview(Struct, frozen=True):
    marks: list[Mark]  # At most one a turn, in order.
    losses: list[tuple[int, float | None]]  # Each turn's seat and loss. None was not judged.

    def loss_of(self, seat: int) -> float | None:
        """None unless the seat had turns, and all of them were judged."""
        own = [loss for mover, loss in self.losses if mover == seat]
        return sum(filter(None, own)) if own and None not in own else None


def review_round(
    positions: Sequence[Position],
    seats: Container[int] | None = None,
    between_turns: Callable[[], object] = lambda: None,
) -> RoundReview:
    """A hand with a card that was never shown is not judged. `between_turns` may raise, to stop."""
    review = RoundReview([], [])
    standing: dict[int, Reason | None] = {}
    for moment in _moments(positions):
        between_turns()
        is_shown = None not in moment.choices[-1].in_play().hands[moment.seat]
        if not is_shown or (seats is not None and moment.seat not in seats):
            review.losses.append((moment.seat, None))
            continue
        moves: tuple[Move, ...] = (Draw(), moment.played)[-len(moment.choices) :]
        choices = [
            (game, choice)
            for game, move in zip(moment.choices, moves, strict=True)
            for choice in judge_move(view_of(game, moment.seat), move)
        ]
        review.losses.append((moment.seat, sum(choice.loss for _, choice in choices)))
        mark = _mark_for(moment, choices) or _mark_from_the_end(moment)
        before, standing[moment.seat] = standing.get(moment.seat), mark.reason if mark else None
        if mark and not (before and _is_same_chance(before, mark.reason)):
            review.marks.append(mark)
    return review


def closeness(positions: Sequence[Position]) -> Closeness:
    """None is a hidden hand, or no seat."""
    count = cache(lambda *hand_and_table: len(loose_cards(*hand_and_table)))

    def loose(game: Game, seat: int) -> int | None:
        round = game.in_play()
        if None in round.hands[seat] or seat in game.sheet.left:
            return None
        return count(round.hands[seat], round.melds, round.house)

    seats = range(positions[0].game.sheet.seats)
    return [tuple(loose(position.game, seat) for seat in seats) for position in positions]


def _moments(positions: Sequence[Position]) -> Iterator[Moment]:
    end = positions[-1].game
    last = {position.turn.seat: position for position in positions if position.turn}
    for number, position in enumerate(positions[1:]):
        turn, before = position.turn, position.before
        assert turn is not None and before is not None
        choices = (before, before.draw(turn.seat, turn.card)) if turn.drew else (before,)
        is_last = position is last[turn.seat] and end.in_play().phase == "over"
        yield Moment(number, turn.seat, turn.play, choices, position.game, end, is_last)


def _mark_for(moment: Moment, choices: list[tuple[Game, Choice]]) -> Mark | None:
    """The costliest choice that has a reason."""
    for game, choice in sorted(choices, key=lambda each: -each[1].loss):
        reason = reason_for(choice) if choice.loss else None
        if reason is None or not (grade_of(choice.loss) or reason.kind in _ALWAYS_MARKED):
            continue
        better, cost = choice.best.move, 0
        if reason.kind in ("missed_finish", "missed_opening") and isinstance(better, Play):
            cost = moment.saving(game, better)
        elif reason.kind == "risky_discard" and moment.has_fed_winner:
            reason, cost = Reason("fed_winner"), moment.penalty
        is_after_draw = game is not moment.choices[0]
        return Mark(moment.number, moment.seat, reason, better, is_after_draw, choice.loss, cost)
    return None


def _mark_from_the_end(moment: Moment) -> Mark | None:
    """For a turn that lost little by the estimate, and much as things turned out."""
    where, has_drawn = (moment.number, moment.seat), len(moment.choices) > 1
    if moment.has_fed_winner and (safer := moment.safer_play()):
        better, is_plain = safer
        return Mark(
            *where, Reason("fed_winner"), better, has_drawn, 0, moment.penalty, not is_plain
        )
    if opening := moment.last_opening():
        game, better = opening
        is_after_draw, cost = game is not moment.choices[0], moment.saving(game, better)
        return Mark(*where, Reason("missed_opening"), better, is_after_draw, 0, cost, True)
    return None


def _is_same_chance(before: Reason, now: Reason) -> bool:
    is_left = now.kind in _CHANCES and now.because in ("", "table")
    return is_left and (before.kind, before.because, before.cards) == (
        now.kind,
        now.because,
        now.cards,
    )
