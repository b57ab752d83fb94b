"""Takes in entries and steps from peers, checks them, and passes on those that are valid and new.

What it gathers into whole steps goes beside the log. What convicts a player becomes evidence.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Generic

from hand_protocol.crypto.secret import Key
from hand_protocol.errors import Invalid, Misconduct
from hand_protocol.log.chain import RESEAT, F
from hand_protocol.log.encoding import Hash, pack, unpack
from hand_protocol.log.entry import Entry, Step, step_hash
from hand_protocol.log.evidence import Conviction, Evidence, conflict, judge
from hand_protocol.log.history import History
from hand_protocol.log.roster import Reseat, computers, open_seats
from hand_protocol.reseat.proposals import Proposals
from hand_protocol.sync.effects import Effect, SaveEvidence, Send
from hand_protocol.sync.messages import Accuse, Entries, Message

ECHOES_EXPECTED = 16
REMOVALS_PER_COMPUTER_MAX = 16


class Gossip(Generic[F]):
    def __init__(
        self,
        history: History[F],
        proposals: Proposals[F],
        cheats: dict[Key, Conviction],
        own_key: Key,
        effects: list[Effect],
    ) -> None:
        self.links: set[int] = set()
        self.passed_on: deque[bytes] = deque(maxlen=ECHOES_EXPECTED)
        self._history = history
        self._proposals = proposals
        self._cheats = cheats
        self._own_key = own_key
        self._effects = effects
        self._pending: tuple[Hash, dict[int, Entry]] = (history.chain.head, {})

    @property
    def pending(self) -> dict[int, Entry]:
        """The entries that we hold for the log's next ordinary step."""
        if self._pending[0] != self._history.chain.head:
            self._pending = (self._history.chain.head, {})
        return self._pending[1]

    def send(self, link: int, message: Message) -> None:
        self._effects.append(Send(link, pack(message)))

    def broadcast(
        self, message: Message, but: int | None = None, *, can_wait: bool = False
    ) -> bytes:
        frame = pack(message)
        self._effects.extend(Send(link, frame, can_wait) for link in sorted(self.links - {but}))
        return frame

    def take_own(self, entry: Entry) -> None:
        """Our own entries are not checked, and the caller decides when they may be sent."""
        if entry.kind == RESEAT:
            self._take_reseat(entry)
        else:
            self._take_ordinary(entry)

    def take_entry(self, entry: Entry, link: int) -> bool:
        """True if it was new and valid."""
        chain = self._history.chain
        if (entry.version, entry.table) != (chain.fold.version, chain.table):
            raise Invalid("broken_chain")
        if not self._history.knows(entry.previous) or self._is_old_or_forks(entry):
            return False
        try:
            if entry.kind == RESEAT:
                if not self._take_reseat(entry):
                    return False
            elif entry.previous != chain.head or self._is_by_cheat(entry):
                return False
            else:
                chain.check(entry)
                self._take_ordinary(entry)
        except Misconduct:
            self.accuse((entry,))
            return False
        self.pass_on(entry, but=link)
        return True

    def pass_on(self, entry: Entry, but: int | None = None) -> None:
        frame = self.broadcast(Entries((entry,)), but, can_wait=but is not None)
        if entry.kind != RESEAT:
            self.passed_on.append(frame)

    def take_step(self, step: Step) -> bool:
        """True if it was new and valid."""
        history, previous = self._history, step[0].previous
        if history.knows(step_hash(step)) or not history.knows(previous):
            return False
        # Cheap checks come first, since finding an old state means folding the log again.
        if not any(map(self._is_signed_at_its_head, step)):
            raise Invalid("bad_signature")
        # The others may have given up on a return of ours that we alone appended.
        may_remove_us = step[0].kind == RESEAT and history.holds(previous)
        if self._has_us(history.chain.head) and not (self._has_us(previous) or may_remove_us):
            return False  # A game that goes on without us, and that we have not chosen to follow.
        held = [entry for entry in step if self._is_old_or_forks(entry)]
        if step[0].kind == RESEAT and self._is_one_removal_too_many(step):
            return False
        chain = history.chain_at(previous)
        try:
            chain.check_step(step, checked=[e for e in held if e in self.pending.values()])
        except Misconduct as misconduct:
            self.accuse((next(entry for entry in step if entry.seat == misconduct.seat),))
            return False
        history.add(step, chain.advance(step))
        return True

    def accuse(self, evidence: Evidence) -> bool:
        """Judge evidence against a seated player. If it holds and is news, keep and spread it."""
        history, first = self._history, evidence[0]
        roster, is_fork = history.chain.roster, len(evidence) == 2
        if first.seat not in open_seats(roster) or not first.is_signed_by(roster[first.seat].key):
            return False
        known = self._cheats.get(roster[first.seat].computer)
        head = history.chain.head if is_fork else first.previous
        if (known and (known.is_fork or not is_fork)) or not history.knows(head):
            return False
        if not is_fork and first in history.entries_after(head):
            return False
        conviction = judge(history.chain_at(head), evidence)
        self._cheats[conviction.holder.computer] = conviction
        self._effects.append(SaveEvidence(conviction, tuple(history.steps_toward(head))))
        self.broadcast(Accuse(evidence))
        return True

    def _take_ordinary(self, entry: Entry) -> None:
        chain, pending = self._history.chain, self.pending
        pending[entry.seat] = entry
        if len(pending) == len(chain.signers):
            step = tuple(pending[seat] for seat in chain.signers)
            self._history.add(step, chain.advance(step))

    def _take_reseat(self, entry: Entry) -> bool:
        proposal = self._proposals.add(entry)
        if proposal is None:
            return False
        # Only its signers put a reseat together. Others wait until a signer has appended it.
        ours = self._own_key in computers(proposal.reseat.roster)
        if ours and (step := proposal.step) and self._history.leads_to(proposal.head):
            self._history.add(step, self._history.chain_at(proposal.head).advance(step))
        return True

    def _is_one_removal_too_many(self, step: Step) -> bool:
        """One computer can sign any number of them alone, and each is weighed at every step."""
        reseat = unpack(step[0].payload, Reseat)
        signers = computers(reseat.roster).keys()
        if self._own_key in signers:
            return False
        is_above = reseat.number > self._history.chain.number
        theirs = [
            chain
            for chain in self._history.side_reseats()
            if signers & computers(chain.roster).keys()
            and (chain.number > self._history.chain.number) == is_above
        ]
        return len(theirs) >= REMOVALS_PER_COMPUTER_MAX

    def _is_old_or_forks(self, entry: Entry) -> bool:
        held = [other for other in self._rivals(entry) if other.seat == entry.seat]
        if entry in held:
            return entry.kind != RESEAT or entry in self._proposals.entries()
        for other in held:
            if conflict(other, entry) and self._both_by_seated_key((other, entry)):
                self.accuse((other, entry))
                return True
        return False

    def _rivals(self, entry: Entry) -> Iterator[Entry]:
        yield from self._history.entries_after(entry.previous)
        yield from self._proposals.entries() if entry.kind == RESEAT else self.pending.values()

    def _both_by_seated_key(self, entries: Iterable[Entry]) -> bool:
        roster = self._history.chain.roster
        return all(
            entry.seat in open_seats(roster)
            and (entry.version, entry.table)
            == (self._history.chain.fold.version, self._history.chain.table)
            and entry.is_signed_by(roster[entry.seat].key)
            for entry in entries
        )

    def _is_by_cheat(self, entry: Entry) -> bool:
        roster = self._history.chain.roster
        return entry.seat < len(roster) and roster[entry.seat].computer in self._cheats

    def _is_signed_at_its_head(self, entry: Entry) -> bool:
        if not self._history.knows(entry.previous):
            return False
        roster = self._history.roster_at(entry.previous)
        return entry.seat in open_seats(roster) and entry.is_signed_by(roster[entry.seat].key)

    def _has_us(self, head: Hash) -> bool:
        return self._own_key in computers(self._history.roster_at(head))
