"""The lobby: who sits where, under which rules, and who is ready. The host keeps it.

Nothing here is trusted for long. Each guest compares the charter with what it was shown, and then
signs that charter as step 0.
"""

from __future__ import annotations

from collections.abc import Container
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from hand_p2p.game.errors import as_invalid, as_refusal
from hand_p2p.game.naming import player_of
from hand_p2p.game.terms import Terms, read_terms
from hand_p2p.peer.host_terms import HostTerms
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.house import SEATS_MAX
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.sheet import Sheet
from hand_protocol.crypto.secret import Key
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Hash, Packed
from hand_protocol.log.roster import Charter, Holder, check_roster
from hand_protocol.sync.messages import Few


class Lobby(Packed, frozen=True, tag="lobby"):
    nonce: Hash
    terms: bytes
    seats: Annotated[tuple[Holder | None, ...], Meta(max_length=SEATS_MAX)]
    revision: int = 0  # Goes up with each change that calls for being ready again.
    ready: Few[Key] = ()

    @classmethod
    def open(cls, nonce: bytes, terms: Terms, seats: int, host_terms: HostTerms) -> Lobby:
        return cls(nonce, b"", ()).with_terms(terms, seats, host_terms)

    @property
    def holders(self) -> tuple[Holder, ...]:
        return tuple(holder for holder in self.seats if holder)

    @property
    def charter(self) -> Charter | None:
        """What the table starts with, once the seats are full and everyone is ready."""
        if None in self.seats or any(h.computer not in self.ready for h in self.holders):
            return None
        return Charter(self.nonce, self.holders, self.terms)

    def check(self) -> None:
        """For a guest, who takes the host's word for nothing. Raises `Invalid`."""
        terms = read_terms(self.terms)
        if terms.carried or not self.holders:
            raise Invalid("malformed")
        with as_invalid():
            terms.rules.check(len(self.seats))
        check_roster(self.holders)

    def is_same_game_as(self, charter: Charter) -> bool:
        last, terms = read_terms(charter.terms), read_terms(self.terms)
        is_same_clock = HostTerms.in_nonce(charter.nonce) == HostTerms.in_nonce(self.nonce)
        return is_same_clock and (last.rules, last.hints) == (terms.rules, terms.hints)

    def seat_of(self, key: Key) -> int | None:
        return next((at for at, h in enumerate(self.seats) if h and h.key == key), None)

    def at(self, seat: int) -> Holder | None:
        if seat not in range(len(self.seats)):
            raise Illegal("no_such_seat")
        return self.seats[seat]

    def with_terms(self, terms: Terms, count: int, host_terms: HostTerms) -> Lobby:
        terms.rules.check(count)
        host_terms.check()
        seats: list[Holder | None] = [*self.seats, *[None] * (count - len(self.seats))]
        while len(seats) > count:
            empty = [at for at, holder in enumerate(seats) if holder is None]
            bots = [at for at, holder in enumerate(seats) if holder and holder.kind == "bot"]
            if not empty and not bots:
                raise Illegal("more_players_than_seats", count=len(seats))
            del seats[(empty or bots)[-1]]
        nonce = host_terms.into_nonce(self.nonce)
        return replace(self, nonce=nonce, terms=terms.encode(), seats=tuple(seats))._revised()

    def sit(self, holder: Holder, wanted: int | None = None) -> Lobby:
        """Seat someone new, or rename someone who sits. Bots fill the table from its far end."""
        empty = [at for at, other in enumerate(self.seats) if other is None]
        seat = self.seat_of(holder.key)
        if seat is None and not empty:
            raise Illegal("table_full")
        if seat is None:
            seat = empty[-1] if holder.kind == "bot" else empty[0]
            seat = wanted if wanted is not None and wanted in empty else seat
        lobby = self._with(seat, holder)
        with as_refusal():
            check_roster(lobby.holders)
        return lobby

    def sit_phone(self, holder: Holder) -> Lobby:
        """At a full table a friend takes the place of a bot."""
        bots = [other for other in self.holders if other.kind == "bot"]
        has_room = None in self.seats or self.seat_of(holder.key) is not None
        return (self if has_room or not bots else self.stand(bots[-1].key)).sit(holder)

    def stand(self, key: Key) -> Lobby:
        """A person takes along every seat that their computer runs."""
        seats = tuple(h if h and key not in (h.key, h.computer) else None for h in self.seats)
        return replace(self, seats=seats, ready=tuple(k for k in self.ready if k != key))

    def swap(self, first: int, second: int) -> Lobby:
        one, other = self.at(first), self.at(second)
        return self._with(first, other)._with(second, one)._revised()

    def agree(self, computer: Key, revision: int | None) -> Lobby:
        """Be ready for this revision, or with None or an old one be ready no longer."""
        others = {key for key in self.ready if key != computer}
        ready = others | {computer} if revision == self.revision else others
        return replace(self, ready=tuple(sorted(ready)))

    def scene(self, key: Key | None, ready: Container[Key]) -> Scene:
        """`ready` are the people who are, even if others at their computer are not."""
        terms, host_terms = read_terms(self.terms), HostTerms.in_nonce(self.nonce)
        players = tuple(
            player_of(
                self.seats, at, ready=h.kind == "bot" or h.computer in self.ready or h.key in ready
            )
            if h
            else None
            for at, h in enumerate(self.seats)
        )
        return Scene(
            phase="lobby",
            seat=None if key is None else self.seat_of(key),
            players=players,
            sheet=Sheet(terms.rules, len(self.seats)),
            hints=terms.hints,
            arrange=host_terms.arrange,
            turn_seconds=host_terms.turn_seconds,
        )

    def _with(self, seat: int, holder: Holder | None) -> Lobby:
        return replace(self, seats=(*self.seats[:seat], holder, *self.seats[seat + 1 :]))

    def _revised(self) -> Lobby:
        return replace(self, revision=self.revision + 1, ready=())
