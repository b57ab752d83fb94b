"""The lobby of bare `hand-p2p`: tables nearby, hosting, bots, and saved games."""

import trio

from hand_cli.nearby.searching import search
from hand_cli.present.coach.lesson import Lesson
from hand_cli.present.home import NearbyTable, Sighting
from hand_cli.present.navigator import Navigator
from hand_cli.present.places import HomePlace, ReplayPlace, TablePlace
from hand_cli.present.rules_text import differences
from hand_cli.present.setup_rows import Purpose
from hand_cli.saved.finding import find_game, find_unfinished
from hand_cli.ui.list_lines import games_lines, leagues_lines
from hand_cli.ui.plain.console import Command, Console
from hand_cli.ui.plain.table import sit
from hand_cli.ui.plain.viewer import view_game
from hand_cli.ui.plain.vocabulary import read_choice, read_number
from hand_p2p.bots.levels import LEVELS
from hand_p2p.home import game_id
from hand_p2p.league.leagues import EVERYTHING
from hand_p2p.peer.addresses import Address, parse_address
from hand_p2p.peer.typed import player_name
from hand_p2p.rules.house import VARIANTS, make_rules
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import parse_code, plain
from hand_p2p.tasks import background


async def lobby(console: Console) -> None:
    """Opens whichever place the navigator is at."""
    launch, navigator = console.launch, Navigator(HomePlace(), lambda: None)
    _show_menu(console)
    if not launch.options.network.mdns:
        console.say("nearby_off")
    while (place := navigator.place) is not None:
        if isinstance(place, HomePlace):
            await HomeMenu(console, navigator).choose()
            continue
        try:
            if isinstance(place, TablePlace):
                await sit(console, place.start)
            elif isinstance(place, ReplayPlace):
                await view_game(console, place.source)
        except Refusal as refusal:
            console.refuse(refusal)
        if launch.paused:
            console.say("plain_paused", id=game_id(launch.paused))
            launch.paused = None
        console.say("plain_lobby_again")
        navigator.come_home()


def _show_menu(console: Console) -> None:
    console.say("plain_you_are", name=console.launch.settings.name)
    console.say("plain_help_lobby")
    console.say("plain_help_preferences")


