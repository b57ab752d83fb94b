"""What the people at this computer ask for. Each request is answered once, after its result
is on their screen."""

import math
from collections.abc import Callable

from msgspec import Struct

from hand_p2p.peer.effects import Answer
from hand_p2p.peer.events import AddPhone, ClaimSeat, Intended, OpenPublic, Request
from hand_p2p.peer.lobby.party import SALT_BYTES
from hand_p2p.peer.screens import OWNER, PUBLIC
from hand_p2p.peer.stage import Context, Stage, Wait
from hand_p2p.peer.typed import bot_level
from hand_p2p.rules.intents import Autoplay, KeepWork, Leave
from hand_p2p.rules.refusal import Illegal, Refusal


class _Pending(Struct, frozen=True):
    answer: Answer
    is_done: Callable[[], bool]
    deadline: float


class Requests:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._screens = context.screens
        self._pending: list[_Pending] = []

    def take(self, event: Request, stage: Stage, paused_by: Refusal | None) -> None:
        context, screens, salt = self._context, self._screens, PUBLIC
        wait: Wait | None = None
        try:
            match event:
                case OpenPublic():
                    screens.is_public_wanted = True
                    wait = Wait(lambda: PUBLIC in screens.table_scenes, math.inf)
                case AddPhone(_, name):
                    salt = stage.kept_salt or context.random_bytes(SALT_BYTES)
                    wait = stage.add_phone(name, salt)
                    screens.person(salt).attend(is_here=True)
                case ClaimSeat(_, salt):
                    screens.claim(salt)
                case Intended(_, salt):
                    wait = self._act(event, stage, paused_by)
        except Refusal as refusal:
            context.emit(Answer(event.request, salt, refusal))
            return
        wait = wait or Wait(lambda: True, 0)
        answer = Answer(event.request, salt)
        self._pending.append(_Pending(answer, wait.until, context.now + wait.seconds))

    def answer(self) -> None:
        for pending in list(self._pending):
            answer, is_open = pending.answer, self._screens.is_open(OWNER)
            if is_open and not pending.is_done() and self._context.now < pending.deadline:
                self._context.wake_at(pending.deadline)
                continue
            self._pending.remove(pending)
            if answer.salt not in self._screens.table_scenes:  # Another guest took that seat.
                answer = Answer(answer.request, answer.salt, Illegal("table_full"))
            self._context.emit(answer)

    def _act(self, event: Intended, stage: Stage, paused_by: Refusal | None) -> Wait | None:
        salt, intent = event.salt, event.intent
        if isinstance(intent, KeepWork):
            stage.keep_work(salt, intent.data)
            return None
        if not self._screens.is_open(salt):
            raise Illegal("table_is_closed")
        if salt == PUBLIC:
            raise Illegal("you_have_no_seat")
        if isinstance(intent, Autoplay):
            person = self._screens.person(salt)
            person.autoplay = None if intent.level is None else bot_level(intent.level)
            person.is_covered = False
        elif paused_by is None or (intent == Leave() and salt != OWNER):
            return stage.act(salt, intent)
        elif intent == Leave():
            self._screens.close(Refusal("you_left"))  # There is no way to say goodbye.
        else:
            raise paused_by
        return None
