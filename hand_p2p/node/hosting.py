"""The host's side of a lobby. Once play starts, the host is a peer like the others."""

import itertools
import secrets
from collections import deque
from contextlib import suppress

import trio
from msgspec.structs import replace

from hand_p2p.game.errors import as_invalid
from hand_p2p.game.terms import RULES_VERSION, Terms
from hand_p2p.node.gathering import Gathering, Party
from hand_p2p.node.net.link import Link
from hand_p2p.node.premises import Premises
from hand_p2p.node.sitting import bot_level
from hand_p2p.peer.lobby import Lobby
from hand_p2p.peer.lobby_messages import Agree, Arrive, FromGuest, Sit, Stand, Start, Talk
from hand_p2p.peer.options import Address, Options, Setup
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.crypto.secret import Key
from hand_protocol.errors import Invalid
from hand_protocol.sync.chat import BURST_LINES, BURST_SECONDS
from hand_protocol.sync.presence import HEARTBEAT_SECONDS

GUEST_FRAME_SECONDS = 0.01  # The pause after each, which is all that a flood can cost us.


def lay_table(options: Options, setup: Setup, party: Party) -> Lobby:
    terms = Terms(RULES_VERSION, setup.rules, setup.hints)
    lobby = Lobby.open(secrets.token_bytes(32), terms, setup.seats)
    if 1 + len(options.phones) + setup.bots > setup.seats:
        raise Illegal("more_players_than_seats", count=1 + len(options.phones) + setup.bots)
    for holder in party.people(options.name, options.phones):
        lobby = lobby.sit(holder)
    for number in range(setup.bots, 0, -1):
        lobby = lobby.sit(party.holder(f"Bot {number}", "bot", bot_level(setup.level)))
    return lobby


class Hosting(Gathering):
    hosting = True

    def __init__(self, premises: Premises, party: Party, lobby: Lobby) -> None:
        super().__init__(premises, party, lobby)
        self._guests: dict[Link, Key | None] = {}  # A watcher has no key.
        self._addresses: dict[Key, tuple[Address, ...]] = {}
        self._talked_at: dict[Key, deque[float]] = {}
        self._full = trio.Event()
        self._scope = trio.CancelScope()
        assert premises.door is not None
        self._door = premises.door
        self._door.welcome, premises.sitting.stage = self._welcome, self
        self._change(lobby)

    async def run(self) -> None:
        with self._scope:
            while (charter := self._lobby.charter) is None:
                with trio.move_on_after(HEARTBEAT_SECONDS):
                    await self._full.wait()
                self._full = trio.Event()
                self._broadcast(self._lobby)
            book = {self._key: self._premises.addresses} | self._addresses
            start = Start(charter, tuple(book.items()))
            try:
                await self._begin(start, "play")
            except Refusal as refusal:
                self._sitting.close(refusal)
                self._walk_out()
            else:
                self._broadcast(start)  # Only now, when our door is ready for the guests' keys.

    async def _tell_host(self, message: FromGuest) -> None:
        self._take(self._key, message)

    async def _arrange(self, intent: intents.LobbyIntent) -> None:
        lobby = self._lobby
        match intent:
            case intents.SetRules(rules, seats, hints):
                lobby = lobby.with_terms(Terms(RULES_VERSION, rules, hints), seats)
            case intents.SwapSeats(first, second):
                lobby = lobby.swap(first, second)
            case intents.AddBot(level):
                taken = {holder.name for holder in lobby.holders}
                name = next(f"Bot {n}" for n in itertools.count(1) if f"Bot {n}" not in taken)
                lobby = lobby.sit(self._party.holder(name, "bot", bot_level(level)))
            case intents.Unseat(seat) if holder := lobby.at(seat):
                if holder.key == self._key:
                    raise Illegal("cannot_drop_own_seat")
                for link in [link for link, key in self._guests.items() if key == holder.key]:
                    link.refuse("unseated")
                    del self._guests[link]
                lobby = lobby.stand(holder.key)
        self._change(lobby)

    def _walk_out(self) -> None:
        self._door.welcome = None
        self._scope.cancel()
        self._premises.advertise(b"", None)
        for link in self._guests:
            link.close()
        self._guests.clear()

    async def _welcome(self, link: Link, arrive: Arrive) -> None:
        if self._has_started:
            raise Invalid("table_started")
        key = self._seat_party(arrive) if arrive.purpose != "watch" else None
        self._guests[link] = key
        link.send(self._lobby)
        try:
            while link in self._guests:
                message: FromGuest = await link.expect(FromGuest)  # type: ignore[arg-type]
                if key is not None and link in self._guests and not self._has_started:
                    with suppress(Refusal):  # It crossed a change. The guest will see that.
                        self._take(key, message)
                    if not isinstance(message, Agree):
                        link.send(self._lobby)
                await trio.sleep(GUEST_FRAME_SECONDS)
            await link.closed.wait()
        finally:
            was_seated = self._guests.pop(link, None) is not None
            if key is not None and not self._has_started:
                del self._addresses[key]
                if was_seated:
                    self._change(self._lobby.stand(key))

    def _seat_party(self, arrive: Arrive) -> Key:
        lobby, holders = self._lobby, arrive.holders
        kinds = [holder.kind for holder in holders]
        if kinds != ["person", *["phone"] * (len(holders) - 1)] or any(
            holder.computer != holders[0].key or lobby.seat_of(holder.key) is not None
            for holder in holders
        ):
            raise Invalid("bad_roster")
        if holders[0].key in self._addresses:
            raise Invalid("bad_roster")
        with as_invalid():
            for holder in holders:
                lobby = lobby.sit(holder)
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
                    self._change(lobby.sit(holder))
            case Talk(seat) if lobby.at(seat) in theirs.values():
                times = self._talked_at.setdefault(computer, deque(maxlen=BURST_LINES))
                if len(times) == BURST_LINES and trio.current_time() - times[0] < BURST_SECONDS:
                    raise Illegal("chat_too_fast")
                times.append(trio.current_time())
                self._hear(message)
                self._broadcast(message)

    def _change(self, lobby: Lobby) -> None:
        before, self._lobby = self._lobby, lobby
        self._lobby = lobby.agree(self._key, self._readiness())
        self._show()
        self._premises.advertise(lobby.nonce, self._sitting.channel.scene)
        if self._lobby != before:
            self._broadcast(self._lobby)
        if self._lobby.charter is not None:
            self._full.set()

    def _broadcast(self, message: Lobby | Talk | Start) -> None:
        for link in self._guests:
            link.send(message)
