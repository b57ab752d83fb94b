"""Cards as tiles of any size."""

from rich.style import Style
from rich.text import Text

from hand_cli.ui.terminal.ink import SIGNS, face
from hand_p2p.rules.cards import JOKER, Card

PAPER = "#f4f1e8"
PAPER_LIT = "#ffe48a"
_ON_PAPER = {"S": "#111111", "H": "#c8102e", "D": "#b85000", "C": "#0b57a4", "K": "#7b1fa2"}
_BACK = Style(color="#7d9bd1", bgcolor="#27457d")


def tile(card: Card, width: int, height: int, paper: str = PAPER) -> list[Text]:
    # Reversed, so that without colour a card is still a block.
    style = Style(color=paper, bgcolor=_ON_PAPER[card[-1]], reverse=True, bold=True)
    rank, suit = (JOKER, "*") if card == JOKER else (card[:-1], SIGNS[card[-1]])
    if height == 1:
        rows = [face(card).center(width)]
    elif height == 2:
        rows = [f" {rank}" if width > 3 else f"{rank:>2}", f" {suit}"]
    else:
        middle = [suit.center(width) if row == height // 2 else "" for row in range(1, height - 1)]
        rows = [f" {face(card)}", *middle, f"{rank} ".rjust(width)]
    return [Text(row.ljust(width), style) for row in rows]


def back(width: int, height: int) -> list[Text]:
    return [Text("▒" * width, _BACK) for _ in range(height)]
