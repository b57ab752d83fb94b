"""The public Python API, which docs/api.md describes. Every other module is private."""

from hand_p2p.bots.dealer import play_round
from hand_p2p.bots.levels import choose_move
from hand_p2p.bots.solver import solve
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.melds import Meld, check_meld
from hand_p2p.rules.moves import Draw, LayOff, Play, Swap
from hand_p2p.rules.options import discards, lay_offs, swaps
from hand_p2p.rules.refusal import BadGame, Refusal
from hand_p2p.rules.typed import parse_cards
from hand_p2p.rules.view import View, view_of
from hand_p2p.saved import open_game

__all__ = [
    "BadGame",
    "Draw",
    "Game",
    "LayOff",
    "Meld",
    "Play",
    "Refusal",
    "Swap",
    "View",
    "check_meld",
    "choose_move",
    "discards",
    "lay_offs",
    "make_rules",
    "open_game",
    "parse_cards",
    "play_round",
    "solve",
    "swaps",
    "view_of",
]
