"""A guest's side of a lobby, or a watcher's, from the first call to the start of play."""

from collections.abc import Collection

from hand_p2p.game.errors import as_refusal
from hand_p2p.peer.addresses import Address
from hand_p2p.peer.effects import Close, Visit
from hand_p2p.peer.events import Visited
from hand_p2p.peer.lobby.gathering import Gathering
from hand_p2p.peer.lobby.messages import (
    Agree,
    Arrive,
    FromGuest,
    FromHost,
    Purpose,
    Sit,
    Stand,
    Start,
    Talk,
)
from hand_p2p.peer.lobby.party import Party
from hand_p2p.peer.lobby.seats import Lobby
from hand_p2p.peer.stage import Context, Stage, Wait
from hand_p2p.rules.refusal import Refusal
from hand_protocol.errors import Invalid
from hand_protocol.sync.handshake import read

ANSWER_SECONDS = 3.0


class Joining(Stage):
    """We have called with the code, and do not yet know whether the table has started."""

    def __init__(self, context: Context, purpose: Purpose, at: tuple[Address, ...]) -> None:
        super().__init__(context)
        self._party = Party(context)
        self._watches = purpose == "watch"
        self._at = at
        people = () if self._watches else self._party.people()
        context.emit(Visit(at, Arrive(purpose, people, context.addresses)))

    def visited(self, visit: Visited) -> Stage | None:
        context, answer = self._context, visit.answer
        if isinstance(answer, Lobby):
            return GuestLobby(context, self._party, answer, visit.link, self._at)
        context.emit(Close(visit.link))  # The game makes and mends its own links.
        context.go_to_table(self._party.secret, answer, self._at, watches=self._watches)
        return None

    def visit_failed(self, refusal: Refusal) -> None:
        raise refusal


class GuestLobby(Gathering):
    def __init__(
        self, context: Context, party: Party, lobby: Lobby, link: int, at: tuple[Address, ...]
    ) -> None:
        with as_refusal():
            lobby.check()
        super().__init__(context, party, lobby)
        self._link = link
        self._at = at
        self._plays = lobby.seat_of(self._key) is not None
        self._last_agreed: int | None = None

    @property
    def links(self) -> Collection[int]:
        return () if self._has_started else (self._link,)

    def receive(self, link: int, frame: bytes) -> bool:
        with as_refusal():
            message: FromHost = read(frame, FromHost)  # type: ignore[arg-type]
            if isinstance(message, Start):
                self._start(message)
            elif isinstance(message, Talk):
                self._hear(message)
            elif message != self._lobby:
                self._see(message)
        return False

    def lose(self, link: int) -> None:
        raise Refusal("lobby_gone")

    def _start(self, start: Start) -> None:
        # We sign only what we were shown, under the rules that our player agreed to. Taking that
        # agreement back can cross the start on its way, and is then too late.
        agreed = self._lobby.revision in (self._readiness(), self._last_agreed)
        if start.charter != self._lobby.charter or (self._plays and not agreed):
            raise Invalid("host_changed_table")
        self._context.emit(Close(self._link))
        self._has_started = True
        self._context.go_to_table(self._party.secret, start, self._at, watches=not self._plays)

    def _see(self, lobby: Lobby) -> None:
        lobby.check()
        old, secret = self._lobby, self._party.secret
        ours = [holder for holder in lobby.holders if holder.computer == self._key]
        if (
            (lobby.terms != old.terms and lobby.revision <= old.revision)
            or (lobby.seat_of(self._key) is not None) != self._plays
            or any(h.kind == "bot" or h.key != secret.for_seat(h.salt).key for h in ours)
        ):
            raise Invalid("host_changed_table")
        self._lobby = lobby
        if lobby.revision != old.revision:
            self._beat()

    def _beat(self) -> None:
        self._context.send(self._link, Agree(self._readiness()))

    def _tell_host(self, message: FromGuest) -> Wait:
        if isinstance(message, Agree) and message.revision is not None:
            self._last_agreed = message.revision
        self._context.send(self._link, message)
        return Wait(lambda: self._has_started or self._shows(message), ANSWER_SECONDS)

    def _shows(self, message: FromGuest) -> bool:
        match message:
            case Sit(holder):
                return holder in self._lobby.holders
            case Stand(key):
                return self._lobby.seat_of(key) is None
            case Agree(revision):
                return (self._key in self._lobby.ready) == (revision is not None)
        return True
