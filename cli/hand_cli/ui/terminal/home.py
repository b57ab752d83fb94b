"""The first page: start a game, join a table nearby, or go back to a saved one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult

from hand_cli.library import Listed, list_games
from hand_cli.present.listing import game_row
from hand_cli.present.nearby import EXPLAIN_AFTER_SECONDS, NearbyTable, tables_among
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.cards import tile
from hand_cli.ui.terminal.dialogs import (
    Answer,
    ChoiceDialog,
    Leaf,
    Prompt,
    name_prompt,
    rules_reader,
)
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.node_thread import NodeThread
from hand_cli.ui.terminal.options import OptionsPage
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.widgets import Canvas, Menu, MenuItem
from hand_p2p.peer.addresses import Address, parse_address
from hand_p2p.peer.options import Entrance, Host, Join, Resume, Setup, Solo, Watch
from hand_p2p.rules.house import Rules
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import parse_code

GAMES_LISTED_MAX = 50
_FAN = ("AS", "KH", "QC", "JD", "JK")


class HomePage(Leaf):
    def __init__(
        self, node: NodeThread, sit: Callable[[Entrance], object], replay: Callable[[Path], object]
    ) -> None:
        super().__init__()
        self._node, self._sit, self._replay = node, sit, replay
        self._tables: Sequence[NearbyTable] = ()
        self._trouble: Refusal | None = None
        self._searched_long = False
        self._games: Sequence[Listed] | None = None
        self._address = ""
        self._stop_searching: Callable[[], None] = lambda: None

    def compose(self) -> ComposeResult:
        yield Canvas(self._draw_head)
        yield Menu(self._entries)
        yield Canvas(self.draw_refused)
        yield Canvas(self.draw_keys, id="keys")

    def on_mount(self) -> None:
        shell = self.shell
        shell.in_background(partial(list_games, shell.launch.options.home), self._listed)
        if (network := shell.launch.options.network).mdns:
            self._stop_searching = self._node.start(partial(self._search, shell, network.interface))
            self.set_timer(EXPLAIN_AFTER_SECONDS, partial(shell.soon, self._explain))

    def on_unmount(self) -> None:
        self._stop_searching()

    def keys(self) -> list[Key]:
        shell = self.shell
        return [
            *self.menu_keys(),
            Key("n", lambda: shell.open(name_prompt(shell)), "name"),
            Key("r", lambda: shell.open(rules_reader(Rules(), self.words)), "rules"),
            Key("l", self._switch_language, "language"),
            Key("q", shell.exit, "quit"),
        ]

    async def _search(self, shell: Shell, interface: str | None) -> None:
        from hand_p2p.node.discovery.search import open_discovery  # zeroconf is slow to import.

        async with open_discovery(interface) as discovery:
            while True:
                shell.soon(partial(self._found, tables_among(discovery.nearby), discovery.trouble))
                await discovery.changed.wait()

    def _found(self, tables: Sequence[NearbyTable], trouble: Refusal | None) -> None:
        self._tables, self._trouble = tables, trouble

    def _explain(self) -> None:
        self._searched_long = True

    def _listed(self, games: Sequence[Listed]) -> None:
        self._games = games

    def _draw_head(self, width: int) -> list[Text]:
        name = ink.name_text(self.shell.launch.settings.name, 34, ink.BOLD)
        words = [
            Text.assemble(" ", ink.said(self.say("terminal_title"), ink.GOLD)),
            Text.assemble(" ", ink.said(self.say("terminal_playing_as"), ink.SOFT), " ", name),
        ]
        return [Text(), *ink.beside([*(tile(card, 4, 2) for card in _FAN), words], 1), Text()]

    def _entries(self) -> list[MenuItem]:
        def heading(key: str) -> list[MenuItem]:
            return [MenuItem(""), MenuItem(ink.said(self.say(key), ink.GOLD))]

        games = self._games or ()
        latest = [game for game in games if game.resumable][:1]
        saved = [
            MenuItem(self._told(game), partial(self._open, game), str(game.path))
            for game in games[:GAMES_LISTED_MAX]
        ]
        if self._games is None or not saved:
            saved = [
                MenuItem(self.say("games_reading" if self._games is None else "terminal_no_games"))
            ]
        return [
            MenuItem(self.say("label_solo"), partial(self._set_up, solo=True), "solo"),
            MenuItem(self.say("label_host"), partial(self._set_up, solo=False), "host"),
            MenuItem(self.say("label_join_by_address"), self._ask_address, "address"),
            *(
                MenuItem(
                    self.say("terminal_resume_latest", players=game_row(game, self.words).players),
                    partial(self._sit, Resume(game.path)),
                    "resume",
                )
                for game in latest
            ),
            *heading("label_nearby"),
            *self._nearby(),
            *heading("label_saved"),
            *saved,
            *[MenuItem(self.say("terminal_more_games"))] * (len(games) > GAMES_LISTED_MAX),
        ]

    def _nearby(self) -> list[MenuItem]:
        entries = [
            MenuItem(
                table.told(self.words),
                partial(self._ask_code, table.addresses, table.advert.started),
                table.advert.table or str(table.addresses),
            )
            for table in self._tables
        ]
        if self._trouble:
            return [*entries, MenuItem(self.words.error(self._trouble))]
        if not self.shell.launch.options.network.mdns:
            return [MenuItem(self.say("terminal_not_searching"))]
        searching = "nearby_none_why" if self._searched_long else "terminal_searching"
        return entries or [MenuItem(self.say(searching))]

    def _told(self, game: Listed) -> Text:
        row = game_row(game, self.words)
        details = ink.said(" · ".join(filter(None, (row.variant, row.result))), ink.SOFT)
        players = ink.name_text(row.players, 60)
        return Text.assemble((f"{row.date}  ", ink.SOFT), players, "\n", " " * 18, details)

    def _open(self, game: Listed) -> None:
        replay = partial(self._replay, game.path)
        if not game.resumable:
            replay()
            return
        answers: list[Answer] = [
            (self.say("terminal_resume"), partial(self._sit, Resume(game.path))),
            (self.say("terminal_replay"), replay),
        ]
        self.shell.open(ChoiceDialog(game_row(game, self.words).players, answers))

    def _set_up(self, *, solo: bool) -> None:
        def accept(setup: Setup) -> None:
            self._sit(Solo(replace(setup, bots=setup.seats - 1)) if solo else Host(setup))

        purpose = "terminal_start_solo" if solo else "label_host_go"
        rows = ("level",) if solo else ("bots", "level")
        self.shell.open(OptionsPage(purpose, Setup(), accept, rows))

    def _ask_address(self) -> None:
        def accept(text: str) -> None:
            self._address = text
            self._ask_code((parse_address(text),), None)

        self.shell.open(Prompt(self.say("terminal_ask_address"), accept, self._address))

    def _ask_code(self, addresses: tuple[Address, ...], started: bool | None) -> None:
        """`started` is None for a table that is known only by its address."""

        def accept(text: str) -> None:
            code = parse_code(text)
            ways: list[tuple[str, Entrance]] = [("terminal_join", Join(code, addresses))] * (
                not started
            )
            ways.append(("label_watch", Watch(code, addresses)))
            if started is not False:
                ways.append(("terminal_take_seat", Join(code, addresses, take_seat=True)))
            answers = [(self.say(key), partial(self._sit, start)) for key, start in ways]
            self.shell.open(ChoiceDialog(self.say("terminal_code", code=code), answers))

        self.shell.open(Prompt(self.say("label_code_ask"), accept))

    def _switch_language(self) -> None:
        launch = self.shell.launch
        launch.remember(language="en" if launch.settings.language == "ar" else "ar")
