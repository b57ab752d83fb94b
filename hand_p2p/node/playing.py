"""A started table at a node: its match, files and links, joined to the chairs."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from contextlib import suppress

import trio
from msgspec.structs import replace

from hand_p2p.game.errors import as_refusal
from hand_p2p.game.fold import start_chain
from hand_p2p.game.naming import cheat_of
from hand_p2p.game.players import Cheat
from hand_p2p.node.bot_seats import BotSeats
from hand_p2p.node.driver import Driver, Paused
from hand_p2p.node.mesh import Mesh
from hand_p2p.node.net.link import Link
from hand_p2p.node.premises import Premises
from hand_p2p.node.sitting import OWN
from hand_p2p.node.store.game_files import GameFiles, disk_refusal
from hand_p2p.node.store.seat_file import SeatFile, SeatNotes, storable
from hand_p2p.peer.lobby_messages import Arrive, Purpose, Start
from hand_p2p.peer.match import Match
from hand_p2p.peer.scene_building import scene_of
from hand_p2p.rules.intents import Autoplay, Intent, Leave, LobbyIntent, Ready
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.crypto.secret import Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.evidence import Evidence
from hand_protocol.log.history import History
from hand_protocol.log.roster import computers
from hand_protocol.reseat.agreement import former_seats

TICK_SECONDS_MIN = 0.2
GOODBYE_SECONDS = 3.0


async def begin(premises: Premises, ticket: SeatFile, purpose: Purpose = "play") -> Playing:
    """Start on a table of which this computer has no log yet."""
    with as_refusal():
        table = start_chain(ticket.charter).table
    ticket = replace(ticket, watches=purpose == "watch")
    files = GameFiles.create(premises.options.home, table, ticket)
    return await take_up(premises, files, None, purpose)


async def take_up(
    premises: Premises, files: GameFiles, steps: list[bytes] | None, purpose: Purpose
) -> Playing:
    """`steps` is the log that an earlier process left, if there was one. This closes the files."""
    try:
        with as_refusal():
            start = start_chain(files.ticket.charter)
            history = await trio.to_thread.run_sync(History, start, steps or ())
        convictions = await trio.to_thread.run_sync(files.convictions)
    except BaseException:
        files.close()
        raise
    secret, launch = Secret(files.ticket.secret), secrets.token_bytes(16)
    signed, resumed = files.ticket.signed, steps is not None
    match = Match(
        history,
        secret,
        launch,
        time.monotonic(),
        signed=signed,
        resumed=resumed,
        convictions=convictions,
    )
    playing = Playing(premises, match, files, purpose, resumed)
    await premises.nursery.start(playing.run)
    return playing


class Playing:
    def __init__(
        self, premises: Premises, match: Match, files: GameFiles, purpose: Purpose, resumed: bool
    ) -> None:
        self._premises = premises
        self._sitting = premises.sitting
        self._match = match
        self._files = files
        self._purpose = purpose
        self._resumed = resumed
        self._mesh = Mesh(premises, match, lambda: files.ticket)
        self._driver = self._mesh.driver = Driver(match, files, self._mesh.post, self._look)
        self._bots = BotSeats(match, self._driver, premises)
        self._lines_shown = 0
        self._cheats: dict[Evidence, Cheat] = {}
        self._next: Start | None = None
        self._ending = trio.Event()
        self._signed_by_all = trio.Event()

        options, agreement = premises.options, match.replica.agreement
        agreement.drop_after_seconds = options.drop_after_seconds
        agreement.goes_along = options.auto is not None
        agreement.newcomer_name = None if purpose == "watch" else options.name
        own, former = match.own_seats, former_seats(match.chain, match.replica.secret.key)
        holders = [match.chain.roster[seat] for seat in own] or [holder for _, holder in former]
        self._chairs = [OWN, *(holder.salt for holder in holders if holder.kind == "phone")]

    async def run(self, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED) -> None:
        door, table = self._premises.door, self._match.chain.table
        try:
            async with trio.open_nursery() as nursery:
                self._sitting.stage = self
                self._look()()
                if door is not None:
                    door.rooms[table], door.welcome = self._mesh, self._welcome
                    nursery.start_soon(self._mesh.keep_dialling, self._purpose, self._move_on)
                nursery.start_soon(self._tick)
                nursery.start_soon(self._bots.play)
                task_status.started()
                await self._ending.wait()
                await self._hand_over()
                nursery.cancel_scope.cancel()
        finally:
            self._signed_by_all.set()
            self._mesh.close()
            if door is not None:
                del door.rooms[table]
            with trio.CancelScope(shield=True):
                await self._driver.stop()
            self._update_ticket()
            if not self._mesh.knows(self._mesh.secret.key) and not self._files.ticket.signed[0]:
                self._files.forget_seat()
            never_began = not self._match.chain.length and (self._next or self._purpose == "watch")
            self._files.close(discard=bool(never_began))

    def stir(self) -> None:
        self._bots.stir()

    async def add_phone(self, name: str) -> bytes:
        raise Illegal("table_started")

    async def act(self, chair: bytes, intent: Intent) -> None:
        assert not isinstance(intent, Autoplay)
        if isinstance(intent, Leave):
            await self._leave(chair)
        elif isinstance(intent, LobbyIntent):
            if intent != Ready():  # That one can cross the start on its way.
                raise Illegal("table_started")
        else:
            try:
                await self._driver.run(
                    lambda: self._match.act(self._match.seat_with(chair), intent)
                )
            except Paused:
                raise self._disk_notice() or Illegal("table_is_closed") from None

    async def _leave(self, chair: bytes) -> None:
        if chair != OWN:
            # Its keys are ours, so nobody else has to know. A bot plays on from its cards.
            self._sitting.autoplay[chair] = "normal"
            self._sitting.close(Refusal("you_left"), chair)
            self.stir()
            return
        replica = self._match.replica
        with suppress(Paused):
            await self._driver.run(lambda: setattr(replica, "leaving", True))
        with trio.move_on_after(GOODBYE_SECONDS):
            while self._mesh.is_linked and self._is_still_expected():
                await trio.sleep(0.05)
        self._sitting.close(Refusal("you_left"))
        self._ending.set()

    def _is_still_expected(self) -> bool:
        scene = self._sitting.channel.scene
        return scene.phase == "playing" and scene.seat is not None and not scene.left_behind_by

    async def _welcome(self, link: Link, arrive: Arrive) -> None:
        chain = self._match.chain
        if arrive.purpose == "play":
            raise Invalid("table_started")
        if arrive.purpose == "take-seat" and all(holder.kind != "bot" for holder in chain.roster):
            raise Invalid("no_bot_seat")
        link.send(Start(chain.charter, self._files.ticket.addresses))
        await self._mesh.serve(link, None)

    async def _tick(self) -> None:
        while True:
            with suppress(Paused):
                await self._driver.run(self._update_ticket)
            self._sitting.notice("disk", self._disk_notice())
            await trio.sleep(max(self._match.replica.beat_due - time.monotonic(), TICK_SECONDS_MIN))

    def _disk_notice(self) -> Refusal | None:
        error = self._driver.disk_error
        return disk_refusal("disk_paused", self._premises.options.home, error) if error else None

    def _update_ticket(self) -> None:
        """Keep where everyone was last heard from, for a resume on a network without mDNS."""
        replica, old, door = self._match.replica, self._files.ticket, self._premises.door
        if door is None:
            return
        replica.addresses = self._premises.addresses
        book = dict(old.addresses) | {replica.secret.key: replica.addresses}
        book |= {b.computer: b.addresses for b in replica.presence.fresh_beats() if b.addresses}
        known = tuple((key, book[key]) for key in computers(replica.chain.roster) if key in book)
        ticket = replace(old, addresses=known, port=door.port, code=door.guard.code)
        with suppress(OSError):
            if ticket != old:
                self._files.keep(ticket)
            self._files.keep_notes(SeatNotes(door.guard.spent))

    def _look(self) -> Callable[[], None]:
        """In the worker, which alone may read the match. Returns what the event loop should do."""
        match, replica, files = self._match, self._match.replica, self._files
        # A player who lacks the last step may still want it from us, so we can resume once more.
        if match.is_over and (self._resumed or not replica.laggards()):
            files.forget_seat()
        for conviction in replica.cheats.values():
            if conviction.evidence not in self._cheats:
                file = str(files.evidence_path(conviction))
                self._cheats[conviction.evidence] = replace(cheat_of(conviction), file=file)
        extras = {"file": str(files.log), "cheats": tuple(self._cheats.values())}
        scenes = {
            at: replace(scene_of(match, match.seat_with(at)), **extras) for at in self._chairs
        }
        lines = [line for line in replica.chat.lines if line[0] > self._lines_shown]
        self._lines_shown += len(lines)
        asked, chain, charter = self._bots.look(), match.chain, match.next_table.charter

        def show() -> None:
            if chain.length:
                self._signed_by_all.set()
            if self._sitting.stage is not self:
                return
            for _, seat, text in lines:
                self._sitting.hear(seat, chain.roster[seat].name, text)
            self._sitting.show(scenes)
            self._bots.ask(asked)
            seated = scenes[OWN].seat is not None and not self._ending.is_set()
            self._premises.advertise(chain.charter.nonce, scenes[OWN] if seated else None)
            if charter is not None:
                self._move_on(Start(charter, ()))

        return show

    def _move_on(self, start: Start) -> None:
        if not self._ending.is_set():
            self._next = start
            self._ending.set()

    async def _hand_over(self) -> None:
        if self._premises.door is not None:
            self._premises.door.welcome = None
        if self._next is None:
            self._premises.advertise(b"", None)
            return
        old = self._files.ticket
        ours = (at for key, ats in old.addresses if key != self._mesh.secret.key for at in ats)
        at = storable((*ours, *old.at))
        ticket = SeatFile(
            self._match.next_table.secret.seed, self._next.charter, code=old.code, at=at
        )
        try:
            following = await begin(self._premises, ticket, self._purpose)
        except Refusal as refusal:
            self._sitting.close(refusal)
            return
        self._files.forget_seat()
        # The others learn of the next table from our heartbeats at this one.
        await following._signed_by_all.wait()
