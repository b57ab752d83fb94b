"""A person at one screen: a computer's own, or a phone that it serves."""

from hand_p2p.peer.events import Intended, ScreenOpened, ScreenSeen
from hand_p2p.peer.people.person import OWN_SCREEN
from hand_p2p.rules.intents import KeepWork, Leave, Ready, SitDown

KNOCK_AGAIN_SECONDS = 1


class Player:
    """They shrug at a refusal, and try again if their screen still calls for it."""

    def __init__(self, computer, name, pin="", *, is_honest=True):
        self.computer, self.world = computer, computer.world
        self.name, self.pin, self.is_honest = name, pin, is_honest
        self.screen = self.new_browser() if pin else OWN_SCREEN
        self.old_screens = set()  # Browsers of theirs that they have closed.
        self.is_locked = False
        self.wants_seat = True
        self.reconnect()

    def __repr__(self):
        return f"{self.name} at {self.computer}"

    @property
    def scene(self):
        return self.computer.scenes.get(self.screen)

    @property
    def is_looking(self):
        scene = self.scene
        return bool(scene and scene.person is not None and scene.phase != "closed") and (
            not self.is_locked
        )

    def new_browser(self):
        return self.world.random.randbytes(4).hex()

    def change_browser(self):
        self.old_screens.add(self.screen)
        self.screen = self.new_browser()
        self.reconnect()

    def reconnect(self):
        self._sight = self._question = None
        self._knocks_at = 0

    def intend(self, intent, request=0):
        if isinstance(intent, Leave):
            self.wants_seat = False
        self.world.referee.people.note_request(self, intent)
        self.computer.post(Intended(request, self.screen, intent))

    def mind_screen(self):
        scene, now = self.scene, self.world.network.now
        if scene and self._sight != (sight := "hidden" if self.is_locked else "seen"):
            self._sight = sight
            self.computer.post(ScreenSeen(self.screen, sight))
            self.look()
        if self.is_locked or not self.computer.scene or now < self._knocks_at:
            return
        if scene is None:
            self._knocks_at, self._sight = now + KNOCK_AGAIN_SECONDS / 4, None
            self.computer.post(ScreenOpened(0, self.screen, has_code=True))
        elif scene.is_at_door and self.wants_seat:
            self._knocks_at = now + KNOCK_AGAIN_SECONDS
            self.intend(SitDown(self.name, self.pin))
        elif scene.phase == "lobby" and scene.seat is not None:
            self.press_ready()

    def press_ready(self):
        if not self.scene.players[self.scene.seat].ready:
            self.intend(Ready())

    def look(self):
        def move():
            scene, question, self._question = self.scene, self._question, None
            if scene and scene.question == question:
                self.intend(KeepWork(f"the cards of {self}".encode()))
                self.intend(self.computer.choose(scene.view))
                self.computer.after(1, self.look)  # The move may have been refused.
            else:
                self.look()

        if self.scene and self.scene.question and not self._question and not self.is_locked:
            self._question = self.scene.question
            self.computer.think(move)
