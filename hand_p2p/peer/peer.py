"""All that one computer decides, for a whole evening. Events go in, and effects come out."""

import math
from collections.abc import Callable

from msgspec.structs import replace

from hand_p2p.peer import events
from hand_p2p.peer.addresses import format_address
from hand_p2p.peer.effects import (
    Accept,
    Advertise,
    Close,
    Effect,
    FrameRead,
    KeepEvening,
    KeepLobby,
    Show,
    Store,
    WakeAt,
)
from hand_p2p.peer.exchange.desk import Desk
from hand_p2p.peer.files.kept_lobby import KeptLobby
from hand_p2p.peer.lobby.guest import GuestLobby, Joining
from hand_p2p.peer.lobby.host import HostLobby
from hand_p2p.peer.lobby.party import Party
from hand_p2p.peer.messages.advert import Advert, advertised_id
from hand_p2p.peer.messages.exchange import FRAME_START as EXCHANGE_FRAME_START
from hand_p2p.peer.options import Host, Join, Options, Solo, Watch
from hand_p2p.peer.people.kept import Evening, restore
from hand_p2p.peer.people.person import PERSON_ID_BYTES, Person, PersonId
from hand_p2p.peer.play.playing import REST_OF_STEP_SECONDS, Playing
from hand_p2p.peer.requests import Requests
from hand_p2p.peer.scene import Invitation, Scene
from hand_p2p.peer.stage import Context, Stage
from hand_p2p.peer.typed import cut_name, player_name
from hand_p2p.rules.refusal import Refusal
from hand_protocol.crypto.secret import Secret
from hand_protocol.errors import Invalid
from hand_protocol.sync.effects import Send, SpareHeartbeat

WRITE_AGAIN_SECONDS = 1.0


