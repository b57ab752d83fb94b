"""The last stop before the terminal: only characters that it can show, and never a command."""

import locale
import re
import sys

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

# Textual writes text as it gets it, and a text box holds whatever was pasted into it.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SUITS = "♠♥♦♣"
_STAND_INS = dict(
    zip(
        _SUITS + "◆×▸‹›←→↑↓▲▼✓•·…–─━│╭╮╰╯└┘▒░█▁▂▃▄▅▆▇“”‘’\u2800",
        "SHDC" + "*x><><>^v^v**-~--=|++++++#.#__--==#\"\"'' ",
        strict=True,
    )
)


def terminal_encoding() -> str:
    """Python writes UTF-8 even under LC_ALL=C, so the locale says more than the stream does."""
    stream = sys.stdout.encoding or "ascii"
    return locale.getencoding() if stream == "utf-8" and sys.platform != "win32" else stream


def can_show(text: str, encoding: str) -> bool:
    try:
        text.encode(encoding)
    except (UnicodeError, LookupError):
        return False
    return True


class Glyphs(LineFilter):
    """Every stand-in is as wide as what it replaces, so the layout holds."""

    def __init__(self, encoding: str) -> None:
        super().__init__()
        self._encoding = encoding

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(self._shown(text), style) for text, style, _ in segments]

    def _shown(self, text: str) -> str:
        text = _CONTROLS.sub("", text)
        if can_show(text, self._encoding):
            return text
        return "".join(
            char if can_show(char, self._encoding) else _STAND_INS.get(char, "?" * cell_len(char))
            for char in text
        )
