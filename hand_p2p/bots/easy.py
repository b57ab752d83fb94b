"""A beginner, who knows the rules and makes the usual mistakes.

It overlooks the fire every other turn, never sees a joker swap, and every other turn throws its
highest loose card even when that breaks a pair or fits the table.
"""

from msgspec.structs import replace

from hand_p2p.bots import normal
from hand_p2p.bots.packed import pack
from hand_p2p.bots.solver import arrangement, solve
from hand_p2p.bots.turns import Line
from hand_p2p.rules.cards import POINTS
from hand_p2p.rules.moves import Draw, Move, Play, Swap
from hand_p2p.rules.view import View


def choose(view: View) -> Move:
    turn = view.begin_turn()
    careless = sum(past.seat == view.seat for past in view.history) % 2 == 1
    move = normal.choose(view)
    if turn.needs_card:
        return Draw() if careless or _swaps(move) else move
    if _swaps(move):
        # It still lays its own melds, but never looks at the table in that turn.
        melds = solve(
            turn.cards, replace(turn.house, minimum=0 if turn.opened_earlier else turn.minimum)
        )
        move = normal.finish(turn, Line(pack(melds.left), melds.melds))
    assert isinstance(move, Play)
    if careless:
        left = (*turn.after(move).cards, move.discard)
        loose = arrangement(left, turn.house, 0).left or left
        return replace(move, discard=max(loose, key=lambda card: POINTS.get(card, 0)))
    return move


def _swaps(move: Move) -> bool:
    return isinstance(move, Play) and any(isinstance(action, Swap) for action in move.actions)
