"""A sitting at the plain table: one task tells the scenes, and one obeys what is typed."""

from collections.abc import Callable
from functools import partial

import trio

from hand_cli.practice import seated
from hand_cli.present.coach.exercise import Exercise
from hand_cli.present.coach.exercise_scene import ExerciseScene
from hand_cli.present.seat.narration import tell_turn_at_table
from hand_cli.present.seat.presence import leaving_warning
from hand_cli.present.seat.queue import queue_lines
from hand_cli.present.seats import names_of
from hand_cli.ui.plain.console import Command, Console
from hand_cli.ui.plain.moves import MoveCommands
from hand_cli.ui.plain.narrator import Narrator
from hand_cli.ui.plain.offers import Offers
from hand_cli.ui.plain.picture import invitation_lines, seats_lines
from hand_cli.ui.plain.seating import Seating
from hand_cli.ui.plain.sheet import sheet_lines
from hand_cli.ui.plain.vocabulary import is_word, read_cards, read_choice, read_number, words_of
from hand_p2p.bots.levels import LEVELS
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.options import Entrance
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.intents import Autoplay, Say, Vote
from hand_p2p.rules.refusal import Refusal
from hand_p2p.tasks import Signal

CARD_WAIT_SECONDS = 5.0
TURNS_RECALLED = 10


async def sit(console: Console, start: Entrance | Exercise) -> None:
    async with seated(console.launch, start) as channel:
        await PlainTable(console, channel).run()


