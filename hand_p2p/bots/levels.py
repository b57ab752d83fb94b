"""The bots by name. A move is a pure function of the seat's view."""

from hand_p2p.bots import easy, hard, normal
from hand_p2p.bots.dealer import Bot
from hand_p2p.rules.moves import Move
from hand_p2p.rules.view import View

BOTS: dict[str, Bot] = {"easy": easy.choose, "normal": normal.choose, "hard": hard.choose}
LEVELS = tuple(BOTS)


def choose_move(view: View, level: str) -> Move:
    """The answer to the view's question, which is "draw" or "play"."""
    return BOTS[level](view)
