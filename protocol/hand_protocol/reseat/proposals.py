"""The reseats that have been proposed and are not in the log, with the signatures they have.

Their numbers must rise, and the counter has an end. So a number counts only if it comes from a
computer at the table and is within reach, and the reach grows slowly, from what we have signed.
"""

from typing import Generic

from msgspec import Struct

from hand_protocol.crypto.secret import Key
from hand_protocol.errors import Invalid
from hand_protocol.log.chain import F
from hand_protocol.log.encoding import Hash, unpack
from hand_protocol.log.entry import Entry, Step
from hand_protocol.log.history import History
from hand_protocol.log.roster import NO_NUMBER, Number, Reseat, computers, open_seats

COUNTER_JUMP_MAX = 2**20
REACH_GROWS_SECONDS = 3.0  # At this pace the counter lasts for over 12 years.
OUT_OF_REACH_SECONDS = 2.5  # Whoever waits for a signature asks again with every heartbeat.
PROPOSALS_PER_COMPUTER_MAX = 4


class Proposal(Struct, frozen=True):
    reseat: Reseat
    head: Hash
    proposer: Key  # The computer whose signature we checked.
    entries: dict[int, Entry]  # The proposer's first, since the others are ignored without it.

    @property
    def step(self) -> Step | None:
        seats = open_seats(self.reseat.roster)
        return tuple(self.entries[s] for s in seats) if len(self.entries) == len(seats) else None


class Proposals(Generic[F]):
    def __init__(self, history: History[F], own_key: Key, signed: Number, now: float) -> None:
        self._history = history
        self._own_key = own_key
        self._proposals: list[Proposal] = []  # Highest first.
        self._seen = NO_NUMBER
        self._now = now
        self._base, self._based_at = signed[0], now
        self._out_of_reach_at: dict[Key, float] = {}

    @property
    def seen(self) -> Number:
        """The highest number that has counted."""
        return max(self._seen, self._history.chain.number)

    @property
    def reach(self) -> int:
        return max(self._base, self._history.chain.number[0]) + COUNTER_JUMP_MAX

    def tick(self, now: float, signed: Number) -> None:
        self._now = now
        if now - self._based_at >= REACH_GROWS_SECONDS:
            self._base, self._based_at = signed[0], now

    def toward(self, number: Number) -> Number:
        """As near to another's number as we go at once. Half the reach keeps us within theirs."""
        return min(number, (self.reach - COUNTER_JUMP_MAX // 2, 0))

    def out_of_reach(self) -> set[Key]:
        """The computers that are now asking us to sign a number that is too high."""
        times = self._out_of_reach_at
        return {key for key in times if self._now - times[key] < OUT_OF_REACH_SECONDS}

    def open(self) -> list[Proposal]:
        """Those that could still enter the log, highest first."""
        self._proposals = [p for p in self._proposals if self._could_enter_log(p)]
        return self._proposals

    def entries(self) -> list[Entry]:
        return [entry for proposal in self.open() for entry in proposal.entries.values()]

    def add(self, entry: Entry) -> Proposal | None:
        """Its proposal, if the entry is new and of use. Its head must be known."""
        try:
            reseat = unpack(entry.payload, Reseat)
        except Invalid:
            if self._history.leads_to(entry.previous):
                self._history.chain_at(entry.previous).check(entry)  # Names whoever signed it.
            return None
        for proposal in self.open():
            if (proposal.reseat, proposal.head) == (reseat, entry.previous):
                return proposal if _add_signature(proposal, entry) else None
        if entry.seat != reseat.proposer or reseat.number <= self._history.chain.number:
            return None
        proposer = self._checked_proposer(entry, reseat)
        if proposer is None:
            return None
        if reseat.number[0] > self.reach and proposer != self._own_key:
            self._out_of_reach_at[proposer] = self._now
            return None
        return self._keep(Proposal(reseat, entry.previous, proposer, {entry.seat: entry}))

    def _checked_proposer(self, entry: Entry, reseat: Reseat) -> Key | None:
        history = self._history
        roster = history.roster_at(entry.previous)
        if self._has_us_at(history.chain.head) and not self._has_us_at(entry.previous):
            return None  # From a game that goes on without us.
        if history.leads_to(entry.previous):
            history.chain_at(entry.previous).check(entry)
        else:
            # We will never sign this one, and it matters only as a sign that a player is waiting
            # for us. Folding the log up to its head would be slow, so its form is all we check.
            try:
                reseat.check(roster, NO_NUMBER)
            except Invalid:
                return None
        holder = roster[entry.seat]
        if self._is_at_table(holder.computer, entry.previous) and entry.is_signed_by(holder.key):
            return holder.computer
        return None

    def _keep(self, new: Proposal) -> Proposal | None:
        theirs = [proposal for proposal in self._proposals if proposal.proposer == new.proposer]
        if len(theirs) == PROPOSALS_PER_COMPUTER_MAX:
            if new.reseat.number < theirs[-1].reseat.number:
                return None  # Or two of us would pass it back and forth as news for ever.
            self._proposals.remove(theirs[-1])
        self._proposals.append(new)
        self._proposals.sort(key=lambda proposal: proposal.reseat.number, reverse=True)
        self._seen = max(self._seen, new.reseat.number)
        return new

    def _could_enter_log(self, proposal: Proposal) -> bool:
        is_above_log = proposal.reseat.number > self._history.chain.number
        return is_above_log and self._is_at_table(proposal.proposer, proposal.head)

    def _is_at_table(self, computer: Key, head: Hash) -> bool:
        """At the end of our log, or at a head that is still ahead of us."""
        history = self._history
        roster = history.roster_at(head) if history.leads_to(head) else history.chain.roster
        return computer in computers(roster)

    def _has_us_at(self, head: Hash) -> bool:
        return self._own_key in computers(self._history.roster_at(head))


def _add_signature(proposal: Proposal, entry: Entry) -> bool:
    roster = proposal.reseat.roster
    if entry.seat in proposal.entries or entry.seat not in open_seats(roster):
        return False
    if not entry.is_signed_by(roster[entry.seat].key):
        return False
    proposal.entries[entry.seat] = entry
    return True
