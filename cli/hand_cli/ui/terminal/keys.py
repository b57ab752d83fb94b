"""Keys: what a page does with one, and how it tells the player."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events

from hand_cli.present.words import Words, phrases
from hand_cli.ui.terminal.ink import GOLD, SOFT, cell, pointable, wrapped
from hand_p2p.rules.typed import plain

_SIGNS = {"left": "←", "right": "→", "up": "↑", "down": "↓", "escape": "Esc"}
_SIGNS |= {"pageup": "PgUp", "pagedown": "PgDn"}
# The same keys on an Arabic keyboard, so that chatting in Arabic does not lock the table.
_BY_PLACE = str.maketrans("ضصثقفغعهخحجدشسيبلاتنمئءؤرىةوز؟", "qwertyuiop[]asdfghjklzxcvnm,.?")


@dataclass(frozen=True)
class Key:
    names: str  # Spaced apart: a character, or Textual's name for a key. The first is shown.
    run: Callable[[], object]
    label: str = ""  # In the words after "terminal_key_". A key with none is never listed.
    useful: bool = True  # Whether to offer it now. It works anyway, so that it can say why not.
    sign: str = ""

    @property
    def shown(self) -> str:
        name = self.names.split()[0]
        return self.sign or _SIGNS.get(name) or (name if len(name) == 1 else name.capitalize())

    def matches(self, event: events.Key) -> bool:
        typed = plain(event.character or "").lower().translate(_BY_PLACE)
        return bool({event.key, typed}.intersection(self.names.split()))


def key_bar(keys: Sequence[Key], width: int, words: Words) -> list[Text]:
    lines = [Text()]
    for place, key in enumerate(keys):
        if key.label and key.useful:
            label = words.say(f"terminal_key_{key.label}")
            offer = pointable(Text.assemble((key.shown, GOLD), " ", (label, SOFT)), ("key", place))
            if lines[-1].cell_len + offer.cell_len > width:
                lines.append(Text())
            lines[-1] += offer + Text("  ")
    return lines


def key_help(keys: Sequence[Key], width: int, words: Words) -> list[Text]:
    lines = []
    for key in keys:
        if key.label:
            label = f"terminal_key_{key.label}"
            about = words.say(f"{label}_about" if f"{label}_about" in phrases() else label)
            for row, line in enumerate(wrapped(about, width - 8)):
                lines.append(cell(Text("" if row else key.shown, GOLD), 8) + line)
    return lines