class PlainTable:
    def __init__(self, console: Console, channel: SeatChannel) -> None:
        self._console = console
        self._channel = channel
        self._offers = Offers(console)
        self._sitting = trio.CancelScope()
        self._moves = MoveCommands(console, channel, self._offers, self._sitting.cancel)
        self._seating = Seating(console, channel)
        self._narrator = Narrator(console, self._moves, self._offers)
        self._told = Signal()
        self._commands: dict[str, Command] = {
            "look": self._look,
            "help": self._help,
            "say": self._say,
            "players": self._players,
            "score": self._score,
            "flip": self._flip,
            "history": self._history,
            "fire": self._fire,
            "rules": self._rules,
            "auto": self._auto,
            "menu": self._menu,
            "drop": self._drop,
            "stop": self._stop,
            "again": self._again,
            "leave": self._leave,
            "quit": self._quit,
        }

    async def run(self) -> None:
        """Until the player quits or leaves. A table that closes by itself is a `Refusal`."""
        with self._sitting:
            async with trio.open_nursery() as nursery:
                await nursery.start(self._follow)
                await self._listen()
                nursery.cancel_scope.cancel()
        scene = self._channel.scene
        has_left = any(notice.code == "you_left" for notice in scene.notices)
        if scene.phase == "closed" and not (has_left or isinstance(scene, ExerciseScene)):
            raise scene.notices[-1] if scene.notices else Refusal("status_closed")

    async def _follow(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        with self._channel.scenes() as scenes:
            task_status.started()
            async for scene in scenes:
                if scene.phase == "closed":
                    break
                self._narrator.tell(scene)
                if scene.phase == "over" and self._console.launch.options.auto:
                    break
                self._told.notify()
        self._sitting.cancel()

    async def _until(self, wanted: Callable[[Scene], object] = lambda scene: True) -> None:
        """Wait until every scene has been told, and the last is as wanted."""
        await self._told.until(
            lambda: self._narrator.scene is self._channel.scene and wanted(self._narrator.scene)
        )

    async def _listen(self) -> None:
        while (line := await self._console.read()) is not None:
            await self._until()
            try:
                await self._obey(line)
            except Refusal as refusal:
                self._console.refuse(refusal)
            # Someone who types ahead means their next line for when the card has come.
            with trio.move_on_after(CARD_WAIT_SECONDS):
                await self._until(lambda scene: not _drawing(scene))
            if self._narrator.wants_input:
                self._console.prompt()
        if not self._console.at_keyboard:  # A watcher or a bot needs no input.
            await self._until(
                lambda scene: (
                    scene.phase == "over" or (self._narrator.wants_input and not scene.autoplay)
                )
            )

    async def _obey(self, line: str) -> None:
        if await self._offers.answer(line):
            return
        commands = self._commands | self._moves.commands
        if self._narrator.scene.phase == "lobby":
            commands |= self._seating.commands
        if not line:
            await self._look(line)
        elif count := _count_cards(line):
            if count == 1:
                raise Refusal("plain_lone_card", card=read_cards(words_of(line))[0])
            await commands["lay"](line)
        else:
            await self._console.obey(line, commands)

    async def _look(self, _: str) -> None:
        self._narrator.look()

    async def _help(self, _: str) -> None:
        scene = self._narrator.scene
        if scene.phase == "lobby" and scene.seat is not None:
            self._console.say("plain_help_seating")
            if scene.hosting:
                self._console.say("plain_help_hosting")
        elif scene.seat is not None:
            self._console.say("plain_help_moves")
            self._console.say("plain_help_company")
        self._console.say("plain_help_table")
        self._console.say("plain_help_preferences")

    async def _say(self, rest: str) -> None:
        await self._channel.send(Say(rest))

    async def _players(self, _: str) -> None:
        scene, words = self._narrator.scene, self._console.words
        self._console.show(*invitation_lines(scene, words), *seats_lines(scene, words))
        self._console.show(*queue_lines(scene, words))
        if scene.awaited:
            names = names_of(scene.players, words)
            self._console.say("plain_awaited", names=[names[seat] for seat in scene.awaited])

    async def _score(self, _: str) -> None:
        self._console.show(*sheet_lines(self._narrator.sheet, self._console.words))

    async def _flip(self, rest: str) -> None:
        self._console.launch.remember(score_signs=self._narrator.sheet.flipped)
        await self._score(rest)

    async def _history(self, rest: str) -> None:
        scene, words = self._narrator.scene, self._console.words
        if scene.view is None or not scene.view.history:
            raise Refusal("plain_no_turns")
        names, turns = names_of(scene.players, words), list(enumerate(scene.view.history))
        for index, turn in turns if is_word(rest, "all") else turns[-TURNS_RECALLED:]:
            place = (scene.view.round, index)
            self._console.show(tell_turn_at_table(turn, place, names, None, scene.late, words))

    async def _fire(self, _: str) -> None:
        fire = self._moves.draft.fire
        self._console.say("plain_fire" if fire else "plain_fire_empty", cards=fire[::-1])

    async def _rules(self, _: str) -> None:
        self._console.show_rules(self._narrator.scene.sheet.rules)

    async def _auto(self, rest: str) -> None:
        if is_word(rest, "no") or (self._narrator.scene.autoplay and not rest):
            await self._channel.send(Autoplay(None))
        else:
            await self._channel.send(Autoplay(read_choice(rest or "normal", LEVELS, "level")))
            self._console.say("plain_auto_again")

    async def _menu(self, _: str) -> None:
        choose, words = self._moves.choose_from_menu, self._console.words
        items = [(item.label, partial(choose, item.key)) for item in self._moves.model.menu(words)]
        self._offers.choose(words.say("menu_title"), items)

    async def _drop(self, rest: str) -> None:
        if is_word(rest, "no"):
            await self._channel.send(Vote("drop", ""))
        else:
            seat = read_number(rest, len(self._narrator.scene.players)) - 1
            await self._channel.send(Vote("drop", "yes", (seat,)))

    async def _stop(self, rest: str) -> None:
        if is_word(rest, "no"):
            await self._channel.send(Vote("stop", ""))
        elif isinstance(self._narrator.scene, ExerciseScene):
            await self._quit(rest)
        else:
            await self._moves.choose_from_menu("stop")

    async def _again(self, _: str) -> None:
        await self._channel.send(Vote("again"))

    async def _leave(self, _: str) -> None:
        await self._moves.choose_from_menu("leave", "home", "pause")

    async def _quit(self, _: str) -> None:
        if leaving_warning(self._narrator.scene, self._console.words):
            await self._moves.choose_from_menu("pause", "home")
        else:
            self._sitting.cancel()


def _drawing(scene: Scene) -> bool:
    view = scene.view
    if view is None or scene.phase != "playing" or view.round < len(scene.sheet.rows):
        return False
    return view.turn == scene.seat and not (view.ask or scene.missing or scene.autoplay)


def _count_cards(line: str) -> int:
    """How many cards the line names, if it names nothing else."""
    try:
        return len(read_cards(words_of(line.replace("/", " "))))
    except Refusal:
        return 0
