"""What the page's owner is doing: looking at the home screen, sitting at a table, or replaying."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import trio

from hand_cli.checked import OpenReplay
from hand_cli.launch import Launch
from hand_cli.library import list_games
from hand_cli.present.home import HomeModel, Sighting
from hand_cli.present.replay.model import ReplayModel
from hand_cli.present.setup import SetupModel
from hand_cli.searching import search
from hand_cli.ui.web.replay_viewer import check_and_review
from hand_cli.ui.web.seat import PageSeat
from hand_cli.ui.web.server import WebServer
from hand_cli.ui.web.visitors import Visitor, Visitors
from hand_p2p.node.runner import Node
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.node.tasks import Signal, background
from hand_p2p.peer.options import Entrance
from hand_p2p.rules.refusal import Refusal

Activity = Entrance | Path | OpenReplay | None  # None is the home screen.

FAREWELL_SECONDS = 1.0  # For a page to hear why its socket is about to close.


class WebApp:
    def __init__(self, launch: Launch, server: WebServer) -> None:
        self.launch = launch
        self.server = server
        self.changed = Signal()  # Whenever a page may need a new picture.
        self.visitors = Visitors(
            launch.settings.language, launch.settings.score_signs, self.changed
        )
        self.home = HomeModel()
        self.form: SetupModel | None = None
        self.notices: tuple[Refusal, ...] = ()  # Why the last table was refused, or closed.
        self.starting: Entrance | None = None  # The home screen stays until the node has started.
        self.seat: PageSeat | None = None
        self.replay: ReplayModel | None = None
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
                    self.notices = (_as_refusal(error),)
        for visitor in [self.visitors.owner, *self.visitors.phones]:
            visitor.ended = "browser_goodbye"
        self.changed.notify()

    async def shut_out_phones_when_none_is_left(self) -> None:
        while True:
            await self.changed.until(lambda: self.server.phones_url and not self.visitors.phones)
            await trio.sleep(FAREWELL_SECONDS)
            if not self.visitors.phones:
                self.server.close_to_phones()

    def go(self, activity: Activity) -> None:
        self._next, self.notices, self.form = activity, (), None
        self._scope.cancel()

    def quit(self) -> None:
        self._quitting = True
        self._scope.cancel()

    async def open_saved(self, source: Path | bytes, file_name: str = "") -> None:
        """Replay a game. One that cannot be read is refused, and the screen stays as it was."""
        self.go(await _opened(source, file_name))

    def seat_of(self, visitor: Visitor) -> PageSeat | None:
        return visitor.seat if visitor.role == "friend" else self.seat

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
            await self._stay_home()
        elif isinstance(activity, Path):
            await self._replay(await _opened(activity))
        elif isinstance(activity, OpenReplay):
            await self._replay(activity)
        else:
            await self._sit(activity)

    async def _stay_home(self) -> None:
        def found(sighting: Sighting) -> None:
            self.home.sighting = sighting
            self.changed.notify()

        options, self.home.sighting = self.launch.options, Sighting()
        self._shown()
        async with background() as nursery:
            if options.network.mdns:
                nursery.start_soon(search, options.network.interface, found)
            listing = partial(list_games, options.home)
            self.home.games = await trio.to_thread.run_sync(listing, abandon_on_cancel=True)
            self.changed.notify()
            await trio.sleep_forever()

    def _shown(self) -> None:
        if self._on_shown:
            self._on_shown()
        self._on_shown = None
        self.changed.notify()

    async def _replay(self, replay: OpenReplay) -> None:
        self.replay = replay.model
        try:
            self._shown()
            await check_and_review(replay, self.changed)
        finally:
            self.replay = None

    async def _sit(self, start: Entrance) -> None:
        self.starting = start
        self.changed.notify()
        try:
            async with self.launch.sit(start) as node, background() as nursery:
                self._table, self.seat = (node, nursery), PageSeat(node.channel, self.changed)
                self.starting = None
                for channel in node.phones:
                    self._seat_friend(channel, nursery)
                self._shown()
                await self.seat.follow()
                self.notices = self.seat.scene.notices
        finally:
            self._table = self.seat = self.starting = None
            for phone in [phone for phone in self.visitors.phones if phone.role == "friend"]:
                self.visitors.dismiss(phone, "browser_table_closed")

    def _open_to_phones(self) -> None:
        self.server.open_to_phones(self.launch.options.network.interface)

    def _seat_friend(self, channel: SeatChannel, nursery: trio.Nursery) -> None:
        self._open_to_phones()
        seat = PageSeat(channel, self.changed)
        phone = self.visitors.invite(seat)

        async def follow() -> None:
            await seat.follow()
            self.visitors.dismiss(phone, "status_closed")

        nursery.start_soon(follow)


async def _opened(source: Path | bytes, file_name: str = "") -> OpenReplay:
    return await trio.to_thread.run_sync(OpenReplay, source, file_name, abandon_on_cancel=True)


def _as_refusal(error: Refusal | OSError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    return Refusal("file_error", file=error.filename or "?", reason=error.strerror)
