"""The commands for a table that has not started."""

from hand_cli.present.rules_text import long_game_note
from hand_cli.present.setup import SetupModel
from hand_cli.present.setup_rows import HINTS, SetupValue
from hand_cli.ui.plain.console import Command, Console
from hand_cli.ui.plain.narrator import Narrator
from hand_cli.ui.plain.rules_page import house_lines
from hand_cli.ui.plain.vocabulary import is_word, read_choice, read_number, words_of
from hand_p2p.bots.levels import LEVELS
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.rules.house import HOUSE_RULES, VARIANTS
from hand_p2p.rules.intents import AddBot, Ready, Rename, SwapSeats, Unseat
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import choose, spelled


class Seating:
    def __init__(self, console: Console, channel: SeatChannel, narrator: Narrator) -> None:
        self._narrator = narrator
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
            "clock": self._clock,
            "save": self._save,
        }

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
        await self._set("seats", rest)

    async def _variant(self, rest: str) -> None:
        await self._set("variant", read_choice(rest, VARIANTS, "variant"))

    async def _rounds(self, rest: str) -> None:
        await self._set("rounds", rest)

    async def _house(self, rest: str) -> None:
        launch = self._console.launch
        key, equals, value = rest.partition("=")
        if not rest:
            self._console.show(*house_lines(self._narrator.picture.rules, self._console.words))
        elif equals:
            await self._set(choose(key, HOUSE_RULES, "unknown_house_rule"), value)
        elif spelled(rest) in launch.settings.presets:
            form = self._form()
            form.use_preset(spelled(rest))
            await self._submit(form)
        else:
            raise Refusal("plain_house_how", presets=list(launch.settings.presets))

    async def _hints(self, rest: str) -> None:
        other = "none" if self._narrator.picture.may_hint else "all"
        await self._set("hints", read_choice(rest or other, HINTS, "label_hints"))

    async def _clock(self, rest: str) -> None:
        await self._set("turn_seconds", 0 if is_word(rest, "no") else rest)

    async def _save(self, rest: str) -> None:
        console, launch = self._console, self._console.launch
        form = self._form()
        if form.has_preset(rest):
            question = console.words.say("preset_exists", name=rest)
            if not await console.ask(question, lambda line: is_word(line, "yes")):
                console.say("plain_never_mind")
                return
        console.show(launch.save_preset(rest, form, replacing=True))

    async def _set(self, key: str, value: SetupValue) -> None:
        form = self._form()
        form.change(key, value)
        await self._submit(form)

    async def _submit(self, form: SetupModel) -> None:
        await self._channel.send(form.intent())
        if note := long_game_note(form.setup.rules, form.setup.seats, self._console.words):
            self._console.show(note)
        self._console.launch.remember_setup(form)

    def _form(self) -> SetupModel:
        return self._console.launch.rules_form(self._channel.scene)

    def _seat(self, text: str) -> int:
        return read_number(text, len(self._narrator.picture.seats)) - 1
