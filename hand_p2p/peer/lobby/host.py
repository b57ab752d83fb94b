"""The host's side of a lobby. Once play starts, the host is a peer like the others."""

import itertools
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

from msgspec.structs import replace

from hand_p2p.game.errors import as_invalid
from hand_p2p.game.terms import Terms
from hand_p2p.peer.addresses import Address
from hand_p2p.peer.effects import Close
from hand_p2p.peer.events import Arrived
from hand_p2p.peer.host_terms import HostTerms
from hand_p2p.peer.lobby.gathering import Gathering
from hand_p2p.peer.lobby.messages import (
    Agree,
    Arrive,
    Attendee,
    Attending,
    FromGuest,
    Sit,
    Stand,
    Start,
    Talk,
)
from hand_p2p.peer.lobby.party import Party
from hand_p2p.peer.lobby.seats import Lobby
from hand_p2p.peer.stage import WATCHERS_MAX, Context
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.crypto.secret import Key
from hand_protocol.errors import Invalid
from hand_protocol.sync.chat import BURST_LINES, BURST_SECONDS
from hand_protocol.sync.handshake import read
from hand_protocol.sync.rate_limit import RateLimit


class HostLobby(Gathering):
    hosting = True

    def __init__(
        self, context: Context, party: Party, lobby: Lobby, places: dict[str, int] | None = None
    ) -> None:
        """`places` are where people sat in the last game, by name."""
        super().__init__(context, party, lobby)
        context.was_host, context.screens.hosts_addresses = True, ()
        self._places = places or {}
        self._people: dict[int, tuple[Attendee, ...]] = {}  # By link.
        self._guests: dict[int, Key | None] = {}  # By link. A watcher has no key.
        self._addresses: dict[Key, tuple[Address, ...]] = {}
        self._talk_limits: dict[Key, RateLimit] = defaultdict(lambda: RateLimit(BURST_LINES))
        self._change(lobby)

    @property
    def links(self) -> Collection[int]:
        return self._guests

    @property
    def advertised_nonce(self) -> bytes:
        return self._lobby.nonce

    def advance(self) -> None:
        if not self._has_started:
            self._change(self._lobby)  # One of our people may have come or gone.
        super().advance()
        if self._lobby.charter is not None and not self._has_started:
            self._has_started = True
            self._context.go_to_table(self._party.secret, self._start())

    def hand_over(self) -> None:
        """The guests are told only now, when their keys will be accepted. They then hang up."""
        self._broadcast(self._start())
        self._guests.clear()
        self._people.clear()

    def welcome(self, arrived: Arrived) -> None:
        link, arrive = arrived.link, arrived.arrive
        if self._has_started:
            raise Invalid("table_started")
        if arrive.purpose != "watch":
            self._guests[link] = self._seat_party(arrive)
        elif list(self._guests.values()).count(None) < WATCHERS_MAX:
            self._guests[link] = None
        else:
            raise Invalid("too_many_watchers")
        self._people[link] = ()
        self._context.send(link, self._lobby)

    def receive(self, link: int, frame: bytes) -> bool:
        message: FromGuest = read(frame, FromGuest)  # type: ignore[arg-type]
        key = self._guests[link]
        if isinstance(message, Attending):
            theirs = {holder.key for holder in self._lobby.holders if holder.computer == key}
            self._people[link] = tuple(
                {p.key: p for p in message.people if p.key in theirs}.values()
            )
            self._screens.tally.add(message.results if key else ())
        elif key is not None and not self._has_started:
            with suppress(Refusal):  # It crossed a change, which the guest will see.
                self._take(key, message)
            if not isinstance(message, Agree):
                self._context.send(link, self._lobby)
        return False

    def lose(self, link: int) -> None:
        key = self._guests.pop(link)
        self._people.pop(link, None)
        if key is not None and not self._has_started:
            del self._addresses[key]
            self._talk_limits.pop(key, None)
            self._change(self._lobby.stand(key))

    def _start(self) -> Start:
        assert self._lobby.charter is not None
        book = {self._key: self._context.addresses} | self._addresses
        return Start(self._lobby.charter, tuple(book.items()))

    def _beat(self) -> None:
        self._broadcast(self._lobby)
        for link in self._people:
            self._context.send(link, self._everyone())

    def _attending(self) -> Attending:
        people = (person for theirs in self._people.values() for person in theirs)
        return Attending(tuple(people), self._screens.tally.results)

    def _tell_host(self, message: FromGuest) -> None:
        self._take(self._key, message)

    def _arrange(self, intent: intents.LobbyIntent) -> None:
        match intent:
            case intents.SetRules(rules, seats, hints, arrange, turn_seconds):
                terms, host_terms = (
                    Terms(rules, hints),
                    HostTerms(arrange, turn_seconds),
                )
                self._change(self._lobby.with_terms(terms, seats, host_terms))
            case intents.SwapSeats(first, second):
                self._change(self._lobby.swap(first, second))
            case intents.AddBot(level):
                taken = {holder.name for holder in self._lobby.holders}
                name = next(f"Bot {n}" for n in itertools.count(1) if f"Bot {n}" not in taken)
                self._change(self._lobby.sit(self._party.bot(name, level)))
            case intents.Unseat(seat) if holder := self._lobby.at(seat):
                if holder.key == self._key:
                    raise Illegal("cannot_drop_own_seat")
                for link in [link for link, key in self._guests.items() if key == holder.key]:
                    self._context.emit(Close(link, "unseated"))
                    self.lose(link)
                self._change(self._lobby.stand(holder.key))

    def _seat_party(self, arrive: Arrive) -> Key:
        lobby, holders = self._lobby, arrive.holders
        kinds = [holder.kind for holder in holders]
        if kinds != ["person", *["phone"] * (len(holders) - 1)] or any(
            holder.computer != holders[0].key or lobby.seat_of(holder.key) is not None
            for holder in holders
        ):
            raise Invalid("bad_roster")
        with as_invalid():
            for holder in holders:
                lobby = lobby.sit(holder, self._places.get(holder.name))
        self._addresses[holders[0].key] = arrive.addresses
        self._change(lobby)
        return holders[0].key

    def _take(self, computer: Key, message: FromGuest) -> None:
        """A computer speaks for its own seats alone."""
        lobby = self._lobby
        theirs = {holder.key: holder for holder in lobby.holders if holder.computer == computer}
        match message:
            case Agree(revision):
                self._change(lobby.agree(computer, revision))
            case Stand(key) if key in theirs and key != computer:
                self._change(lobby.stand(key))
            case Sit(holder) if holder.key in theirs:
                self._change(lobby.sit(replace(theirs[holder.key], name=holder.name)))
            case Sit(holder) if (holder.kind, holder.computer) == ("phone", computer):
                if lobby.seat_of(holder.key) is None:
                    self._change(lobby.sit_phone(holder))
            case Talk(seat) if lobby.at(seat) in theirs.values():
                if not self._talk_limits[computer].use(self._context.now, BURST_SECONDS):
                    raise Illegal("chat_too_fast")
                self._hear(message)
                self._broadcast(message)

    def _change(self, lobby: Lobby) -> None:
        before, self._lobby = self._lobby, lobby
        self._lobby = lobby.agree(self._key, self._readiness())
        if self._lobby != before:
            self._broadcast(self._lobby)

    def _broadcast(self, message: Lobby | Talk | Start) -> None:
        for link in self._guests:
            self._context.send(link, message)
