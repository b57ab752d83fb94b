"""A page draws itself from the present state, and lists its own keys."""

from typing import cast

from rich.text import Text
from textual import events

from hand_cli.present.words import Words
from hand_cli.ui.terminal.ink import ALERT, Spot, wrapped
from hand_cli.ui.terminal.keys import Key, key_bar
from hand_cli.ui.terminal.shell import Shell, Stacked
from hand_cli.ui.terminal.widgets import Menu


class Page(Stacked):
    _pressed: Spot | None = None

    @property
    def shell(self) -> Shell:
        return cast(Shell, self.app)

    @property
    def words(self) -> Words:
        return self.shell.words

    def say(self, key: str, /, **facts: object) -> str:
        return self.words.say(key, **facts)

    def pointed(self, pressed: Spot, released: Spot) -> None:
        """A click if the two are the same, and otherwise a drag."""

    def draw_keys(self, width: int) -> list[Text]:
        return key_bar(self.keys(), width, self.words)

    def draw_refused(self, width: int) -> list[Text]:
        return wrapped(self.refused, width, ALERT) if self.refused else []

    def menu_keys(self, label: str = "choose") -> list[Key]:
        menu = self.query_one(Menu)
        return [
            Key("up", menu.action_cursor_up, "move", sign="↑↓"),
            Key("down tab", menu.action_cursor_down),
            Key("enter", menu.choose, label),
        ]

    def on_screen_resume(self) -> None:
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def on_option_list_option_selected(self) -> None:
        self.shell.attempt(self.query_one(Menu).choose)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._pressed = event.style.meta.get("spot")

    def on_mouse_up(self, event: events.MouseUp) -> None:
        pressed, released, self._pressed = self._pressed, event.style.meta.get("spot"), None
        if pressed and released and self.shell.top is self:
            if pressed[0] != "key":
                self.shell.attempt(lambda: self.pointed(pressed, released))
            elif pressed == released:
                self.shell.attempt(self.keys()[pressed[1]].run)
