"""The commands for a table that has not started."""

from msgspec import structs
from msgspec.structs import replace

from hand_cli.ui.plain.console import Command, Console
from hand_cli.ui.plain.rules_page import house_lines
from hand_cli.ui.plain.vocabulary import is_word, read_choice, read_number, words_of
from hand_p2p.bots.levels import LEVELS
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.rules.house import (
    ROUNDS_MAX,
    SEATS_MAX,
    SEATS_MIN,
    VARIANTS,
    Rules,
    make_rules,
)
from hand_p2p.rules.intents import AddBot, Ready, Rename, SetRules, SwapSeats, Unseat
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import spelled


class Seating:
    def __init__(self, console: Console, channel: SeatChannel) -> None:
        self._console = console
        self._channel = channel
        self.commands: dict[str, Command] = {
            "ready": self._ready,
            "name": self._name,
            "bot": self._bot,
            "remove": self._remove,
            "switch": self._switch,
            "seats": self._seats,
            "variant": self._variant,
            "rounds": self._rounds,
            "house": self._house,
            "hints": self._hints,
        }

    @property
    def _rules(self) -> Rules:
        return self._channel.scene.sheet.rules

    async def _ready(self, rest: str) -> None:
        await self._channel.send(Ready(not is_word(rest, "no")))

    async def _name(self, rest: str) -> None:
        await self._channel.send(Rename(rest))
        self._console.launch.remember(name=rest)

    async def _bot(self, rest: str) -> None:
        await self._channel.send(AddBot(read_choice(rest or "normal", LEVELS, "level")))

    async def _remove(self, rest: str) -> None:
        await self._channel.send(Unseat(self._seat(rest)))

    async def _switch(self, rest: str) -> None:
        if len(seats := words_of(rest)) != 2:
            raise Refusal("plain_switch_which")
        await self._channel.send(SwapSeats(*map(self._seat, seats)))

    async def _seats(self, rest: str) -> None:
        await self._set(seats=read_number(rest, SEATS_MAX, SEATS_MIN))

    async def _variant(self, rest: str) -> None:
        old, usual = self._rules, make_rules(self._rules.variant)
        own = {
            key: value
            for key, value in structs.asdict(old.house).items()
            if value != getattr(usual.house, key)
        }
        rounds = None if old.rounds == usual.rounds else old.rounds
        await self._set(rules=make_rules(read_choice(rest, VARIANTS, "variant"), own, rounds))

    async def _rounds(self, rest: str) -> None:
        await self._set(rules=replace(self._rules, rounds=read_number(rest, ROUNDS_MAX)))

    async def _house(self, rest: str) -> None:
        old, presets = self._rules, self._console.launch.settings.presets
        key, equals, value = rest.partition("=")
        if not rest:
            self._console.show(*house_lines(old, self._console.words))
            return
        if not equals and spelled(rest) not in presets:
            raise Refusal("plain_house_how", presets=list(presets))
        changes = {key: value} if equals else presets[spelled(rest)]
        house = structs.asdict(old.house) | changes
        await self._set(rules=make_rules(old.variant, house, old.rounds))

    async def _hints(self, _: str) -> None:
        await self._set(hints=not self._channel.scene.hints)

    async def _set(self, **changes: object) -> None:
        scene = self._channel.scene
        now = SetRules(scene.sheet.rules, len(scene.players), scene.hints)
        await self._channel.send(replace(now, **changes))

    def _seat(self, text: str) -> int:
        return read_number(text, len(self._channel.scene.players)) - 1
