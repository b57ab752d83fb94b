"""What the page's owner is doing: looking at the home screen, sitting at a table, or replaying."""

from collections.abc import Callable
from pathlib import Path

import trio

from hand_cli.launch import Launch
from hand_cli.present.replaying import Cursor
from hand_cli.ui.web.bell import Bell
from hand_cli.ui.web.home_screen import HomeScreen
from hand_cli.ui.web.place import Place
from hand_cli.ui.web.replay_viewer import ReplayViewer
from hand_cli.ui.web.server import WebServer
from hand_cli.ui.web.visitors import Visitor, Visitors
from hand_p2p.node.runner import Node
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.node.tasks import background
from hand_p2p.peer.options import Entrance
from hand_p2p.rules.refusal import Refusal

Activity = Entrance | Path | ReplayViewer | None  # None is the home screen.

FAREWELL_SECONDS = 1.0  # For a page to hear why its socket is about to close.


class WebApp:
    def __init__(self, launch: Launch, server: WebServer) -> None:
        self.launch = launch
        self.server = server
        self.bell = Bell()
        self.visitors = Visitors(launch.settings.language, launch.settings.score_signs, self.bell)
        self.home = HomeScreen(launch, self.bell)
        self.place: Place | None = None
        self.viewer: ReplayViewer | None = None
        self._table: tuple[Node, trio.Nursery] | None = None
        self._scope = trio.CancelScope()
        self._next: Activity = None
        self._quitting = False
        self._on_shown: Callable[[], object] | None = None

    async def run(self, first: Activity, on_shown: Callable[[], object]) -> None:
        """One activity after another. A refusal before anything is shown is the command's."""
        self._next, self._on_shown = first, on_shown
        while not self._quitting:
            activity, self._next = self._next, None
            with trio.CancelScope() as self._scope:
                try:
                    await self._do(activity)
                except (Refusal, OSError) as error:
                    if self._on_shown is not None:
                        raise
                    self.home.notices = (_as_refusal(error),)
        for visitor in [self.visitors.owner, *self.visitors.phones]:
            visitor.ended = "browser_goodbye"
        self.bell.ring()

    async def shut_out_phones_when_none_is_left(self) -> None:
        while True:
            await self.bell.until(lambda: self.server.phones_url and not self.visitors.phones)
            await trio.sleep(FAREWELL_SECONDS)
            if not self.visitors.phones:
                self.server.close_to_phones()

    def go(self, activity: Activity) -> None:
        self._next, self.home.notices = activity, ()
        self._scope.cancel()

    def quit(self) -> None:
        self._quitting = True
        self._scope.cancel()

    async def open_saved(self, source: Path | bytes) -> None:
        """Replay a game. One that cannot be read is refused, and the screen stays as it was."""
        self.go(await self._viewer_of(source))

    def place_of(self, visitor: Visitor) -> Place | None:
        return visitor.place if visitor.role == "friend" else self.place

    def invite_own_phone(self) -> None:
        self._open_to_phones()
        if not any(phone.role == "own_phone" for phone in self.visitors.phones):
            self.visitors.invite(None)

    async def add_phone(self) -> None:
        if self._table is None:
            raise Refusal("browser_no_table")
        node, nursery = self._table
        self._open_to_phones()  # First, so that no seat is taken if there is no Wi-Fi.
        name = self.launch.words.say("phone_name", number=len(node.phones) + 1)
        self._seat_friend(await node.add_phone(name), nursery)

    async def _do(self, activity: Activity) -> None:
        if activity is None:
            await self.home.show(self._shown)
        elif isinstance(activity, Path):
            await self._replay(await self._viewer_of(activity))
        elif isinstance(activity, ReplayViewer):
            await self._replay(activity)
        else:
            await self._sit(activity)

    def _shown(self) -> None:
        if self._on_shown:
            self._on_shown()
        self._on_shown = None
        self.bell.ring()

    async def _viewer_of(self, source: Path | bytes) -> ReplayViewer:
        try:
            cursor = await trio.to_thread.run_sync(Cursor, source, abandon_on_cancel=True)
        except OSError as error:
            raise _as_refusal(error) from None
        return ReplayViewer(source, cursor, self.bell)

    async def _replay(self, viewer: ReplayViewer) -> None:
        self.viewer = viewer
        try:
            await viewer.show(self.visitors.owner, self._shown)
        finally:
            self.viewer = None

    async def _sit(self, start: Entrance) -> None:
        self.home.starting = start
        self.bell.ring()
        try:
            async with self.launch.sit(start) as node, background() as nursery:
                self._table, self.place = (node, nursery), Place(node.channel, self.bell)
                self.home.starting = None
                for channel in node.phones:
                    self._seat_friend(channel, nursery)
                self._shown()
                await self.place.follow()
                self.home.notices = self.place.scene.notices
        finally:
            self._table = self.place = self.home.starting = None
            for phone in [phone for phone in self.visitors.phones if phone.role == "friend"]:
                self.visitors.dismiss(phone, "browser_table_closed")

    def _open_to_phones(self) -> None:
        self.server.open_to_phones(self.launch.options.network.interface)

    def _seat_friend(self, channel: SeatChannel, nursery: trio.Nursery) -> None:
        self._open_to_phones()
        place = Place(channel, self.bell)
        phone = self.visitors.invite(place)

        async def follow() -> None:
            await place.follow()
            self.visitors.dismiss(phone, "status_closed")

        nursery.start_soon(follow)


def _as_refusal(error: Refusal | OSError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    return Refusal("file_error", file=error.filename or "?", reason=error.strerror)
