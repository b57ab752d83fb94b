"""The stage of a started table. It joins the match to the people, the links and the files."""

from collections.abc import Collection

from msgspec.structs import replace

from hand_p2p.game.errors import as_refusal
from hand_p2p.game.fold import start_chain
from hand_p2p.game.naming import cheat_of
from hand_p2p.game.players import Cheat
from hand_p2p.peer.effects import Close
from hand_p2p.peer.events import Arrived, FilesOpened, Visited
from hand_p2p.peer.lobby.messages import Start
from hand_p2p.peer.play import notes, regrouping
from hand_p2p.peer.play.ballots import Voting
from hand_p2p.peer.play.bot_seats import BotSeats
from hand_p2p.peer.play.company import Company
from hand_p2p.peer.play.dialling import Dialler
from hand_p2p.peer.play.keeping import Keeper
from hand_p2p.peer.play.match import Match
from hand_p2p.peer.screens import OWNER
from hand_p2p.peer.stage import WATCHERS_MAX, Context, Stage, Wait
from hand_p2p.rules.intents import (
    Again,
    Autoplay,
    Cover,
    Decline,
    Intent,
    KeepWork,
    Leave,
    LobbyIntent,
    Ready,
)
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.crypto.secret import Key, Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.evidence import Evidence
from hand_protocol.log.history import History
from hand_protocol.reseat.agreement import former_seats

GOODBYE_SECONDS = 3.0
# The entries of one step come close together, and there is little to do until the last of them.
REST_OF_STEP_SECONDS = 0.05


