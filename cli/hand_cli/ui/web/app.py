"""What the page's owner is doing: looking at the home screen, sitting at a table, or replaying."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import trio
from msgspec.structs import replace

from hand_cli.launch import Launch
from hand_cli.nearby.searching import search
from hand_cli.present.coach.trend import Losses
from hand_cli.present.home import HomeModel, Sighting
from hand_cli.present.setup import SetupModel
from hand_cli.saved.checked import OpenReplay
from hand_cli.saved.pad_file import Scoring
from hand_cli.ui.changes import soon_in_trio
from hand_cli.ui.web.asides import Asides, opened
from hand_cli.ui.web.last_port import last_port, note_port
from hand_cli.ui.web.replay_viewer import Viewing
from hand_cli.ui.web.seat import PageSeat
from hand_cli.ui.web.served_pad import ServedPad
from hand_cli.ui.web.served_table import ServedTable
from hand_cli.ui.web.server import WebServer
from hand_cli.ui.web.visitors import Owner, Visitor
from hand_p2p.league.leagues import FRIENDS, SOLO, LeagueScope
from hand_p2p.library.background import FIRST_READS
from hand_p2p.library.snapshot import Snapshot
from hand_p2p.node.net.interfaces import interfaces
from hand_p2p.peer.addresses import for_phones, on_vpn
from hand_p2p.peer.options import Entrance
from hand_p2p.rules.refusal import Refusal
from hand_p2p.tasks import Signal, background

if TYPE_CHECKING:
    from hand_p2p.library.deleting import Deleted
    from hand_p2p.library.importing import Importer

Activity = Entrance | Scoring | Path | OpenReplay | None  # None is the home screen.

ADDRESS_SECONDS = 1.0  # Between looks at this computer's addresses.
FAREWELL_SECONDS = 1.0  # For a page to hear why its socket is about to close.


class WebApp:
    def __init__(self, launch: Launch, server: WebServer) -> None:
        self.launch = launch
        launch.options = replace(launch.options, serves_phones=True)
        self.server = server
        self.changed = Signal()  # Whenever a page may need a new picture.
        self.owner = Owner(launch.settings.language, launch.settings.score_signs)
        self.open_pages = 0
        self.home = HomeModel()
        self.form: SetupModel | None = None
        self.notices: tuple[Refusal, ...] = ()  # Why the last table was refused, or closed.
        self.starting: Entrance | None = None  # The home screen stays until the node has started.
        self.table: ServedTable | None = None
        self.pad: ServedPad | None = None
        self.deleted: Deleted | None = None  # The last game that was, to bring back.
        self.is_list_current = False  # On coming home, the files are first looked at again.
        self.importer: Importer | None = None
        self.told: list[str] = []  # Of the files that were last dropped on the page.
        self.vpn_hosts: list[str] = []
        self.asides: Asides | None = None
        self.losses: Losses = {}  # Of the games that have been reviewed for a trend.
        self._scope = trio.CancelScope()
        self._next: Activity = None
        self._quitting = False
        self._on_shown: Callable[[], object] | None = None

    @property
    def venue(self) -> ServedTable | ServedPad | None:
        """What phones can come to, if anything."""
        venue = self.table or self.pad
        return venue if venue and venue.is_open_to_phones else None

    @property
    def visitors(self) -> list[Visitor]:
        return [self.owner, *(self.venue.phones.values() if self.venue else ())]

    @property
    def group(self) -> str:
        """The id of the one that is playing, if this laptop keeps its league."""
        at_table = self.table.own_screen.scene.group if self.table else None
        group = self.pad.model.pad.group if self.pad else None
        return at_table.group.id if at_table and at_table.is_kept else group.id if group else ""

    @property
    def is_going_to_sit(self) -> bool:
        return bool(self.table or self.starting or self._next)

    @property
    def snapshot(self) -> Snapshot:
        return self.launch.library.snapshot or Snapshot()

    def scopes_for(self, visitor: Visitor) -> list[LeagueScope]:
        """The leagues that they may see, the likeliest first. A phone sees only its table's."""
        snapshot = self.snapshot
        groups = [each.group.id for each in snapshot.kept_groups]
        here = [self.group] if self.group in groups else []
        if visitor is not self.owner:
            return here
        likeliest = FRIENDS if snapshot.has_friends else SOLO
        return list(dict.fromkeys([*here, *groups, likeliest, FRIENDS, SOLO]))

    def signs_for(self, visitor: Visitor) -> str:
        is_theirs = visitor.signs != "usual"
        return visitor.signs if is_theirs else self.launch.evening_signs or visitor.signs

    async def follow_library(self) -> None:
        soon = soon_in_trio(self.changed)
        with self.launch.background.following(lambda _: soon(lambda: None), checks=True):
            await trio.sleep_forever()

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
        self.owner.ended = "browser_goodbye"
        self.changed.notify()

    async def serve_phones(self) -> None:
        """Keep a port open on each of this computer's addresses, while phones are welcome."""
        interface, server = self.launch.options.network.interface, self.server
        home = self.launch.options.home
        while True:
            await self.changed.until(lambda: self.venue)
            invitation = self.table and self.table.own_screen.scene.invitation
            node_port = invitation.port if invitation else 0
            port = last_port(home, node_port)
            while self.venue:
                before = server.for_phones
                ours = interfaces()
                self.vpn_hosts = on_vpn(ours)
                server.open_to_phones(for_phones(interface, ours), port)
                if server.for_phones != before:
                    port = next((port for _, port in server.for_phones), port)
                    note_port(home, node_port, port)
                    self.changed.notify()
                await trio.sleep(ADDRESS_SECONDS)
            server.open_to_phones([], 0)

    def go(self, activity: Activity) -> None:
        self._next, self.notices, self.form = activity, (), None
        self.told, self.deleted, self.owner.league = [], None, None
        self._scope.cancel()

    def quit(self) -> None:
        self._quitting = True
        self._scope.cancel()

    async def open_saved(self, source: Path | bytes, file_name: str = "") -> None:
        self.go(await opened(self.launch, source, file_name))

    def tell(self, refusal: Refusal) -> None:
        """Why a file cannot be opened stays on the home screen, until something else is done."""
        if self.table is None and self.pad is None:
            self.go(None)
            refusal.__cause__ = refusal.__context__ = None  # Their frames hold the whole file.
            self.notices = (refusal.with_traceback(None),)

    def note_sight(self, visitor: Visitor) -> None:
        """One of their pages has opened, closed, or come into or gone out of sight."""
        if self.table and not visitor.ended:
            self.table.note_sight(visitor)
        self.changed.notify()

    def seat_of(self, visitor: Visitor) -> PageSeat | None:
        if visitor.viewing:
            return visitor.viewing.practising.seat if visitor.viewing.practising else None
        if visitor.lesson and visitor.lesson.seat:
            return visitor.lesson.seat
        return self.table.seat_of(visitor) if self.table else None

    async def _do(self, activity: Activity) -> None:
        if activity is None:
            await self._stay_home()
        elif isinstance(activity, Path):
            await self._replay(await opened(self.launch, activity))
        elif isinstance(activity, Scoring):
            await self._keep_score(activity)
        elif isinstance(activity, OpenReplay):
            await self._replay(activity)
        else:
            await self._sit(activity)

    async def _stay_home(self) -> None:
        def found(sighting: Sighting) -> None:
            self.home.sighting = sighting
            self.changed.notify()

        options, self.home.sighting = self.launch.options, Sighting()
        async with self._with_asides(None) as nursery:
            self._shown()
            if options.network.mdns:
                nursery.start_soon(search, options.network.interface, found)
            await trio.to_thread.run_sync(self.launch.library.refresh, FIRST_READS)
            self.is_list_current = True
            self.changed.notify()
            await trio.sleep_forever()

    async def _keep_score(self, scoring: Scoring) -> None:
        launch = self.launch
        self.pad = pad = await trio.to_thread.run_sync(ServedPad, launch, scoring, self.owner)
        self.is_list_current = False
        launch.keep_direction(pad.model.pad.rules)
        try:
            self._shown()
            await trio.sleep_forever()
        finally:
            with trio.CancelScope(shield=True):
                await pad.close(is_interrupted=launch.is_interrupted)
            self.pad = None
            self.changed.notify()

    def _shown(self) -> None:
        if self._on_shown:
            self._on_shown()
        self._on_shown = None
        self.changed.notify()

    async def _replay(self, replay: OpenReplay) -> None:
        replay.model.know_viewer(self.launch.settings.name)
        self.owner.viewing = Viewing(replay, self.launch, self.changed, trio.Lock())
        try:
            self._shown()
            await self.owner.viewing.run()
        finally:
            self.owner.viewing = None
            self.changed.notify()

    @asynccontextmanager
    async def _with_asides(self, table: ServedTable | None) -> AsyncIterator[trio.Nursery]:
        async with background() as nursery:
            asides = self.asides = Asides(self.launch, self.changed, nursery, table)
            try:
                yield nursery
            finally:
                asides.is_open, self.asides = False, None

    async def _close_form_at_each_start(self, table: ServedTable) -> None:
        while True:
            await self.changed.until(lambda: self.form and table.own_screen.scene.phase != "lobby")
            self.form = None
            self.changed.notify()

    async def _sit(self, start: Entrance) -> None:
        self.starting = start
        self.changed.notify()
        try:
            async with self.launch.sit(start) as node, background() as nursery:
                table = ServedTable(node, self.owner, self.changed, nursery)
                self.table, self.starting, self.is_list_current = table, None, False
                nursery.start_soon(self._close_form_at_each_start, table)
                async with self._with_asides(table):
                    self._shown()
                    await table.own_screen.follow()
                self.notices = table.own_screen.scene.notices
        finally:
            self.table = self.starting = None
            self.changed.notify()


def _as_refusal(error: Refusal | OSError) -> Refusal:
    if isinstance(error, Refusal):
        return error
    return Refusal("file_error", file=error.filename or "?", reason=error.strerror)
