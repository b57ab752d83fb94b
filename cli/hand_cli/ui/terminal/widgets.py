"""The few widgets that every page is made of."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.containers import VerticalScroll
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from hand_cli.ui.terminal.ink import PLAIN, SOFT, said


class Canvas(Widget):
    """Shows the lines that `draw` makes for its width. It does no work until told to redraw."""

    def __init__(self, draw: Callable[[int], Sequence[Text]], id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._draw = draw
        self._width = 0
        self._lines: Sequence[Text] = ()

    def redraw(self) -> None:
        if self._width and (lines := self._draw(self._width)) != self._lines:
            taller_or_shorter, self._lines = len(lines) != len(self._lines), lines
            self.refresh(layout=taller_or_shorter)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines_at(width))

    def render_line(self, y: int) -> Strip:
        lines = self._lines_at(self.size.width)
        # A text's own style is not rendered unless it is part of another.
        segments = Text.assemble(lines[y]).render(self.app.console) if y < len(lines) else ()
        return Strip(segments).adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def _lines_at(self, width: int) -> Sequence[Text]:
        if width != self._width:
            self._width, self._lines = width, self._draw(width)
        return self._lines


class Pane(VerticalScroll, can_focus=False):
    """A canvas that scrolls when it is too tall, and may draw differently with more room."""

    def __init__(self, draw: Callable[[int], Sequence[Text]], id: str | None = None) -> None:
        self._canvas = Canvas(draw)
        super().__init__(self._canvas, id=id)

    def on_resize(self) -> None:
        self._canvas.redraw()


class Field(Input):
    def __init__(self, value: str = "", chars_max: int = 0) -> None:
        super().__init__(value, max_length=chars_max, compact=True)
        self.cursor_blink = False  # An idle table does no work.

    async def caught_up(self) -> None:
        """Wait until the letters typed so far are in the value."""
        done = asyncio.Event()
        if self.call_later(done.set):
            await done.wait()


@dataclass(frozen=True)
class MenuRow:
    label: str | Text
    run: Callable[[], object] | None = None  # None is a heading or a remark.
    id: str = ""  # Keeps the highlight on an entry whose label or place changes.

    @property
    def identity(self) -> str | Text:
        return self.id or self.label


class Menu(OptionList, can_focus=False):
    """The page passes keys on to it, so that keys typed ahead are taken in order."""

    def __init__(self, entries: Callable[[], Sequence[MenuRow]]) -> None:
        super().__init__(compact=True)
        self._make_entries = entries
        self._entries: Sequence[MenuRow] = ()
        self._marked: int | None = None

    @property
    def current(self) -> MenuRow:
        return MenuRow("") if self.highlighted is None else self._entries[self.highlighted]

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        was, entries = self.current, self._make_entries()
        if [entry.label for entry in entries] != [entry.label for entry in self._entries]:
            self.set_options(Option(_prompt(entry), disabled=not entry.run) for entry in entries)
            live = [place for place, entry in enumerate(entries) if entry.run]
            same = [place for place in live if entries[place].identity == was.identity]
            self._entries, self._marked = entries, None
            self.highlighted = next(iter(same or live), None)
        self._entries = entries
        # The highlight is only a colour, so a sign goes with it.
        if self._marked != self.highlighted:
            for place in {self._marked, self.highlighted}:
                if place is not None:
                    prompt = _prompt(entries[place], marked=place == self.highlighted)
                    self.replace_option_prompt_at_index(place, prompt)
            self._marked = self.highlighted

    def move_to(self, entry_id: str) -> None:
        self.redraw()
        places = (place for place, entry in enumerate(self._entries) if entry.id == entry_id)
        self.highlighted = next(places, self.highlighted)

    def choose(self) -> None:
        if self.current.run:
            self.current.run()


def _prompt(entry: MenuRow, *, marked: bool = False) -> Text:
    label = entry.label
    if isinstance(label, str):
        label = said(label, PLAIN if entry.run else SOFT)
    return Text.assemble("▸ " if marked else "  " if entry.run or entry.id else "", label)