class Playing(Stage):
    def __init__(self, context: Context, opened: FilesOpened) -> None:
        super().__init__(context)
        self.match = match = _match_from(context, opened)
        self.bots = BotSeats(context, match)
        self.dialler = Dialler(context, match)
        self._keeper = Keeper(context, match, opened)
        self._lines_shown = 0
        self._works = opened.works
        self._cheats: dict[Evidence, Cheat] = {}
        self._goodbye_ends: float | None = None
        self._has_moved_on = False
        self._company = Company(context, match, opened.notes.phones_left)
        if opened.steps is not None:
            context.was_host = opened.notes.was_host

    @property
    def links(self) -> Collection[int]:
        return self.dialler.links

    @property
    def advertised_nonce(self) -> bytes | None:
        return self.match.chain.charter.nonce if self.match.own_seats else None

    def advance(self) -> Stage | None:
        self.bots.move()
        self.serve()
        if self._has_moved_on:
            return None
        self._note_return()
        self._show()
        self.bots.ask()
        if self._goodbye_ends is not None:
            self._say_goodbye(self._goodbye_ends)
        elif (charter := self.match.next_table.charter) is not None:
            self._move_on(Start(charter, ()))
        elif (host := regrouping.next_host(self.match, self._company)) is not None:
            return self._regroup(host)
        return None

    def serve(self) -> None:
        """All that the other players need of us. It goes on for a while after we have moved on,
        since they learn of the next table from our heartbeats at this one."""
        context, replica, company = self._context, self.match.replica, self._company
        replica.addresses = context.addresses
        replica.presence.tick(context.now)
        company.notes.links &= self.dialler.links.keys()
        company.update()
        has_signed = self.match.work(context.now)
        self._keeper.pass_on_effects()
        self.bots.wind_clock()
        company.timed_out = self.bots.timed_out
        company.tell()
        self._keeper.phones_left = company.left
        self._keeper.update()
        self.dialler.advance(self._keeper.seat)
        context.wake_at(replica.beat_due)
        if has_signed:
            # One signature at a time: a proof is slow, and what came meanwhile is read first.
            is_awaited = not set(self.match.own_seats).isdisjoint(replica.awaited)
            context.wake_at(context.now + (0 if is_awaited else REST_OF_STEP_SECONDS))

    def act(self, salt: bytes, intent: Intent) -> Wait | None:
        assert not isinstance(intent, Autoplay | KeepWork)
        seat = self.match.seat_with(salt)
        self.match.replica.presence.tick(self._context.now)
        if isinstance(intent, Leave):
            return self._leave(salt)
        if isinstance(intent, Voting | Decline):
            if salt not in self._company.salts:
                raise Illegal("you_have_no_seat")
            self._company.ballots.cast(salt, intent)
            if isinstance(intent, Again) and not self._context.options.auto:
                self._screens.person(salt).autoplay = None  # They are evidently back.
        elif isinstance(intent, Cover):
            if seat is None:
                raise Illegal("you_have_no_seat")
            self._company.cover(intent.seat)
        elif not isinstance(intent, LobbyIntent):
            self.match.act(seat, intent)
        elif intent != Ready():  # That one can cross the start on its way.
            raise Illegal("table_started")
        return None

    def keep_work(self, salt: bytes, data: bytes) -> None:
        self._keeper.keep_work(salt, data)

    def add_phone(self, name: str, salt: bytes) -> None:
        self._company.ask_for_seat(name, salt)

    def link_to(self, link: int, computer: Key | None) -> None:
        self.match.replica.presence.tick(self._context.now)
        self.dialler.add(link, computer)
        self._company.notes.add_link(link)

    def welcome(self, arrived: Arrived) -> None:
        chain, purpose = self.match.chain, arrived.arrive.purpose
        if purpose == "play":
            raise Invalid("table_started")
        if not self.match.hears_table:  # Or two who are both lost would settle for each other.
            raise Invalid("not_the_host")
        if list(self.dialler.links.values()).count(None) >= WATCHERS_MAX:
            raise Invalid("too_many_watchers")
        if purpose == "take-seat" and all(holder.kind != "bot" for holder in chain.roster):
            raise Invalid("no_bot_seat")
        self._context.send(arrived.link, Start(chain.charter, self._keeper.seat.addresses))
        self.link_to(arrived.link, None)

    def visited(self, visit: Visited) -> None:
        self.dialler.end_visit()
        answer = visit.answer
        if isinstance(answer, Start) and answer.charter == self.match.chain.charter:
            self.link_to(visit.link, None)
            return
        self._context.emit(Close(visit.link))
        if isinstance(answer, Start) and not self._has_moved_on:
            self._move_on(answer)  # The players whom we watch have gone on to another table.

    def visit_failed(self, refusal: Refusal) -> None:
        self.dialler.end_visit()
        if refusal.code in ("wrong_code", "code_used_up"):
            raise refusal

    def is_echo(self, frame: bytes) -> bool:
        return self.match.replica.is_echo(frame)

    def receive(self, link: int, frame: bytes) -> bool:
        self.match.replica.presence.tick(self._context.now)
        if frame.startswith(notes.FRAME_START):
            self._company.notes.hear(frame, link)
            return False
        try:
            return self.match.replica.receive(link, frame)
        finally:
            self._keeper.pass_on_effects()

    def lose(self, link: int) -> None:
        self.dialler.remove(link)

    def hand_over(self) -> None:
        self._keeper.forget_seat()

    def end(self) -> None:
        super().end()
        self._keeper.close(has_moved_on=self._has_moved_on)

    def _leave(self, salt: bytes) -> Wait | None:
        if salt != OWNER:
            self._screens.let_go(salt, Refusal("you_left"))
            return None
        if self.match.is_alone:
            self.match.replica.agreement.stop = True  # Nobody is left to play it.
        else:
            self.match.replica.leaving = self._keeper.has_left = True
        self._goodbye_ends = self._goodbye_ends or self._context.now + GOODBYE_SECONDS
        return Wait(lambda: False, 2 * GOODBYE_SECONDS)  # Until the screen closes.

    def _say_goodbye(self, ends: float) -> None:
        """Stay until the others have gone on without us, so that we know that they heard."""
        scene = self._screens.table_scenes[OWNER]
        is_expected = scene.phase == "playing" and scene.seat is not None
        is_heard = self.match.is_alone or (self.links and not scene.left_behind_by)
        if is_expected and is_heard and self._context.now < ends:
            self._context.wake_at(ends)
        else:
            self._screens.close(Refusal("you_left"))

    def _note_return(self) -> None:
        """Someone who resumes a game that they left is told why nothing may happen."""
        replica, keeper = self.match.replica, self._keeper
        if replica.reseating.may_play and not replica.leaving:
            keeper.has_left = False
        is_alone = keeper.has_left and not replica.leaving and not replica.presence.fresh_beats()
        self._screens.notice("left", Refusal("left_and_waiting") if is_alone else None)
        chain, former = replica.chain, former_seats(replica.chain, replica.secret.key)
        taken = [chain.roster[seat] for seat, holder in former if holder.kind == "person"]
        is_taken = not self.match.own_seats and taken and taken[0].kind in ("person", "phone")
        notice = Refusal("your_seat_was_given", name=taken[0].name) if is_taken else None
        self._screens.notice("seat", notice)

    def _regroup(self, host: Key) -> Stage:
        context, match, company, seat = self._context, self.match, self._company, self._keeper.seat
        self._has_moved_on = True
        self._screens.notice("seat", None)
        self._keeper.forget_seat()
        if host != match.replica.secret.key:
            at = self.dialler.addresses_of(seat, host)
            return regrouping.go_to_lobby(context, match, company, at, watches=seat.watches)
        company.lobby_code = seat.code
        return regrouping.open_lobby(context, match, company)

    def _move_on(self, start: Start) -> None:
        seat, own_key = self._keeper.seat, self.match.replica.secret.key
        theirs = (at for key, known in seat.addresses if key != own_key for at in known)
        secret = self.match.next_table.secret
        self._context.go_to_table(secret, start, (*theirs, *seat.at), watches=seat.watches)
        self._has_moved_on = True

    def _show(self) -> None:
        match, replica = self.match, self.match.replica
        for conviction in replica.cheats.values():
            if conviction.evidence not in self._cheats:
                file = str(self._keeper.evidence_path(conviction))
                self._cheats[conviction.evidence] = replace(cheat_of(conviction), file=file)
        for number, seat, text in replica.chat.lines:
            if number > self._lines_shown:
                self._lines_shown = number
                self._screens.hear(seat, match.chain.roster[seat].name, text)
        log, cheats = str(self._keeper.log), tuple(self._cheats.values())
        self._screens.show(
            {
                salt: replace(scene, file=log, cheats=cheats, work=self._works.get(salt, b""))
                for salt, scene in self._company.scenes().items()
            }
        )


def _match_from(context: Context, opened: FilesOpened) -> Match:
    seat, options = opened.seat, context.options
    with as_refusal():
        history = History(start_chain(seat.charter), opened.steps or ())
    match = Match(
        history,
        Secret(seat.secret),
        context.random_bytes(16),
        context.now,
        signed=seat.signed,
        resumed=opened.steps is not None,
        convictions=opened.convictions,
    )
    agreement = match.replica.agreement
    agreement.drop_after_seconds = options.drop_after_seconds
    agreement.thrown_out = set(opened.notes.thrown_out)
    agreement.goes_along = options.auto is not None
    agreement.newcomer_name = None if seat.watches else options.name
    return match
