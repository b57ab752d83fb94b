"""Pages that ask one thing, or show one text, and then go away."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical

from hand_cli.present.rules_text import explain, rules_summary
from hand_cli.ui.terminal.ink import BOLD, GOLD, rule, said, wrapped
from hand_cli.ui.terminal.keys import Key, key_help
from hand_cli.ui.terminal.pages import Page
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.widgets import Canvas, Field, Menu, MenuRow, Pane
from hand_p2p.peer.typed import NAME_CHARS_MAX, player_name
from hand_p2p.rules.house import Rules

Answer = tuple[str, Callable[[], object]]


class Dialog(Page):
    """A box over the page below. It closes by itself once its question no longer `stands`."""

    def __init__(self, text: str, stands: Callable[[], bool] = lambda: True) -> None:
        super().__init__()
        self._text = text
        self._stands = stands

    def compose(self) -> ComposeResult:
        with Vertical(id="box"):
            yield Canvas(lambda width: wrapped(self._text, width, BOLD))
            yield from self.compose_body()
            yield Canvas(self.draw_refused)
            yield Canvas(self.draw_keys, id="keys")

    def compose_body(self) -> ComposeResult:
        return ()

    def keys(self) -> list[Key]:
        return [Key("escape", partial(self.shell.close, self), "back")]

    def follow(self) -> None:
        if not self._stands():
            self.shell.close(self)


class ChoiceDialog(Dialog):
    def __init__(
        self, text: str, answers: Sequence[Answer], stands: Callable[[], bool] = lambda: True
    ) -> None:
        super().__init__(text, stands)
        self._entries = [
            MenuRow(said(f"{number}  {label}"), partial(self._answer, run))
            for number, (label, run) in enumerate(answers, 1)
        ]

    def compose_body(self) -> ComposeResult:
        yield Menu(lambda: self._entries)

    def keys(self) -> list[Key]:
        numbered = enumerate(self._entries[:9], 1)
        digits = [Key(str(number), entry.run) for number, entry in numbered if entry.run]
        return [*self.menu_keys(), *digits, *super().keys()]

    def _answer(self, run: Callable[[], object]) -> None:
        self.shell.close(self)
        run()


class Prompt(Dialog):
    """If `accept` refuses the text, it stays to be corrected."""

    def __init__(
        self, text: str, accept: Callable[[str], object], value: str = "", chars_max: int = 0
    ) -> None:
        super().__init__(text)
        self._accept = accept
        self._field = Field(value, chars_max)

    def compose_body(self) -> ComposeResult:
        yield self._field

    def on_mount(self) -> None:
        self.set_focus(self._field)

    def keys(self) -> list[Key]:
        return [Key("enter", self._submit, "accept"), *super().keys()]

    def _submit(self) -> None:
        self._accept(self._field.value)
        self._stands = lambda: False  # `accept` may have opened the next page over this one.


class Busy(Dialog):
    """Says what is being waited for."""

    def __init__(self, text: str, give_up: Callable[[], object]) -> None:
        super().__init__(text)
        self._give_up = give_up

    def keys(self) -> list[Key]:
        return [Key("escape q", self._give_up, "back")]


class Leaf(Page):
    """A whole page of text or of choices."""

    def scroll_keys(self) -> list[Key]:
        pane = self.query_one(Pane)
        return [
            Key("up", pane.scroll_up, "scroll", sign="↑↓"),
            Key("down", pane.scroll_down),
            Key("pageup", pane.scroll_page_up),
            Key("pagedown", pane.scroll_page_down),
        ]


class Reader(Leaf):
    def __init__(self, title: str, draw: Callable[[int], Sequence[Text]]) -> None:
        super().__init__()
        self._heading = title
        self._draw = draw

    def compose(self) -> ComposeResult:
        yield Canvas(lambda width: [rule(width, self._heading)])
        yield Pane(self._draw)
        yield Canvas(self.draw_keys, id="keys")

    def keys(self) -> list[Key]:
        back = Key("escape enter q ?", partial(self.shell.close, self), "back")
        return [*self.scroll_keys(), back]


def help_key(page: Page, mouse: str = "") -> Key:
    def draw(width: int) -> list[Text]:
        more = [Text(), *wrapped(page.say(mouse), width)] if mouse else []
        return key_help(page.keys(), width, page.words) + more

    return Key("? f1", lambda: page.shell.open(Reader(page.say("terminal_keys"), draw)), "help")


def name_prompt(shell: Shell, renamed: Callable[[str], object] = lambda name: None) -> Prompt:
    def accept(text: str) -> None:
        name = player_name(text)
        shell.launch.remember(name=name)
        renamed(name)

    name = shell.launch.settings.name[:NAME_CHARS_MAX]
    return Prompt(shell.words.say("label_your_name"), accept, name, 2 * NAME_CHARS_MAX)


def rules_reader(rules: Rules, shell: Shell) -> Reader:
    words, signs = shell.words, shell.launch.settings.score_signs

    def draw(width: int) -> list[Text]:
        lines = [line for rule in rules_summary(rules, words) for line in wrapped(rule, width)]
        for section in explain(rules, signs, words):
            lines += [Text(), said(section.title, GOLD)]
            for paragraph in section.paragraphs:
                lines += wrapped(f"• {paragraph}", width, indent=2)
        return lines

    return Reader(words.say("terminal_rules"), draw)
