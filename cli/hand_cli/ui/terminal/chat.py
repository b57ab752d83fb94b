"""What has happened and been said at the table, and saying something."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from hand_cli.present.seat.narration import StoryLine
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.dialogs import Leaf
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.pages import Page
from hand_cli.ui.terminal.stay import Stay
from hand_cli.ui.terminal.widgets import Canvas, Field, Pane
from hand_p2p.peer.typed import CHAT_CHARS_MAX
from hand_p2p.rules.intents import Say

_STYLES = {"chat": ink.CHAT, "alert": ink.ALERT, "link": ink.ALERT, "move": ink.PLAIN}


def draw_log(lines: Sequence[StoryLine], width: int, height: int | None = None) -> list[Text]:
    """The latest lines that fit, oldest first."""
    rows: list[Text] = []
    for line in reversed(lines):
        if height is not None and len(rows) >= height:
            break
        rows[:0] = ink.wrapped(line.text, width, _STYLES.get(line.kind, ink.GOLD), indent=2)
    return rows if height is None else rows[max(len(rows) - height, 0) :]


class Log(Canvas):
    def __init__(self, stay: Stay, title: str) -> None:
        def draw(width: int) -> list[Text]:
            return [ink.rule(width, title), *draw_log(stay.lines, width, self.size.height - 1)]

        super().__init__(draw, id="log")

    def on_resize(self) -> None:
        self.redraw()


class ChatPage(Leaf):
    def __init__(self, stay: Stay) -> None:
        super().__init__()
        self._stay = stay
        self._field = Field(chars_max=CHAT_CHARS_MAX)

    def compose(self) -> ComposeResult:
        yield Canvas(lambda width: [ink.rule(width, self.say("terminal_log"))])
        yield Pane(lambda width: draw_log(self._stay.lines, width))
        yield Canvas(lambda width: [ink.rule(width, self.say("terminal_say"))])
        yield self._field
        yield Canvas(self.draw_keys, id="keys")

    def on_mount(self) -> None:
        self.query_one(Pane).anchor()
        self.set_focus(self._field)

    def keys(self) -> list[Key]:
        back = Key("escape", partial(self.shell.close, self), "back")
        return [Key("enter", self._send, "send"), *self.scroll_keys(), back]

    def _send(self) -> None:
        if self._field.value.strip():
            self._stay.send(Say(self._field.value))
        self.shell.close(self)


def chat_key(page: Page, stay: Stay) -> Key:
    return Key("c", lambda: page.shell.open(ChatPage(stay)), "chat")
