"""A player who treats the round as a race, and makes the choice with the best price."""

from hand_p2p.bots import normal
from hand_p2p.bots.bonuses import go_out_or_wait
from hand_p2p.bots.experience import Experience, experience_for
from hand_p2p.bots.judge import Judge, Option, best_of
from hand_p2p.bots.turns import Line, best_line
from hand_p2p.bots.weights import WEIGHTS, Weights
from hand_p2p.rules.moves import Draw, Move
from hand_p2p.rules.view import View


def choose(view: View) -> Move:
    return decide(view, WEIGHTS, experience_for(view))[0]


def decide(
    view: View, weights: Weights, experience: Experience | None
) -> tuple[Move, Option | None]:
    """The move, and how it was priced, unless it needed no thought."""
    start = view.begin_turn()
    if start.needs_card and start.fire_top is None:
        return Draw(), None
    turn = start.take() if start.needs_card else start
    greedy = best_line(turn)
    if greedy is None:
        return Draw(), None
    if greedy.goes_out:
        return go_out_or_wait(view, turn, greedy, weights), None

    judge = Judge(view, weights, experience)
    best = best_of(judge.options(turn, greedy))
    if start.needs_card:
        if best is None or goes_round(view, best.line):
            return Draw(), None
        drawing = judge.drawing(start)
        if drawing is None or drawing.value >= best.value:
            return Draw(), drawing
    if best is None or best.discard is None:
        return normal.finish(turn, greedy), None
    return best.line.play(turn, best.discard), best


def goes_round(view: View, line: Line) -> bool:
    """Whether a take that lays nothing could be two players passing the same cards for ever."""
    taken = (past.taken for past in view.history if past.seat == view.seat)
    return not line.acts and view.fire[-1] in taken
