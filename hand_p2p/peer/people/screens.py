"""The screens that this computer serves, and what each may show. No other code decides that."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from hand_p2p.peer.people.kept import ADMISSIONS_KEPT, Evening
from hand_p2p.peer.people.person import OWN_SCREEN, OWNER, People, PersonId, ScreenId
from hand_p2p.peer.people.pins import EVENING_SECONDS
from hand_p2p.peer.people.tally import Tally
from hand_p2p.peer.scene import ChatLine, GroupAtTable, Invitation, LeagueQuestion, PhoneSeat, Scene
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.sync.chat import LINES_KEPT

Sight = Literal["seen", "hidden", "closed"]

AWAY_SECONDS = 4.0  # A reload, or a glance at another app, is no absence.
UNSEATED_SCREENS_MAX = 32

_PIN_LOCKED = Refusal("pin_locked_told")


@dataclass
class Screen:
    sight: Sight = "closed"
    away_at: float = -math.inf  # When its person counts as away, if it stays out of sight.
    is_watching: bool = False  # With no seat, it shows the table and not the door.


class Screens:
    def __init__(self, people: People, *, serves_phones: bool) -> None:
        self.open = {OWN_SCREEN: Screen("seen", math.inf, is_watching=True)}
        self.admitted: dict[ScreenId, int] = {}  # When each browser gave the code.
        self.invitation: Invitation | None = None
        self.hosts_addresses: tuple[str, ...] = ()  # A guest's lobby gives these, not its own.
        self.tally = Tally()
        self.closed_by: Refusal | None = None  # Why the evening has ended here.
        # As the lobby or the game gave them: each person's, and under None what all may see.
        self.table_scenes: dict[PersonId | None, Scene] = {}
        self._people = people
        self._serves_phones = serves_phones
        self.group: GroupAtTable | None = None
        self.league_questions: tuple[LeagueQuestion, ...] = ()
        self._chat: deque[ChatLine] = deque(maxlen=LINES_KEPT)
        self._notices: dict[str, Refusal] = {}

    @property
    def public(self) -> Scene | None:
        return self.table_scenes.get(None)

    @property
    def evening(self) -> Evening:
        tally = self.tally
        return Evening(tuple(tally.results.values()), frozenset(tally.witnessed), self.admitted)

    def recall(self, evening: Evening) -> None:
        self.tally.hear(evening.results)
        self.tally.witnessed |= evening.witnessed & self.tally.results.keys()
        self.admitted = evening.admitted

    def let_in(self, screen: ScreenId, wall_time: int, *, has_code: bool) -> None:
        """A browser gives the code once in an evening, and never while it holds a seat."""
        if self._people.at_screen(screen) is None:
            if not has_code and abs(wall_time - self.admitted.get(screen, 0)) >= EVENING_SECONDS:
                raise Illegal("code_not_given")
            self._make_room_for(screen)
        if has_code:
            self.admitted = dict([*self.admitted.items(), (screen, wall_time)][-ADMISSIONS_KEPT:])
        self.open.setdefault(screen, Screen())

    def see(self, screen_id: ScreenId, sight: Sight, now: float) -> None:
        if screen := self.open.get(screen_id):
            # At a computer, another window is no absence.
            is_in_sight = sight == "seen" or (sight == "hidden" and screen_id == OWN_SCREEN)
            screen.sight = sight
            screen.away_at = math.inf if is_in_sight else min(screen.away_at, now + AWAY_SECONDS)

    def take_attendance(self, now: float) -> float:
        """Returns when someone will next count as away."""
        next_at = math.inf
        for person in self._people.staying.values():
            screen = None if person.screen is None else self.open.get(person.screen)
            away_at = screen.away_at if screen else -math.inf
            if now < away_at and not person.is_here:
                person.is_covered = False
                if person.handover:
                    told = Refusal("handover_cancelled", name=person.name)
                    self._people.notices[person.handover.screen], person.handover = told, None
            person.is_here = now < away_at
            next_at = min(next_at, away_at) if person.is_here else next_at
        return next_at

    def show(self, public: Scene, own: dict[PersonId, Scene]) -> None:
        self.table_scenes = {None: public} | own

    def close(self, why: Refusal) -> None:
        """End the evening at this computer."""
        self.closed_by = self.closed_by or why

    def hear(self, seat: int, name: str, text: str) -> None:
        number = self._chat[-1].number + 1 if self._chat else 1
        self._chat.append(ChatLine(number, seat, name, text))

    def notice(self, topic: str, notice: Refusal | None) -> None:
        """Say something until the next notice on that topic. None ends it."""
        if str(notice) != str(self._notices.get(topic)):
            self._notices.pop(topic, None)
            self._notices |= {topic: notice} if notice else {}

    def scenes(self, wall_time: int) -> dict[ScreenId, Scene]:
        public = self.public
        if public is None:
            return {}
        invitation, (games, tally) = self.invitation, self.tally.among(public.players)
        if invitation and public.phase == "lobby" and self.hosts_addresses:
            invitation = replace(invitation, addresses=self.hosts_addresses)
        staying = self._people.staying.values()
        on_phones = tuple(
            PhoneSeat(p.name, p.pin is not None, p.screen is not None)
            for p in staying
            if p.screen != OWN_SCREEN and not p.is_kept
        )
        chat = tuple(self._chat)
        return {
            screen: replace(
                self._scene(screen, public, wall_time),
                invitation=invitation,
                games=games,
                tally=tally,
                chat=chat,
                serves_phones=self._serves_phones,
                on_phones=on_phones,
                group=self.group,
            )
            for screen in self.open
        }

    def _scene(self, screen: ScreenId, public: Scene, wall_time: int) -> Scene:
        """A screen starts from what everyone may see, unless it is some person's one screen."""
        people = self._people
        person_id = people.at_screen(screen)
        person = None if person_id is None else people[person_id]
        scene = self.table_scenes.get(person_id, public)
        is_locked = person and person.pin and person.pin.tries_left(wall_time) <= 0
        own_notices = (people.notices.get(screen), _PIN_LOCKED if is_locked else None)
        asked = (
            (p.name, p.handover.number)
            for p in people.everyone.values()
            if p.handover and p.handover.screen == screen
        )
        arranges = screen == OWN_SCREEN or person_id == OWNER
        scene = replace(
            scene,
            person=person_id,
            is_own_screen=screen == OWN_SCREEN,
            is_at_door=person is None and not self.open[screen].is_watching,
            hosting=public.hosting and arranges,
            removable=public.removable if arranges else (),
            league_questions=self.league_questions if arranges else (),
            autoplay=person.bot_level if person else None,
            asks_for=next(asked, None),
            notices=(*scene.notices, *filter(None, own_notices), *self._notices.values()),
        )
        if self.closed_by is None:
            return scene
        view = scene.view and replace(scene.view, ask=None, start=None)
        return replace(
            scene, phase="closed", notices=(self.closed_by,), view=view, question="", polls=()
        )

    def _make_room_for(self, screen: ScreenId) -> None:
        held = {OWN_SCREEN, screen, *(p.screen for p in self._people.everyone.values())}
        unseated = [other for other in self.open if other not in held]
        if len(unseated) < UNSEATED_SCREENS_MAX:
            return
        gone = next((other for other in unseated if self.open[other].sight == "closed"), None)
        if gone is None:
            raise Illegal("too_many_watchers")
        del self.open[gone]
        self._people.notices.pop(gone, None)
