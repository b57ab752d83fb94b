"""One evening at a node, as its tables see it: chairs that last from the lobby to the last game."""

from collections import deque
from typing import Protocol

from msgspec.structs import replace

from hand_p2p.bots.levels import LEVELS
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.scene import ChatLine, Invitation, Scene
from hand_p2p.rules.house import choose
from hand_p2p.rules.intents import Autoplay, Intent
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.sync.chat import LINES_KEPT

OWN = b""  # A chair goes by the salt of its seat's key, and the player's own has none.


class Stage(Protocol):
    """A lobby or a game: whatever the chairs are at just now."""

    async def act(self, chair: bytes, intent: Intent) -> None: ...

    async def add_phone(self, name: str) -> bytes: ...

    def stir(self) -> None:
        """Look again at who a bot plays for."""


class Sitting:
    """Tables use `chair`, `phones` and `add_phone`. The rest is for the node."""

    def __init__(self, auto: str | None) -> None:
        self.stage: Stage | None = None
        self.chairs: dict[bytes, SeatChannel] = {}
        self.autoplay: dict[bytes, str] = {OWN: auto} if auto else {}
        self._invitation: Invitation | None = None
        self._chat: deque[ChatLine] = deque(maxlen=LINES_KEPT)
        self._notices: dict[str, Refusal] = {}
        self._scenes: dict[bytes, Scene] = {}

    @property
    def channel(self) -> SeatChannel:
        return self.chairs[OWN]

    @property
    def phones(self) -> tuple[SeatChannel, ...]:
        chairs = (chair for salt, chair in self.chairs.items() if salt != OWN)
        return tuple(chair for chair in chairs if chair.scene.phase != "closed")

    async def add_phone(self, name: str) -> SeatChannel:
        """Seat a friend who has only a phone. This computer holds that seat's keys."""
        assert self.stage is not None
        return self.chairs[await self.stage.add_phone(name)]

    def show(self, scenes: dict[bytes, Scene]) -> None:
        for salt, scene in scenes.items():
            if salt not in self._scenes or self._scenes[salt].phase != "closed":
                self._scenes[salt] = scene
        self._refresh()

    def close(self, why: Refusal, salt: bytes | None = None) -> None:
        """End the evening for one chair, or for all."""
        chosen = self._scenes.items() if salt is None else [(salt, self._scenes[salt])]
        self.show({at: _closed(scene, why) for at, scene in chosen})

    def invite(self, invitation: Invitation) -> None:
        self._invitation = invitation
        self._refresh()

    def hear(self, seat: int, name: str, text: str) -> None:
        number = self._chat[-1].number + 1 if self._chat else 1
        self._chat.append(ChatLine(number, seat, name, text))
        self._refresh()

    def notice(self, topic: str, notice: Refusal | None) -> None:
        """Say something until the next notice on that topic. None ends it."""
        if str(notice) != str(self._notices.get(topic)):
            self._notices.pop(topic, None)
            self._notices |= {topic: notice} if notice else {}
            self._refresh()

    def _refresh(self) -> None:
        for salt, bare in self._scenes.items():
            scene = replace(
                bare,
                invitation=self._invitation,
                autoplay=self.autoplay.get(salt),
                chat=tuple(self._chat),
                notices=bare.notices or tuple(self._notices.values()),
            )
            if salt not in self.chairs:
                self.chairs[salt] = SeatChannel(scene, self._act)
            self.chairs[salt].show(scene)

    async def _act(self, chair: SeatChannel, intent: Intent) -> None:
        salt = next(salt for salt, other in self.chairs.items() if other is chair)
        if self.stage is None or chair.scene.phase == "closed":
            raise Illegal("table_is_closed")
        if not isinstance(intent, Autoplay):
            await self.stage.act(salt, intent)
            return
        if intent.level is None:
            self.autoplay.pop(salt, None)
        else:
            self.autoplay[salt] = bot_level(intent.level)
        self._refresh()
        self.stage.stir()


def bot_level(typed: str) -> str:
    return choose(typed, LEVELS, "unknown_level")


def _closed(scene: Scene, why: Refusal) -> Scene:
    view = scene.view and replace(scene.view, ask=None, start=None)
    return replace(scene, phase="closed", notices=(why,), view=view, question="", votes=())
