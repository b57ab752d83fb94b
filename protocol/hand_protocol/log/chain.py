"""The state of a log after some steps, and the rules for adding one.

The state says exactly which seats sign next, so there is no leader and no vote on order. Live play,
resuming, replay and verification all go through `check` and `advance`.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from typing import Generic, Protocol, Self, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hand_protocol.crypto.secret import Key, Secret
from hand_protocol.errors import Invalid, Misconduct
from hand_protocol.log.encoding import Hash, digest, pack, unpack
from hand_protocol.log.entry import Entry, Place, Step, step_hash
from hand_protocol.log.roster import (
    NO_NUMBER,
    Charter,
    Number,
    Reseat,
    Roster,
    check_roster,
    computers,
    open_seats,
)

CHARTER = "charter"
RESEAT = "reseat"


class Fold(Protocol):
    """A game, as the log sees it. Frozen: each method returns a new one, or raises `Invalid`."""

    @property
    def version(self) -> int:
        """That of the protocol which the charter is written in, and so of every entry."""

    @property
    def signers(self) -> tuple[int, ...]:
        """Who signs the next ordinary step. Nobody, once the game is over."""

    @property
    def kinds(self) -> tuple[str, ...]:
        """What they may sign."""

    @property
    def between_rounds(self) -> bool: ...

    @property
    def takes_players(self) -> bool:
        """Whether someone may sit down now. That brings a new deal, so it must be before anyone
        could have seen a card of this one, and not in a round that a computer has left."""

    @property
    def results(self) -> int:
        """How many rounds are scored, and one more once the game is over."""

    def is_move(self, kind: str) -> bool:
        """Whether entries of this kind are a player's choice."""

    def check(self, entry: Entry) -> None: ...

    def advance(self, step: Step) -> Self: ...

    def reseated(self, before: Roster, reseat: Reseat) -> Self: ...


F = TypeVar("F", bound=Fold)


class PastReseat(Struct, frozen=True):
    step: int
    before: Roster
    reseat: Reseat


class Chain(Struct, Generic[F], frozen=True):
    table: Hash
    charter: Charter
    fold: F
    roster: Roster
    head: Hash  # The table's id, until step 0 is whole.
    length: int = 0
    reseats: tuple[PastReseat, ...] = ()

    @classmethod
    def start(cls, charter: Charter, begin: Callable[[Charter], F]) -> Chain[F]:
        check_roster(charter.roster)
        table = digest("table", charter)
        return cls(table, charter, begin(charter), charter.roster, head=table)

    @property
    def number(self) -> Number:
        return self.reseats[-1].reseat.number if self.reseats else NO_NUMBER

    @property
    def signers(self) -> tuple[int, ...]:
        return self.fold.signers if self.length else open_seats(self.roster)

    @property
    def everyone(self) -> set[Key]:
        """The computers that have a seat, or have had one."""
        rosters = (self.roster, *(past.before for past in self.reseats))
        return {key for roster in rosters for key in computers(roster)}

    def place(self, seat: int) -> Place:
        return Place(self.table, self.head, seat)

    def sign(self, secret: Secret, seat: int, kind: str, payload: bytes) -> Entry:
        """An entry for the next step."""
        return Entry.sign(secret, self.place(seat), kind, payload, self.fold.version)

    def check(self, entry: Entry) -> None:
        """Raises `Misconduct` if the author is to blame, and `Invalid` if anyone could be."""
        if entry.version != self.fold.version:
            raise Invalid("other_protocol_version", theirs=entry.version, ours=self.fold.version)
        if entry.place != self.place(entry.seat):
            raise Invalid("broken_chain")
        if not _is_signed_in(self.roster, entry):
            # A newcomer signs the reseat that names its key.
            if entry.kind != RESEAT or not _is_signed_in(self.read_reseat(entry).roster, entry):
                raise Invalid("bad_signature")
            return
        try:
            self._check_content(entry)
        except Invalid as cause:
            raise Misconduct(entry.seat, cause) from None

    def check_signature(self, entry: Entry) -> None:
        """For a caller who checks the content in some other way."""
        if entry.version != self.fold.version or not _is_signed_in(self.roster, entry):
            raise Invalid("bad_signature")

    def check_step(self, step: Step, checked: Container[Entry] = ()) -> None:
        for entry in step:
            if entry not in checked:
                self.check(entry)

    def advance(self, step: Step) -> Chain[F]:
        """Add a whole step. Without `check_step` first, signatures and proofs go unchecked."""
        first = step[0]
        reseat = self.read_reseat(first) if first.kind == RESEAT else None
        signers = open_seats(reseat.roster) if reseat else self.signers
        if [entry.place for entry in step] != [self.place(seat) for seat in signers]:
            raise Invalid("broken_chain")
        if any(entry.kind != first.kind for entry in step):
            raise Invalid("broken_chain")
        chain = replace(self, head=step_hash(step), length=self.length + 1)
        if reseat is None:
            self._check_due(first)
            return replace(chain, fold=self.fold.advance(step)) if self.length else chain
        if any(entry.payload != first.payload for entry in step):
            raise Invalid("broken_chain")
        # `check` also accepts the key that a seat had before, so as to name a wrongdoer.
        changed = (entry for entry in step if reseat.roster[entry.seat] != self.roster[entry.seat])
        if not all(_is_signed_in(reseat.roster, entry) for entry in changed):
            raise Invalid("bad_signature")
        return replace(
            chain,
            fold=self.fold.reseated(self.roster, reseat),
            roster=reseat.roster,
            reseats=(*self.reseats, PastReseat(self.length, self.roster, reseat)),
        )

    def read_reseat(self, entry: Entry) -> Reseat:
        if not self.length:
            raise Invalid("bad_reseat")
        reseat = unpack(entry.payload, Reseat)
        reseat.check(self.roster, self.number)
        return reseat

    def _check_content(self, entry: Entry) -> None:
        if entry.kind == RESEAT:
            self.fold.reseated(self.roster, self.read_reseat(entry))
            return
        self._check_due(entry)
        if self.length:
            self.fold.check(entry)
        elif entry.payload != pack(self.charter):
            raise Invalid("signed_other_charter")

    def _check_due(self, entry: Entry) -> None:
        kinds = self.fold.kinds if self.length else (CHARTER,)
        if entry.seat not in self.signers or entry.kind not in kinds:
            raise Invalid("entry_out_of_turn", kind=entry.kind)


def _is_signed_in(roster: Roster, entry: Entry) -> bool:
    return entry.seat in open_seats(roster) and entry.is_signed_by(roster[entry.seat].key)
