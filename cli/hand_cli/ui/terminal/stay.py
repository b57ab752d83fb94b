"""One stay at a table: scenes come over from the node's thread, and intents go back."""

import math
import time
from collections import deque
from collections.abc import Callable
from functools import partial

import trio
from msgspec.structs import replace

from hand_cli.practice import seated
from hand_cli.present.coach.exercise import Exercise
from hand_cli.present.pictures.text import TextPicture, TextPictures
from hand_cli.present.seat.actions import ContinueAction, MenuAction, SeatAction
from hand_cli.present.seat.asking import Question
from hand_cli.present.seat.draft import Draft
from hand_cli.present.seat.menu import GetUp
from hand_cli.present.seat.model import HINT, SeatModel, Thinking, Thought
from hand_cli.present.seat.narration import StoryLine
from hand_cli.ui.terminal.dialogs import Answer, ChoiceDialog, Prompt
from hand_cli.ui.terminal.hand import HandCursor
from hand_cli.ui.terminal.node_thread import NodeThread
from hand_cli.ui.terminal.shell import Shell
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.options import Entrance
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.intents import Intent, Leave, ReadScore
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import parse_pin

LINES_KEPT = 200


class Stay:
    model: SeatModel  # Like `hand`, from the first call of `on_scene`.

    def __init__(
        self,
        shell: Shell,
        node: NodeThread,
        start: Entrance | Exercise,
        on_scene: Callable[["Stay"], object],
        on_end: Callable[[Refusal | None], object],
    ) -> None:
        """`on_end` is called once the node is put away, with the reason if it was not our wish."""
        self.lines: deque[StoryLine] = deque(maxlen=LINES_KEPT)
        self._shell, self._node, self._on_scene, self._on_end = shell, node, on_scene, on_end
        self._seen: Scene | None = None
        self._ending = self._is_reading_score = False
        self._refusal: Refusal | None = None
        self._scope = trio.CancelScope()
        self._intents, self._queued = trio.open_memory_channel[Intent](math.inf)
        node.start(partial(self._sit, start))

    @property
    def picture(self) -> TextPicture:
        return self._pictures.now(self._shell.launch.settings.score_signs, self._shell.words)

    @property
    def draft(self) -> Draft:
        return self.model.draft

    def do(self, action: SeatAction | Thought) -> None:
        shell, asked, turn = self._shell, self.picture.question, self.draft.turn
        reply = self.model.do(action, shell.words)
        if turn and self.draft.turn and self.draft.turn.actions != turn.actions:
            self.hand.chosen = []
        if isinstance(reply, Thinking):
            self.send(reply.notice)
            shell.in_background(reply.work, self._offer)
        elif isinstance(reply, GetUp):
            self.end()
        elif isinstance(reply, Question) and reply.id == HINT:
            pass  # The table shows it, and marks its cards.
        elif isinstance(reply, Question) and isinstance(action, MenuAction):
            self._confirm(reply)
        elif isinstance(reply, Question):
            answers = self.answers_to(reply)
            if len(answers) == 1:
                answers.append((shell.words.say("terminal_play_on"), lambda: None))
            text = (reply.text or reply.title).replace("\n", " ")
            shell.open(ChoiceDialog(text, answers, lambda: self.picture.question == asked))
        elif reply is not None:
            self.send(reply)

    def _confirm(self, question: Question) -> None:
        shell, phase, request = self._shell, self.picture.phase, question.answers[0].request
        if question.pin_label and isinstance(request, MenuAction):
            text = f"{question.text} {question.pin_label}"
            shell.open(Prompt(text, lambda pin: self.do(replace(request, pin=parse_pin(pin)))))
            return
        go_back: Answer = (shell.words.say("terminal_stay"), lambda: None)
        answers = [go_back, *self.answers_to(question)]
        shell.open(ChoiceDialog(question.text, answers, lambda: self.picture.phase == phase))

    def keep_work(self) -> None:
        if work := self.model.work_to_keep():
            self.send(work)

    def read_score(self, is_reading: bool) -> None:
        if self._ending or self.picture.phase != "playing":
            return
        self._is_reading_score = is_reading
        self.send(ReadScore(is_reading))
        if not is_reading:
            self.do(ContinueAction())

    def tick(self) -> None:
        self.model.clock.tick(
            self.model.scene, time.monotonic(), is_reading_score=self._is_reading_score
        )

    def answers_to(self, question: Question) -> list[Answer]:
        return [(c.in_words or c.label, partial(self.do, c.request)) for c in question.answers]

    def _offer(self, hint: Thought) -> None:
        if len(self._shell.pages) == 1:  # The player may have gone on to something else.
            self.do(hint)

    def send(self, intent: Intent) -> None:
        self._node.call(partial(self._intents.send_nowait, intent))

    def end(self) -> None:
        """Get up without leaving: a game in play can be resumed."""
        self._ending = True
        if self._seen and self._seen.phase == "closed":
            self._refusal = next(iter(self._seen.notices), None)
        self._node.call(self._scope.cancel)

    def _see(self, scene: Scene) -> None:
        if self._ending:
            return
        if self._seen is None:
            self.model = SeatModel(scene)
            self._pictures = TextPictures(self.model)
            self.hand = HandCursor(self.draft)
        is_asked = self.model.follow(scene) if self._seen else self.draft.turn is not None
        self._seen = scene
        self.tick()
        self.lines += self.model.news(self._shell.words)
        if is_asked and not self._shell.app_focus:
            self._shell.bell()  # It is their turn, and they are in another window.
        self.hand.follow()
        self._on_scene(self)

    # The rest runs in the node's thread.

    async def _sit(self, start: Entrance | Exercise) -> None:
        try:
            with self._scope:
                async with (
                    seated(self._shell.launch, start) as channel,
                    trio.open_nursery() as nursery,
                ):
                    nursery.start_soon(self._pass_intents, channel)
                    with channel.scenes() as scenes:
                        async for scene in scenes:
                            self._shell.soon(partial(self._see, scene))
        except Refusal as refusal:
            self._refusal = refusal
        self._shell.soon(partial(self._on_end, self._refusal))

    async def _pass_intents(self, channel: SeatChannel) -> None:
        async for intent in self._queued:
            try:
                await channel.send(intent)
            except Refusal as refusal:
                self._shell.soon(partial(self._shell.refuse, refusal))
                continue
            if isinstance(intent, Leave):
                await channel.until(lambda scene: scene.phase == "closed")
                self._scope.cancel()
