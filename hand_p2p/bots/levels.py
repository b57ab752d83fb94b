"""The bots by name. A move is a pure function of the seat's view."""

from hand_p2p.bots import normal
from hand_p2p.rules.moves import Move
from hand_p2p.rules.view import View

LEVELS = ("easy", "normal", "hard")


def choose_move(view: View, level: str) -> Move:
    """The answer to the view's question, which is "draw" or "play"."""
    return normal.choose(view)
