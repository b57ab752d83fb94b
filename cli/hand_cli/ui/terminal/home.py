"""The first page: start a game, join a table nearby, or go back to a saved one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import trio
from rich.text import Text
from textual.app import ComposeResult

from hand_cli.nearby.searching import search
from hand_cli.present.coach.lesson import Lesson
from hand_cli.present.home import HomeModel, NearbyTable, Sighting, roles_at, way_in
from hand_cli.present.listing import game_row
from hand_cli.present.setup_rows import Purpose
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
from hand_cli.ui.terminal.league import LeagueReader
from hand_cli.ui.terminal.node_thread import NodeThread
from hand_cli.ui.terminal.options import OptionsPage
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.widgets import Canvas, Menu, MenuRow
from hand_p2p.library.background import FIRST_READS
from hand_p2p.library.snapshot import GameEntry, Snapshot
from hand_p2p.peer.addresses import Address, parse_address
from hand_p2p.peer.options import Entrance, Resume
from hand_p2p.rules.house import Rules
from hand_p2p.rules.typed import parse_code

_FAN = ("AS", "KH", "QC", "JD", "JK")


class HomePage(Leaf):
    def __init__(
        self,
        node: NodeThread,
        sit: Callable[[Entrance | Lesson], object],
        replay: Callable[[Path], object],
        replayed: Path | None,
    ) -> None:
        """`replayed` is the game that the player comes back from. The list opens on it."""
        super().__init__()
        self._replayed = replayed
        self._node, self._sit, self._replay = node, sit, replay
        self._model = HomeModel()
        self._snapshot: Snapshot | None = None
        self._address = ""
        self._stop_searching: Callable[[], None] = lambda: None

    def compose(self) -> ComposeResult:
        yield Canvas(self._draw_head)
        yield Menu(self._entries)
        yield Canvas(self.draw_refused)
        yield Canvas(self.draw_keys, id="keys")

    def on_mount(self) -> None:
        shell, self._library = self.shell, self.shell.launch.library
        self._stop_listing = self._node.start(partial(self._follow_library, shell))
        if (network := shell.launch.options.network).mdns:

            def found(sighting: Sighting) -> None:
                shell.soon(partial(self._found, sighting))

            self._stop_searching = self._node.start(partial(search, network.interface, found))

    def on_unmount(self) -> None:
        self._stop_searching()
        self._stop_listing()

    def keys(self) -> list[Key]:
        shell = self.shell
        return [
            *self.menu_keys(),
            Key("n", lambda: shell.open(name_prompt(shell)), "name"),
            Key("r", lambda: shell.open(rules_reader(Rules(), shell)), "rules"),
            Key("l", self._switch_language, "language"),
            Key("q", shell.exit, "quit"),
        ]

    def _found(self, sighting: Sighting) -> None:
        self._model.sighting = sighting

    async def _follow_library(self, shell: Shell) -> None:
        library = self._library

        def listed(_: Snapshot) -> None:
            shell.soon(self._listed)

        listed(await trio.to_thread.run_sync(library.refresh, FIRST_READS))
        with shell.launch.background.following(listed, checks=True):
            await trio.sleep_forever()

    def _listed(self) -> None:
        self._snapshot = self._library.snapshot
        if self._replayed:
            for menu in self.query(Menu):  # There is none if the player has already moved on.
                menu.move_to(str(self._replayed))
            self._replayed = None

    def _draw_head(self, width: int) -> list[Text]:
        name = ink.name_text(self.shell.launch.settings.name, 34, ink.BOLD)
        words = [
            Text.assemble(" ", ink.said(self.say("terminal_title"), ink.GOLD)),
            Text.assemble(" ", ink.said(self.say("terminal_playing_as"), ink.SOFT), " ", name),
        ]
        return [Text(), *ink.beside([*(tile(card, 4, 2) for card in _FAN), words], 1), Text()]

    def _entries(self) -> list[MenuRow]:
        def heading(key: str) -> list[MenuRow]:
            return [MenuRow(""), MenuRow(ink.said(self.say(key), ink.GOLD))]

        games = self._snapshot.entries if self._snapshot else ()
        unshown = max(len(games) - self._model.shown, 0)
        latest = [game for game in games if game.resumes and not (game.has_left or game.is_pad)][:1]
        saved = [
            MenuRow(self._told(game), partial(self._open, game), str(game.path))
            for game in games[: self._model.shown]
        ]
        if not saved:
            saved = [
                MenuRow(self.say("games_reading" if self._snapshot is None else "label_none_saved"))
            ]
        troubles = self._snapshot.troubles if self._snapshot else ()
        label = self.say("label_more_games", count=unshown)
        more = MenuRow(label, self._model.show_more, "more")

        def league() -> None:
            self.shell.open(LeagueReader(self._library))

        return [
            MenuRow(self.say("label_solo"), partial(self._set_up, "solo"), "solo"),
            MenuRow(self.say("label_host"), partial(self._set_up, "host"), "host"),
            MenuRow(self.say("label_join_by_address"), self._ask_address, "address"),
            *(
                MenuRow(
                    self.say("terminal_resume_latest", players=game_row(game, self.words).players),
                    partial(self._sit, Resume(game.resumes[0])),
                    "resume",
                )
                for game in latest
            ),
            *([MenuRow(self.say("league_title"), league, "league")] if games else []),
            MenuRow(self.say("label_lesson"), self._learn, "lesson"),
            *heading("label_nearby"),
            *self._nearby(),
            *heading("label_saved"),
            *(MenuRow(self.words.error(each)) for each in troubles),
            *saved,
            *([more] if unshown else []),
        ]

    def _nearby(self) -> list[MenuRow]:
        sighting = self._model.sighting
        entries = [
            MenuRow(
                table.told(self.words), partial(self._ask_code, table.addresses, table), table.id
            )
            for table in sighting.tables
        ]
        if sighting.remark:
            return [*entries, MenuRow(self.words.error(sighting.remark))]
        searching = self.shell.launch.options.network.mdns
        return entries or [MenuRow(self.say("nearby_searching" if searching else "nearby_off"))]

    def _told(self, game: GameEntry) -> Text:
        row = game_row(game, self.words)
        details = ink.said(" · ".join(filter(None, (row.variant, row.result))), ink.SOFT)
        players = ink.name_text(row.players, 60)
        return Text.assemble((f"{row.date}  ", ink.SOFT), players, "\n", " " * 18, details)

    def _open(self, game: GameEntry) -> None:
        replay = partial(self._replay, game.path)
        if not game.resumes:
            replay()
            return
        answers: list[Answer] = [
            (self.say("label_resume"), partial(self._sit, Resume(game.resumes[0]))),
            (self.say("label_replay"), replay),
        ]
        self.shell.open(ChoiceDialog(game_row(game, self.words).players, answers))

    def _learn(self) -> None:
        self._sit(Lesson(self.shell.launch.settings.name))

    def _set_up(self, purpose: Purpose) -> None:
        form = self.shell.launch.setup_form(purpose, self.shell.launch.library.snapshot)
        self.shell.open(OptionsPage(form, lambda: self._sit(form.entrance())))

    def _ask_address(self) -> None:
        def accept(text: str) -> None:
            self._address = text
            self._ask_code((parse_address(text),), None)

        self.shell.open(Prompt(self.say("terminal_ask_address"), accept, self._address))

    def _ask_code(self, addresses: tuple[Address, ...], table: NearbyTable | None) -> None:
        def accept(text: str) -> None:
            code = parse_code(text)
            answers = [
                (self.say(f"label_{role}"), partial(self._sit, way_in(role, code, addresses)))
                for role in roles_at(table)
            ]
            self.shell.open(ChoiceDialog(self.say("terminal_code", code=code), answers))

        self.shell.open(Prompt(self.say("label_code_ask"), accept))

    def _switch_language(self) -> None:
        launch = self.shell.launch
        launch.remember(language="en" if launch.settings.language == "ar" else "ar")
