"""The people at this computer, and what they are shown. It lasts the whole evening."""

from collections import deque
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from hand_p2p.peer.lobby.messages import COUNT_MAX
from hand_p2p.peer.scene import ChatLine, Invitation, Scene
from hand_p2p.peer.tally import Tally
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.reseat.agreement import STAND_IN_LEVEL
from hand_protocol.sync.chat import LINES_KEPT

OWNER = b""  # A person goes by the salt of their seat's key, and the computer's owner has none.
PUBLIC = b"*"  # The screen that shows only what everyone may see. Nobody acts from it.


@dataclass
class Person:
    is_here: bool = False  # Their screen is open.
    has_come: bool = False  # It has been, so this is not just a seat that is kept for someone.
    has_left: bool = False
    autoplay: str | None = None  # The level of the bot that plays for them.
    is_covered: bool = False  # The others asked for that bot, so it stops when they are back.
    new_phones: int = 0  # How often their seat has been claimed from another phone.

    @property
    def has_a_say(self) -> bool:
        """Whether the table's questions wait for their answer."""
        return self.is_here and not self.has_left and self.autoplay is None

    @property
    def lobby_state(self) -> Literal["here", "away", "kept"]:
        return "here" if self.is_here else "away" if self.has_come else "kept"

    def attend(self, *, is_here: bool) -> None:
        self.is_here, self.has_come = is_here, self.has_come or is_here
        if is_here and self.is_covered:
            self.autoplay, self.is_covered = None, False


class Screens:
    def __init__(self, auto: str | None) -> None:
        self.invitation: Invitation | None = None
        self.hosts_addresses: tuple[str, ...] = ()  # A guest's lobby gives these, not its own.
        self.tally = Tally()
        self.is_public_wanted = False
        self.table_scenes: dict[bytes, Scene] = {}  # As the lobby or the game gave them.
        self._people = {OWNER: Person(is_here=True, has_come=True, autoplay=auto)}
        self._closed: dict[bytes, Refusal] = {}
        self._chat: deque[ChatLine] = deque(maxlen=LINES_KEPT)
        self._notices: dict[str, Refusal] = {}

    def person(self, salt: bytes) -> Person:
        return self._people.setdefault(salt, Person())

    def is_open(self, salt: bytes) -> bool:
        return salt in self.table_scenes and salt not in self._closed

    def claim(self, salt: bytes) -> None:
        person = self.person(salt)
        if salt == PUBLIC or not self.is_open(salt) or person.is_here:
            raise Illegal("seat_not_away")
        person.attend(is_here=True)
        person.new_phones = person.new_phones % COUNT_MAX + 1

    def show(self, scenes: dict[bytes, Scene]) -> None:
        """Anyone who is left out has no place at this table, and their screen closes."""
        for salt in self.table_scenes.keys() - scenes.keys():
            self.let_go(salt, Refusal("unseated"))
        still_open = {salt: scene for salt, scene in scenes.items() if salt not in self._closed}
        self.table_scenes = self.table_scenes | still_open

    def let_go(self, salt: bytes, why: Refusal) -> None:
        """A closed screen never opens again, so nobody may wait for it. A phone's keys are ours,
        and a bot plays on from its cards until the round is over."""
        person = self.person(salt)
        person.has_left, person.autoplay, person.is_covered = True, STAND_IN_LEVEL, False
        self.close(why, salt)

    def close(self, why: Refusal, salt: bytes | None = None) -> None:
        """End the evening for one person, or for all."""
        for each in self.table_scenes if salt is None else [salt]:
            self._closed.setdefault(each, why)

    def hear(self, seat: int, name: str, text: str) -> None:
        number = self._chat[-1].number + 1 if self._chat else 1
        self._chat.append(ChatLine(number, seat, name, text))

    def notice(self, topic: str, notice: Refusal | None) -> None:
        """Say something until the next notice on that topic. None ends it."""
        if str(notice) != str(self._notices.get(topic)):
            self._notices.pop(topic, None)
            self._notices |= {topic: notice} if notice else {}

    def scenes(self) -> dict[bytes, Scene]:
        return {salt: self._scene(salt) for salt in self.table_scenes}

    def _scene(self, salt: bytes) -> Scene:
        scene, invitation = self.table_scenes[salt], self.invitation
        if invitation and scene.phase == "lobby" and self.hosts_addresses:
            invitation = replace(invitation, addresses=self.hosts_addresses)
        games, tally = self.tally.among(scene.players)
        scene = replace(
            scene,
            invitation=invitation,
            autoplay=self.person(salt).autoplay,
            games=games,
            tally=tally,
            chat=tuple(self._chat),
            notices=(*scene.notices, *self._notices.values()),
        )
        if salt not in self._closed:
            return scene
        view, why = scene.view and replace(scene.view, ask=None, start=None), self._closed[salt]
        return replace(scene, phase="closed", notices=(why,), view=view, question="", votes=())
