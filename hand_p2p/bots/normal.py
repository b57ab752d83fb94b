"""A sound greedy player: lays all it can as soon as it can, and keeps its likeliest pairs."""

from hand_p2p.bots.packed import size, unpack
from hand_p2p.bots.pieces import partners, wanted_by
from hand_p2p.bots.solver import arrangement
from hand_p2p.bots.turns import Line, best_line, rank
from hand_p2p.rules.cards import JOKER, POINTS, Card
from hand_p2p.rules.melds import MELD_CARDS_MIN
from hand_p2p.rules.moves import Draw, Move, Play
from hand_p2p.rules.turn import Turn
from hand_p2p.rules.view import View


def choose(view: View) -> Move:
    turn = view.begin_turn()
    if turn.needs_card:
        return _take(turn) or Draw()
    line = best_line(turn)
    assert line is not None
    return finish(turn, line)


def _take(start: Turn) -> Play | None:
    """A turn with the top of the fire, if that card is a joker or puts more on the table."""
    if start.fire_top is None:
        return None
    turn = start.take()
    line = best_line(turn)
    if line is None:
        return None
    if turn.taken != JOKER and not line.goes_out:
        without = best_line(start)
        if without and rank(line)[:3] > rank(without)[:3]:
            return None
    return finish(turn, line)


def finish(turn: Turn, line: Line) -> Play:
    """The line, ended with the card least likely to be laid."""
    left = unpack(line.left)
    is_open = turn.opened_earlier or line.acts
    loose = left if is_open else arrangement(left, turn.house, turn.minimum).left
    wanted = wanted_by(turn.melds, turn.house)
    # Two cards can never become a meld, because the third would leave nothing to discard.
    pairs_count = size(line.left) > MELD_CARDS_MIN

    def worth(card: Card) -> tuple[bool, bool, float, int]:
        if card == JOKER:
            return True, True, 0, 0
        thirds = {third for other in loose for third in partners(card).get(other, ())}
        outs = len(thirds) / left.count(card) ** 2 if pairs_count else 0
        # High cards help to reach the minimum, and after that they only cost.
        points = -POINTS[card] if is_open else POINTS[card]
        return False, card not in loose, outs + 3 * (card in wanted), points

    allowed = [card for card in left if card != turn.taken] or left
    return line.play(turn, min(allowed, key=worth))