class HomeMenu:
    def __init__(self, console: Console, navigator: Navigator) -> None:
        self._console, self._navigator = console, navigator
        self._library = console.launch.library
        self._numbers: dict[object, int] = {}  # A table keeps its number while others come and go.
        self._tables: dict[int, NearbyTable] = {}
        self._remark = ""
        self._commands: dict[str, Command] = {
            "solo": self._solo,
            "host": self._host,
            "join": self._join,
            "watch": self._watch,
            "resume": self._resume,
            "games": self._games,
            "replay": self._replay,
            "learn": self._learn,
            "rules": self._rules,
            "name": self._name,
            "help": self._help,
            "quit": self._quit,
        }

    async def choose(self) -> None:
        """Until the navigator moves. The search ends first, since a node has its own."""
        network = self._console.launch.options.network
        async with background() as nursery:
            if network.mdns:
                self._console.say("nearby_searching")
                nursery.start_soon(search, network.interface, self._found)
            await self._listen()

    async def _listen(self) -> None:
        while isinstance(self._navigator.place, HomePlace):
            self._console.prompt()
            if (line := await self._console.read()) is None:
                self._navigator.quit()
                return
            try:
                if plain(line).isdecimal() or ":" in line.partition(" ")[0]:
                    await self._join(line)
                else:
                    await self._console.obey(line or "help", self._commands)
            except Refusal as refusal:
                self._console.refuse(refusal)

    def _found(self, sighting: Sighting) -> None:
        remark, console = sighting.remark, self._console
        is_small_talk = not sighting.trouble and (self._numbers or console.asking)
        if remark and str(remark) != self._remark and not is_small_talk:
            console.refuse(remark)
        self._remark = str(remark)
        self._list(sighting.tables)
        console.prompt()

    def _list(self, tables: tuple[NearbyTable, ...]) -> None:
        before, words = self._tables, self._console.words
        self._tables = {
            self._numbers.setdefault(table.id, len(self._numbers) + 1): table for table in tables
        }
        for number, table in before.items():
            if number not in self._tables:
                self._console.say("plain_table_gone", names=table.names)
        for number, table in self._tables.items():
            if number not in before or before[number].told(words) != table.told(words):
                self._show_table(number)

    def _show_table(self, number: int) -> None:
        table = self._tables[number]
        key = "plain_table_started" if table.advert.started else "plain_table_nearby"
        self._console.say(key, number=number, table=table.told(self._console.words))

    async def _solo(self, _: str) -> None:
        await self._set_up("solo")

    async def _host(self, _: str) -> None:
        await self._set_up("host")

    async def _set_up(self, purpose: Purpose) -> None:
        console = self._console
        form = await trio.to_thread.run_sync(console.launch.setup_form, purpose)
        form.change("variant", await self._pick("variant", VARIANTS, form.setup.rules.variant))
        if len(form.seat_counts) > 1:
            question = console.words.say("plain_ask_seats", usual=form.setup.seats)
            await console.ask(question, lambda line: form.change("seats", line or form.setup.seats))
        if purpose == "solo":
            form.change("level", await self._pick("level", LEVELS, form.setup.level))
        if unusual := differences(form.setup, console.words):
            console.say("plain_last_setup", differences=unusual)
        await trio.to_thread.run_sync(console.launch.remember_setup, form)
        self._navigator.submit(form)

    async def _pick(self, kind: str, choices: tuple[str, ...], usual: str) -> str:
        words = self._console.words
        listed = [f"{number} {words.say(f'{kind}_{key}')}" for number, key in enumerate(choices, 1)]
        question = words.say(
            f"plain_ask_{kind}", choices=listed, usual=words.say(f"{kind}_{usual}")
        )
        return await self._console.ask(
            question, lambda line: read_choice(line or usual, choices, kind)
        )

    async def _join(self, rest: str) -> None:
        code, addresses, has_started = await self._invitation(rest)
        self._navigator.join("take_seat" if has_started else "join", code, addresses)

    async def _watch(self, rest: str) -> None:
        code, addresses, _ = await self._invitation(rest)
        self._navigator.join("watch", code, addresses)

    async def _invitation(self, rest: str) -> tuple[str, tuple[Address, ...], bool]:
        """The code, the addresses, and whether the table is known to have started."""
        console, code = self._console, None
        if len(plain(rest)) > 2 and ":" not in rest and "." not in rest:
            code, rest = parse_code(rest), ""
        if not rest and len(self._tables) == 1:
            rest = str(*self._tables)
        question = console.words.say("plain_ask_table" if self._tables else "plain_ask_address")
        addresses, started = self._place(rest) if rest else await console.ask(question, self._place)
        code = code or await console.ask(console.words.say("ask_code"), parse_code)
        return code, addresses, started

    def _place(self, text: str) -> tuple[tuple[Address, ...], bool]:
        if not plain(text).isdecimal():
            return (parse_address(text),), False
        table = self._tables.get(read_number(text))
        if table is None:
            raise Refusal("plain_no_such_table")
        return table.addresses, table.advert.started

    async def _resume(self, rest: str) -> None:
        file = await trio.to_thread.run_sync(find_unfinished, self._library, rest or None)
        self._navigator.resume(file)

    async def _games(self, _: str) -> None:
        words, signs = self._console.words, self._console.launch.settings.score_signs

        def lines() -> list[str]:
            snapshot = self._library.refresh()
            counted = snapshot.leagues.counted_in(EVERYTHING)
            return [
                *map(words.error, snapshot.troubles),
                *games_lines(snapshot.entries, words),
                *leagues_lines(snapshot, counted, signs, words),
            ]

        self._console.show(*await trio.to_thread.run_sync(lines))

    async def _replay(self, rest: str) -> None:
        game = await trio.to_thread.run_sync(find_game, self._library, rest or "last")
        self._navigator.go(ReplayPlace(game))

    async def _learn(self, _: str) -> None:
        self._navigator.go(TablePlace(Lesson(self._console.launch.settings.name)))

    async def _rules(self, rest: str) -> None:
        self._console.show_rules(make_rules(read_choice(rest or "classic", VARIANTS, "variant")))

    async def _name(self, rest: str) -> None:
        name = player_name(rest)
        self._console.launch.remember(name=name)
        self._console.say("plain_you_are", name=name)

    async def _help(self, _: str) -> None:
        _show_menu(self._console)
        for number in self._tables:
            self._show_table(number)

    async def _quit(self, _: str) -> None:
        self._navigator.quit()
