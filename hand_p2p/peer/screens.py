"""What the people at this computer are shown. It lasts from the lobby to the last game."""

from collections import deque

from msgspec.structs import replace

from hand_p2p.peer.scene import ChatLine, Invitation, Scene
from hand_p2p.rules.refusal import Refusal
from hand_protocol.sync.chat import LINES_KEPT

OWNER = b""  # A person goes by the salt of their seat's key, and the computer's owner has none.


class Screens:
    def __init__(self, auto: str | None) -> None:
        self.autoplay: dict[bytes, str] = {OWNER: auto} if auto else {}
        self.invitation: Invitation | None = None
        self.table_scenes: dict[bytes, Scene] = {}  # As the lobby or the game gave them.
        self._closed: dict[bytes, Refusal] = {}
        self._chat: deque[ChatLine] = deque(maxlen=LINES_KEPT)
        self._notices: dict[str, Refusal] = {}

    def is_open(self, salt: bytes) -> bool:
        return salt in self.table_scenes and salt not in self._closed

    def show(self, scenes: dict[bytes, Scene]) -> None:
        still_open = {salt: scene for salt, scene in scenes.items() if salt not in self._closed}
        self.table_scenes = self.table_scenes | still_open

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
        scene = replace(
            self.table_scenes[salt],
            invitation=self.invitation,
            autoplay=self.autoplay.get(salt),
            chat=tuple(self._chat),
            notices=tuple(self._notices.values()),
        )
        if salt not in self._closed:
            return scene
        view, why = scene.view and replace(scene.view, ask=None, start=None), self._closed[salt]
        return replace(scene, phase="closed", notices=(why,), view=view, question="", votes=())
