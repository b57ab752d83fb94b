"""What the screens at this computer ask for. Each request is answered once, after its result is
on the disk and on the screen."""

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.peer.door import Door
from hand_p2p.peer.effects import Answer
from hand_p2p.peer.events import Intended, Request, ScreenOpened
from hand_p2p.peer.exchange.desk import Desk
from hand_p2p.peer.people.person import OWN_SCREEN, OWNER, ScreenId
from hand_p2p.peer.stage import Context, Stage, Wait
from hand_p2p.peer.typed import bot_level
from hand_p2p.rules.intents import (
    AnswerLeague,
    Autoplay,
    DoorIntent,
    HostIntent,
    Intent,
    KeepGroup,
    KeepWork,
    Leave,
    ReadScore,
    SetPace,
    Vote,
)
from hand_p2p.rules.refusal import Illegal, Refusal


class _Pending(Struct, frozen=True):
    answer: Answer
    wait: Wait | None = None
    deadline: float = 0.0


class Requests:
    def __init__(self, context: Context, desk: Desk) -> None:
        self._desk = desk
        self._context = context
        self._screens = context.screens
        self._door = Door(context)
        self._pending: list[_Pending] = []

    def take(self, event: Request, stage: Stage, paused_by: Refusal | None) -> None:
        context, wait = self._context, None
        try:
            match event:
                case ScreenOpened(_, screen, has_code):
                    self._screens.let_in(screen, context.wall_time, has_code=has_code)
                case Intended(_, screen, intent):
                    wait = self._act(screen, intent, stage, paused_by)
        except Refusal as refusal:
            self._pending.append(_Pending(Answer(event.request, refusal)))
        else:
            deadline = context.now + (wait.seconds if wait else 0)
            self._pending.append(_Pending(Answer(event.request), wait, deadline))

    def answer(self) -> None:
        for pending in list(self._pending):
            is_early = self._context.now < pending.deadline and self._screens.closed_by is None
            if is_early and pending.wait and not pending.wait.until():
                self._context.wake_at(pending.deadline)
            else:
                self._pending.remove(pending)
                self._context.emit(pending.answer)

    def _act(
        self, screen: ScreenId, intent: Intent, stage: Stage, paused_by: Refusal | None
    ) -> Wait | None:
        people, table = self._context.people, self._screens.public
        person_id = people.at_screen(screen)
        if isinstance(intent, KeepWork):
            if person_id is not None:
                stage.keep_work(person_id, intent.data)
            return None
        if isinstance(intent, ReadScore):
            if person_id is not None:
                people[person_id].is_reading_score = intent.is_reading
            return None
        if isinstance(intent, SetPace):
            if screen != OWN_SCREEN:
                raise Illegal("browser_owner_only")
            self._context.options = replace(self._context.options, bot_pause_seconds=intent.seconds)
            return None
        if table is None or self._screens.closed_by or screen not in self._screens.open:
            raise Illegal("table_is_closed")
        if paused_by is not None and not isinstance(intent, Autoplay | Leave):
            raise paused_by
        if isinstance(intent, DoorIntent):
            newcomer = self._door.act(screen, intent, table)
            return None if newcomer is None else stage.find_seat(newcomer)
        if isinstance(intent, HostIntent):
            return stage.arrange(intent, is_allowed=screen == OWN_SCREEN or person_id == OWNER)
        if isinstance(intent, KeepGroup):
            if screen != OWN_SCREEN:
                raise Illegal("browser_owner_only")
            self._desk.keep_group(keeps=intent.keeps)
            return None
        if isinstance(intent, AnswerLeague):
            if screen != OWN_SCREEN and person_id != OWNER:
                raise Illegal("browser_owner_only")
            self._desk.answer(intent, stage)
            return None
        if person_id is None:
            raise Illegal("you_have_no_seat")
        if isinstance(intent, Vote) and intent.about == "again" and stage.follows_a_game:
            return None  # It crossed the way to the lobby.
        if isinstance(intent, Autoplay):
            level = None if intent.level is None else bot_level(intent.level)
            people[person_id].autoplay, people[person_id].is_covered = level, False
            stage.note_autoplay(person_id)
            return None
        if paused_by is not None and stage.leaves_with(person_id):
            self._screens.close(Refusal("you_left"))  # There is no way to say goodbye.
            return None
        return stage.act(person_id, intent)