class Peer:
    def __init__(
        self,
        options: Options,
        random_bytes: Callable[[int], bytes],
        wall_clock: Callable[[], float],
    ) -> None:
        options = replace(options, name=cut_name(options.name))
        self._context = Context(options, random_bytes, wall_clock)
        self._screens = self._context.screens
        self._desk = Desk(self._context)
        self._requests = Requests(self._context, self._desk)
        self._stage = Stage(self._context)
        self._earlier: list[Playing] = []  # Tables that others may still be leaving.
        self._announced: dict[type, Effect] = {Accept: Accept(()), Advertise: Advertise(None)}
        self._evening_kept = Evening()
        self._lobby_kept: KeptLobby | None = None
        self._scenes_on_disk: dict[PersonId | None, Scene] = {}
        # After a write fails, play is paused until it and the sends behind it have been done.
        self._undone: list[Effect] = []
        self._disk_trouble: Refusal | None = None

    def handle(self, event: events.Event, now: float) -> list[Effect]:
        context = self._context
        context.now = max(context.now, now)
        if not isinstance(event, events.WriteFailed):
            self._scenes_on_disk = self._screens.table_scenes
        try:
            if isinstance(event, events.Frame):
                self._read(event, now)
            else:
                self._take(event)
                context.wake_moment = math.inf
                self._advance(is_tick=isinstance(event, events.Tick))
        except Refusal as refusal:
            if self._left_table and refusal.code not in ("unseated", "cannot_save"):
                self._go_back(refusal)
            else:
                context.give_up(refusal)
                self._end()
        if not isinstance(event, events.Frame) or self._screens.closed_by:
            self._announce()
        effects, context.effects = context.effects, []
        return [*effects, WakeAt(context.wake_moment)]

    @property
    def _tables(self) -> list[Playing]:
        return [*self._earlier, self._stage] if isinstance(self._stage, Playing) else self._earlier

    @property
    def _left_table(self) -> Playing | None:
        """The last one, while we are between it and the next."""
        return self._earlier[-1] if self._earlier and not isinstance(self._stage, Playing) else None

    def _take(self, event: events.Event) -> None:
        match event:
            case events.Tick():
                pass
            case events.Quit(is_interrupted):
                self._context.is_interrupted = is_interrupted
                self._end()
            case Host() | Solo() | Join() | Watch():
                self._open(event)
            case events.FilesOpened():
                self._begin_play(event)
            case events.LobbyOpened():
                self._return_to_lobby(event)
            case events.WriteFailed():
                self._pause(event)
            case events.Surroundings():
                self._look_around(event)
            case events.Intended() | events.ScreenOpened():
                self._requests.take(event, self._stage, self._disk_trouble)
            case events.ScreenSeen(screen, sight):
                self._screens.see(screen, sight, self._context.now)
            case events.EveningRecalled(data):
                self._screens.recall(Evening.decode(data))
                self._evening_kept = self._screens.evening
            case events.BotMoved():
                if isinstance(self._stage, Playing):
                    self._stage.bots.hear(event)
            case events.Consulted(job, result):
                self._desk.hear(job, result)
            case events.LibraryChanged():
                self._desk.note_change()
            case events.VisitFailed(refusal):
                self._stage.visit_failed(refusal)
            case events.Visited():
                self._stage = self._stage.visited(event) or self._stage
            case events.LinkOpened() | events.Arrived() | events.LinkClosed():
                self._use_link(event)

    def _open(self, opening: Host | Solo | Join | Watch) -> None:
        context = self._context
        context.watches = isinstance(opening, Watch)
        for name in context.options.phones:
            kept = Person(player_name(name), is_kept=True)
            context.people.everyone[context.random_bytes(PERSON_ID_BYTES)] = kept
        match opening:
            case Host(setup):
                party = Party(context)
                self._stage = HostLobby(context, party, party.lay_table(setup))
            case Solo(setup):
                party, bots = Party(context), setup.seats - 1 - len(context.options.phones)
                lobby = party.lay_table(replace(setup, bots=max(bots, 0)))
                self._stage = HostLobby(context, party, lobby)
            case Join(_, addresses, take_seat):
                self._stage = Joining(
                    context, Party(context), "take-seat" if take_seat else "play", addresses
                )
            case Watch(_, addresses):
                self._stage = Joining(context, Party(context), "watch", addresses)

    def _return_to_lobby(self, opened: events.LobbyOpened) -> None:
        context, kept, rematch = self._context, opened.kept, None
        if opened.last:
            self._earlier = [Playing(context, opened.last)]
            rematch = self._earlier[0].regrouping.return_to(kept.last_host)
        restore(context.people, kept.people)
        context.watches, self._lobby_kept = kept.watches, kept
        party = Party(context, Secret(kept.secret), rematch)
        if kept.lobby.host == party.secret.key:
            self._stage = HostLobby(context, party, kept.lobby, kept.places)
        else:
            self._stage = GuestLobby(context, party, kept.lobby, None, kept.at, kept.agreed_terms)

    def _keep_lobby(self, kept: KeptLobby | None) -> None:
        last = self._tables[-1] if self._tables else None
        if kept and last:
            kept = replace(kept, last_host=last.regrouping.host)
        if kept != self._lobby_kept:
            self._lobby_kept = kept
            self._context.emit(Store(last.match.chain.table if last else b"", KeepLobby(kept)))

    def _begin_play(self, opened: events.FilesOpened) -> None:
        self._keep_lobby(None)
        before, self._earlier = self._stage, self._tables
        self._stage = Playing(self._context, opened)
        self._announce_once(Accept(tuple(table.dialler.membership for table in self._tables)))
        for stage in dict.fromkeys([before, *self._earlier]):
            stage.hand_over()
        self._leave_if_only_watching()
        if opened.was_repaired:
            self._screens.notice("log", Refusal("log_repaired"))

    def _use_link(self, event: events.LinkOpened | events.Arrived | events.LinkClosed) -> None:
        try:
            match event:
                case events.Arrived():
                    self._stage.welcome(event)
                case events.LinkOpened(link, table, computer):
                    playing = next((p for p in self._tables if p.match.chain.table == table), None)
                    if playing is None:
                        raise Invalid("not_at_this_table")
                    playing.link_to(link, computer)
                case events.LinkClosed(link) if owner := self._owner_of(link):
                    owner.lose(link)
        except Invalid as invalid:
            self._refuse(event.link, invalid)

    def _read(self, frame: events.Frame, now: float) -> None:
        owner, was_useful = self._owner_of(frame.link), False
        steps = _steps_at(owner)
        if owner is None or owner.is_echo(frame.data):
            self._context.emit(FrameRead(frame.link, was_useful, steps))
            return
        try:
            if frame.data.startswith(EXCHANGE_FRAME_START):
                was_useful = owner is self._stage and self._desk.receive(frame.link, frame.data)
                self._context.wake_at(now)
            else:
                was_useful = not self._is_paused(owner) and owner.receive(frame.link, frame.data)
        except Invalid as invalid:
            self._refuse(frame.link, invalid)
        finally:
            self._context.emit(FrameRead(frame.link, was_useful, steps))
        # Other frames may be waiting, and one look will do for them all.
        is_part_of_step = was_useful and isinstance(owner, Playing) and _steps_at(owner) == steps
        self._context.wake_at(now + REST_OF_STEP_SECONDS if is_part_of_step else now)

    def _owner_of(self, link: int) -> Stage | None:
        return next((s for s in (self._stage, *self._earlier) if link in s.links), None)

    def _refuse(self, link: int, invalid: Invalid) -> None:
        self._context.emit(Close(link, invalid.code))
        if owner := self._owner_of(link):
            owner.lose(link)

    def _look_around(self, around: events.Surroundings) -> None:
        self._context.surroundings = around
        shown = tuple(map(format_address, around.addresses))
        self._screens.invitation = Invitation(around.code, around.port, shown)
        self._screens.notice("network", around.trouble)
        if around.code_was_replaced:
            self._screens.notice("code", Refusal("code_replaced"))

    def _is_paused(self, stage: Stage) -> bool:
        return bool(self._undone) and isinstance(stage, Playing)

    def _pause(self, failure: events.WriteFailed) -> None:
        """Keep the write and what must follow it. A screen shows only what is on the disk."""
        facts = {"path": str(self._context.options.home), "reason": failure.reason}
        self._screens.table_scenes = self._scenes_on_disk
        self._announced.pop(Show, None)
        if not self._scenes_on_disk:
            raise Refusal("cannot_save", **facts)
        self._disk_trouble = Refusal("disk_paused", **facts)
        for effect in failure.undone:
            if isinstance(effect, Store | Send):
                self._undone.append(effect)
            elif not isinstance(effect, Show | SpareHeartbeat | WakeAt):
                self._context.emit(effect)

    def _advance(self, *, is_tick: bool) -> None:
        context = self._context
        if not self._undone:
            self._disk_trouble = None
        self._screens.notice("disk", self._disk_trouble)
        context.wake_at(self._screens.take_attendance(context.now))
        if not self._undone:
            for table in self._earlier:
                table.serve()
        if (last := self._left_table) and last.regrouping.next_host() != last.regrouping.host:
            self._go_back(None)
        if not self._is_paused(self._stage) and (following := self._stage.advance()):
            self._earlier, self._stage = self._tables, following
            following.advance()
            context.wake_at(context.now)  # To tell the last table where we have gone.
        if not self._undone:
            self._desk.advance(self._stage)
        if (evening := self._screens.evening) != self._evening_kept and not self._undone:
            self._evening_kept = evening
            context.emit(Store(b"", KeepEvening(evening)))
        if not self._undone and (lobby := self._stage.kept_lobby()):
            self._keep_lobby(lobby)
        if self._screens.closed_by:
            self._end()
        elif self._undone and is_tick:
            context.effects += self._undone
            self._undone = []
            context.wake_at(context.now)
        elif self._undone:
            context.wake_at(math.floor(context.now) + WRITE_AGAIN_SECONDS)
        elif isinstance(self._stage, Playing) and self._stage.match.chain.length:
            self._end_earlier_tables()  # Everyone has signed step 0 here.

    def _go_back(self, why: Refusal | None) -> None:
        """From a lobby that has failed us, or that is not where the others are, to the last table.
        That then finds us another."""
        self._keep_lobby(None)
        self._stage.end()
        last = self._stage = self._earlier.pop()
        last.regrouping.give_up(why)
        self._context.wake_at(self._context.now)

    def _leave_if_only_watching(self) -> None:
        """Nobody at the last table waits to hear from a watcher."""
        if self._earlier and not self._earlier[-1].match.own_seats:
            self._earlier.pop().end()

    def _end_earlier_tables(self) -> None:
        while self._earlier:
            self._earlier.pop().end()

    def _end(self) -> None:
        self._undone.clear()
        if not self._context.is_interrupted:
            self._keep_lobby(None)
        self._end_earlier_tables()
        self._stage.end()
        self._stage = Stage(self._context)

    def _announce(self) -> None:
        self._announce_once(Accept(tuple(table.dialler.membership for table in self._tables)))
        self._announce_once(Advertise(self._advert()))
        if scenes := self._screens.scenes(self._context.wall_time):
            self._announce_once(Show(scenes))
        self._requests.answer()

    def _announce_once(self, effect: Accept | Advertise | Show) -> None:
        if effect != self._announced.get(type(effect)):
            self._announced[type(effect)] = effect
            self._context.emit(effect)

    def _advert(self) -> Advert | None:
        nonce, around = self._stage.advertised_nonce, self._context.surroundings
        scene = self._screens.public
        if nonce is None or around is None or scene is None:
            return None
        return Advert(
            table=advertised_id(nonce),
            name=self._context.options.name,
            variant=scene.sheet.rules.variant,
            seats=len(scene.players),
            taken=sum(player is not None for player in scene.players),
            started=scene.phase != "lobby",
            port=around.port,
        )


def _steps_at(stage: Stage | None) -> int:
    return stage.match.chain.length if isinstance(stage, Playing) else 0
