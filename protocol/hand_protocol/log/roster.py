"""Who holds each seat: as the charter names them, and as a reseat changes them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Literal

from msgspec import Meta

from hand_protocol.crypto.group import check_points
from hand_protocol.crypto.secret import Key, Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Hash, Packed, Seat
from hand_protocol.text import NAME_CHARS_MAX, clean_text

NO_KEY: Key = bytes(32)
COUNTER_MAX = 2**48

Name = Annotated[str, Meta(max_length=NAME_CHARS_MAX)]
HolderKind = Literal["person", "phone", "bot", "closed"]
# Reseats are ordered by a counter, and then by the proposer's seat.
Number = tuple[Annotated[int, Meta(ge=0, le=COUNTER_MAX)], Seat]
NO_NUMBER: Number = (0, 0)


class Holder(Packed, frozen=True, cache_hash=True):
    name: str
    kind: HolderKind
    level: Annotated[str, Meta(pattern=r"\A[a-z]{0,16}\Z")]  # A bot's.
    key: Key
    # A computer goes by the key of the person at it. It also signs for its bots and phones, with
    # keys that it finds again from their salt.
    computer: Key
    salt: Annotated[bytes, Meta(max_length=32)]

    @classmethod
    def run_by(
        cls, secret: Secret, name: str, kind: HolderKind, salt: bytes = b"", level: str = ""
    ) -> Holder:
        return cls(name, kind, level, secret.for_seat(salt).key, secret.key, salt)

    @property
    def is_human(self) -> bool:
        return self.kind in ("person", "phone")

    def closed(self) -> Holder:
        return Holder(self.name, "closed", "", NO_KEY, NO_KEY, b"")


Roster = Annotated[tuple[Holder, ...], Meta(min_length=1, max_length=16)]


class Charter(Packed, frozen=True):
    """Step 0, which everyone signs. Its hash is the table's id."""

    nonce: Hash
    roster: Roster
    terms: bytes  # The game's rules, which mean nothing to this package.


class Reseat(Packed, frozen=True):
    """Signed by everyone in its roster. It continues from its entries' previous hash."""

    number: Number
    roster: Roster
    stop: bool

    @property
    def proposer(self) -> int:
        return self.number[1]

    def check(self, before: Roster, last: Number) -> None:
        if self.number <= last or len(self.roster) != len(before) or self.proposer >= len(before):
            raise Invalid("bad_reseat")
        # Somebody must carry on, or any stranger could seize a table.
        if self.proposer not in staying(before, self.roster):
            raise Invalid("bad_reseat")
        for old, new in zip(before, self.roster, strict=True):
            if new != old and (new.key == old.key or old.kind == "closed"):
                raise Invalid("bad_reseat")
        check_roster(self.roster)


def check_roster(roster: Roster) -> None:
    seated = [roster[seat] for seat in open_seats(roster)]
    people = {holder.key for holder in seated if holder.kind == "person"}
    keys = [holder.key for holder in seated]
    check_points(keys)
    sound = (
        len(set(keys)) == len(keys)
        and all(holder.computer in people for holder in seated)
        and all((h.kind == "person") == (h.key == h.computer) == (not h.salt) for h in seated)
        and all(holder == holder.closed() for holder in roster if holder.kind == "closed")
        and all(is_clean_name(holder.name) for holder in roster)
    )
    if not people or not sound:
        raise Invalid("bad_roster")


def is_clean_name(name: str) -> bool:
    return bool(name) and name == clean_text(name, NAME_CHARS_MAX)


def open_seats(roster: Roster) -> tuple[int, ...]:
    return tuple(seat for seat, holder in enumerate(roster) if holder.kind != "closed")


def staying(before: Roster, after: Roster) -> tuple[int, ...]:
    return tuple(seat for seat in open_seats(after) if after[seat] == before[seat])


@lru_cache(maxsize=64)
def computers(roster: Roster) -> Mapping[Key, int]:
    """Each computer, with the seat of the person at it, in seat order."""
    return {holder.key: seat for seat, holder in enumerate(roster) if holder.kind == "person"}


@lru_cache(maxsize=64)
def seats_of(roster: Roster, computer: Key) -> tuple[int, ...]:
    return tuple(seat for seat, holder in enumerate(roster) if holder.computer == computer)
