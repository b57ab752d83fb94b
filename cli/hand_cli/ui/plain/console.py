"""The two ends of a plain conversation: what is printed, and what is typed."""

import sys
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

import trio

from hand_cli import output
from hand_cli.keyboard import next_line
from hand_cli.launch import Launch
from hand_cli.present.words import LANGUAGES, Words
from hand_cli.ui.plain.rules_page import rules_lines
from hand_cli.ui.plain.vocabulary import is_word, read_verb
from hand_p2p.rules.house import Rules
from hand_p2p.rules.refusal import Refusal

Command = Callable[[str], Awaitable[None]]  # Takes what was typed after its word.

_T = TypeVar("_T")


class Console:
    def __init__(self, launch: Launch, lines: trio.MemoryReceiveChannel[str]) -> None:
        self.launch = launch
        self.at_keyboard = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
        self.asking = False  # A question is open, which small talk should not interrupt.
        self._lines = lines
        self._prompting = False

    @property
    def words(self) -> Words:
        settings = self.launch.settings
        return Words(settings.language, spell_cards=settings.card_names == "spelled")

    @property
    def preferences(self) -> dict[str, Command]:
        """The commands that work everywhere."""
        return {"spell": self._spell, "language": self._language}

    def show(self, *lines: str) -> None:
        if lines:
            self.end_prompt()
        output.show_wrapped(*lines)

    def show_rules(self, rules: Rules) -> None:
        self.show(*rules_lines(rules, self.launch.settings.score_signs, self.words))

    def say(self, key: str, /, **facts: object) -> None:
        self.show(*self.words.say(key, **facts).splitlines())

    def refuse(self, refusal: Refusal) -> None:
        self.show(self.words.error(refusal))

    def prompt(self) -> None:
        if self.at_keyboard and not self._prompting:
            self._prompting = True
            print("> ", end="", flush=True)

    def end_prompt(self) -> None:
        """What the player has typed so far stays in sight, and still counts."""
        if self._prompting:
            self._prompting = False
            output.show("")

    async def read(self) -> str | None:
        """The next line, or None once there are no more."""
        try:
            line = await self._lines.receive()
        except trio.EndOfChannel:
            return None
        self._prompting = False
        return line

    async def ask(self, question: str, parse: Callable[[str], _T]) -> _T:
        """Ask until the answer can be read. Typing "back" or "quit" gives up."""
        self.show(question)
        while True:
            self.prompt()
            self.asking = True
            line = await self.read()
            self.asking = False
            if line is None or is_word(line, "back") or is_word(line, "quit"):
                raise Refusal("plain_never_mind")
            try:
                return parse(line)
            except Refusal as refusal:
                self.refuse(refusal)

    async def obey(self, line: str, commands: Mapping[str, Command]) -> None:
        verb, rest = read_verb(line, [*commands, *self.preferences])
        await {**self.preferences, **commands}[verb](rest)

    async def _spell(self, _: str) -> None:
        self.launch.remember(card_names="short" if self.words.spell_cards else "spelled")
        self.say("plain_cards_now", card="AS")

    async def _language(self, _: str) -> None:
        self.launch.remember(language=LANGUAGES[1 - LANGUAGES.index(self.words.lang)])
        self.say("plain_language_now")


async def with_console(launch: Launch, talk: Callable[..., Awaitable[None]], *args: object) -> None:
    send, receive = trio.open_memory_channel[str](0)
    console = Console(launch, receive)

    async def listen() -> None:
        with send:
            while True:
                try:
                    if (line := await next_line()) is None:
                        return
                    await send.send(line)
                except Refusal as refusal:
                    console.refuse(refusal)

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(listen)
            await talk(console, *args)
            nursery.cancel_scope.cancel()
    finally:
        console.end_prompt()
