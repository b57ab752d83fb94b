"""The reseats that have been proposed and are not in the log, with the signatures they have."""

from typing import Generic

from msgspec import Struct

from hand_protocol.chain import F
from hand_protocol.encoding import Hash, unpack
from hand_protocol.entry import Entry, Step
from hand_protocol.errors import Invalid
from hand_protocol.history import History
from hand_protocol.roster import NO_NUMBER, Number, Reseat, open_seats

COUNTER_JUMP_MAX = 2**20
PROPOSALS_PER_SEAT_MAX = 4


class Proposal(Struct, frozen=True):
    reseat: Reseat
    head: Hash
    entries: dict[int, Entry]  # The proposer's first, since the others are ignored without it.

    @property
    def step(self) -> Step | None:
        seats = open_seats(self.reseat.roster)
        return tuple(self.entries[s] for s in seats) if len(self.entries) == len(seats) else None


class Proposals(Generic[F]):
    def __init__(self, history: History[F]) -> None:
        self._history = history
        self._proposals: dict[Number, Proposal] = {}
        self._seen = NO_NUMBER

    @property
    def seen(self) -> Number:
        """The highest number met, whoever proposed it."""
        return max(self._seen, self._history.chain.number)

    def note(self, number: Number) -> bool:
        """Count a number as seen, unless it jumps so far as to use up the counter."""
        if number[0] > self.seen[0] + COUNTER_JUMP_MAX:
            return False
        self._seen = max(self._seen, number)
        return True

    def open(self) -> list[Proposal]:
        """Those above the log's last reseat, highest first."""
        logged = self._history.chain.number
        self._proposals = {n: p for n, p in self._proposals.items() if n > logged}
        return [self._proposals[number] for number in sorted(self._proposals, reverse=True)]

    def entries(self) -> list[Entry]:
        return [entry for proposal in self.open() for entry in proposal.entries.values()]

    def add(self, entry: Entry) -> Proposal | None:
        """Its proposal, if the entry is new and of use. Its head must be known."""
        try:
            reseat = unpack(entry.payload, Reseat)
        except Invalid:
            self._check_proposal(entry)  # Names its author, if that is who signed it.
            return None
        proposal = self._proposals.get(reseat.number)
        if proposal is None:
            if entry.seat != reseat.proposer or reseat.number <= self._history.chain.number:
                return None
            if not self._check_proposal(entry) or not self.note(reseat.number):
                return None
            self._make_room(reseat.proposer)
            proposal = self._proposals[reseat.number] = Proposal(reseat, entry.previous, {})
        elif (
            entry.seat in proposal.entries
            or (reseat, entry.previous) != (proposal.reseat, proposal.head)
            or entry.seat not in open_seats(reseat.roster)
            or not entry.is_signed_by(reseat.roster[entry.seat].key)
        ):
            return None
        proposal.entries[entry.seat] = entry
        return proposal

    def _check_proposal(self, entry: Entry) -> bool:
        if self._history.leads_to(entry.previous):
            self._history.chain_at(entry.previous).check(entry)
            return True
        # We will never sign this one. It matters only as a sign that a player is waiting for us.
        roster = self._history.chain.roster
        return entry.seat in open_seats(roster) and entry.is_signed_by(roster[entry.seat].key)

    def _make_room(self, proposer: int) -> None:
        theirs = sorted(number for number in self._proposals if number[1] == proposer)
        for number in theirs[: 1 - PROPOSALS_PER_SEAT_MAX]:
            del self._proposals[number]
