"""When to propose a reseat, when to sign one, and which steps may be appended meanwhile."""

from typing import Generic

from hand_protocol import reseat_rule as rule
from hand_protocol.agreement import Agreement
from hand_protocol.chain import RESEAT, Chain, F
from hand_protocol.encoding import Hash, pack
from hand_protocol.entry import Entry
from hand_protocol.errors import Invalid
from hand_protocol.history import History
from hand_protocol.messages import Wish
from hand_protocol.presence import Presence
from hand_protocol.proposals import Proposal, Proposals
from hand_protocol.roster import Number, Reseat, Roster, computers, open_seats, seats_of
from hand_protocol.secret import Key, Secret

STALL_SECONDS = 3.0
STALL_DOUBLINGS_MAX = 3
COUNTER_PAUSE_SECONDS = 1.0  # Or one who keeps to a wrong head would be outbid at full speed.


class Reseating(Generic[F]):
    def __init__(
        self,
        history: History[F],
        secret: Secret,
        presence: Presence,
        agreement: Agreement[F],
        signed: Number,
        resumed: bool,
    ) -> None:
        self.proposals = Proposals(history)
        self.signed = signed
        self.follow_anyway = False  # The player chose to follow those who went on without us.
        self._history = history
        self._secret = secret
        self._presence = presence
        self._agreement = agreement
        # After a restart, the computers that have told us what we may have forgotten.
        self._caught_up_with: set[Key] | None = {secret.key} if resumed else None
        self._stirred_at = presence.now
        self._stalls = 0
        self._may_counter_at = presence.now

    @property
    def is_seated(self) -> bool:
        return self._has_us(self._history.chain.roster)

    @property
    def is_caught_up(self) -> bool:
        return self._caught_up_with is None

    @property
    def is_bound(self) -> bool:
        return self.is_seated and rule.is_bound(self.signed, self._history.chain.number)

    @property
    def may_play(self) -> bool:
        return self.is_seated and self.is_caught_up and not self.is_bound

    def awaited(self) -> tuple[int, ...]:
        """Who has yet to sign the reseat that binds us."""
        ours = (p for p in self.proposals.open() if p.reseat.number == self.signed)
        return tuple(s for p in ours for s in open_seats(p.reseat.roster) if s not in p.entries)

    def stir(self) -> None:
        self._stirred_at = self._presence.now

    def catch_up(self) -> None:
        """Our files may be an old backup. So until each peer has shown us its head we sign and
        append nothing, and we take any reseat that it has seen as one that we may have signed."""
        if self._caught_up_with is None:
            return
        for beat in self._presence.fresh_beats():
            if (
                beat.computer not in self._caught_up_with
                and self._presence.answering(beat.computer)
                and self._history.knows(beat.head)
            ):
                self._caught_up_with.add(beat.computer)
                if self.proposals.note(beat.seen):
                    self.signed = max(self.signed, beat.seen)
        if self.is_seated and self._is_caught_up_with(self._history.chain.roster):
            self._caught_up_with = None

    def best(self) -> Proposal | None:
        """The highest proposal that counts: it keeps us, and we are not dropping its proposer."""
        proposals = [p for p in self.proposals.open() if self._has_us(p.reseat.roster)]
        if not proposals:
            return None
        dropping = dict(self._agreement.wish(self._history.chain).drop)
        return next((p for p in proposals if _proposer_of(p.reseat) not in dropping), None)

    def next_head(self) -> Hash | None:
        """A side step that the log may move to now."""
        log = self._history.chain
        if not self.is_seated:
            return self._best_to_follow()
        for chain in self._history.side_reseats():
            if (
                self._has_us(chain.roster)
                and rule.may_append_reseat(chain.number, self.signed)
                and self._history.leads_to(chain.head)
                and self._is_caught_up_with(chain.roster)
            ):
                self._stalls = 0
                return chain.head
        if self.is_caught_up and rule.may_append_ordinary(self.signed, log.number):
            for side in self._history.next_steps(log.head):
                if side.step[0].kind != RESEAT:
                    return side.chain.head
        removal = self.removal()
        if removal and (self.follow_anyway or self._outnumbers_us(removal)):
            self.follow_anyway = False
            return removal.head
        return None

    def removal(self) -> Chain[F] | None:
        """A reseat by which players of our table went on without us."""
        log = self._history.chain
        removals = (
            chain
            for chain in self._history.side_reseats()
            if chain.number > log.number
            and not self._has_us(chain.roster)
            and computers(chain.roster).keys() & computers(log.roster).keys()
        )
        return max(removals, key=lambda chain: chain.number, default=None)

    def next_signature(self) -> tuple[Hash, Reseat] | None:
        """A reseat to sign now, another's or our own, and the head that it continues from."""
        log, best = self._history.chain, self.best()
        extends = best is not None and self._history.leads_to(best.head)
        if best and rule.may_sign(best.reseat.number, self.signed, best.reseat.number, extends):
            chain = self._history.chain_at(best.head)
            accepted = _fits(chain, best.reseat) and self._agreement.accepts(
                log, chain, best.reseat
            )
            if accepted and self._is_caught_up_with(best.reseat.roster):
                return best.head, best.reseat
        wish = self._agreement.common_wish(log) if self.is_seated and log.length else None
        counter = best is not None and rule.must_counter(best.reseat.number, self.signed, extends)
        changes = wish != Wish() and bool(log.signers)
        if wish is None or not (counter or changes or self.is_bound or self._strands_someone()):
            self.stir()
            return None
        staying = [key for key in computers(log.roster) if key not in dict(wish.drop)]
        rank = staying.index(self._secret.key)
        leads = changes and rank == 0 and best is None and not self.is_bound
        if counter and self._presence.now >= self._may_counter_at:
            self._may_counter_at = self._presence.now + COUNTER_PAUSE_SECONDS
        elif not leads:
            # Later seats wait longer, so that two seldom outbid each other.
            patience = STALL_SECONDS * (1 + rank) * 2 ** min(self._stalls, STALL_DOUBLINGS_MAX)
            if self._presence.now - self._stirred_at < patience:
                return None
            self._stalls += 1
            if self.is_bound and wish.admit:
                self._agreement.spurn(wish.admit)
                wish = Wish(wish.drop, wish.stop)
        reseat = self._own_proposal(wish)
        return (log.head, reseat) if reseat else None

    def sign(self, head: Hash, reseat: Reseat) -> list[Entry]:
        """Entries for each of our seats. `self.signed` must be on disk before they are sent."""
        self.signed = reseat.number
        chain = self._history.chain_at(head)
        seats = sorted(
            seats_of(reseat.roster, self._secret.key), key=lambda s: s != reseat.proposer
        )
        return [
            Entry.sign(
                self._secret.for_seat(reseat.roster[seat].salt),
                chain.place(seat),
                RESEAT,
                pack(reseat),
            )
            for seat in seats
        ]

    def _own_proposal(self, wish: Wish) -> Reseat | None:
        log = self._history.chain
        for beat in self._presence.fresh_beats():
            self.proposals.note(beat.seen)
        # A stride of our launch's own keeps clear of a number that we used and have forgotten.
        stride = 1 + int.from_bytes(self._presence.launch[:2], "big") % 1000
        counter = max(self.proposals.seen, self.signed)[0] + stride
        self.proposals.note(self.signed)
        reseat = self._agreement.reseat_for(
            log, wish, (counter, computers(log.roster)[self._secret.key])
        )
        if not _fits(log, reseat):
            self._agreement.spurn(wish.admit)
            return None
        return reseat if self._is_caught_up_with(reseat.roster) else None

    def _strands_someone(self) -> bool:
        """Whether a player lacks our last reseat and may be bound by a higher one. After a restart
        that one need not even exist, so only a still higher one of ours can bring them along."""
        log = self._history.chain
        beats = filter(None, map(self._presence.reachable, computers(log.roster)))
        return any(
            beat.seen > log.number and self._history.is_before_last_reseat(beat.head)
            for beat in beats
        )

    def _best_to_follow(self) -> Hash | None:
        """With no seat we have no say, and go where the latest reseat leads."""
        log = self._history.chain
        chains = [
            chain
            for chain in self._history.side_chains()
            if (chain.number, chain.length) > (log.number, log.length)
            and (chain.number > log.number or self._history.leads_to(chain.head))
            and not (self._has_us(chain.roster) and chain.number < self.signed)
        ]
        if not chains:
            return None
        # The nearest step under that reseat: once it seats us, the rule applies to the next.
        return max(chains, key=lambda chain: (chain.number, -chain.length)).head

    def _outnumbers_us(self, removal: Chain[F]) -> bool:
        """One player can sign a reseat that drops all the others. They need not go along."""
        log = self._history.chain
        gone = computers(removal.roster).keys() & computers(log.roster).keys()
        rest = [key for key in computers(log.roster) if key not in gone]
        trusted = gone - dict(self._agreement.wish(log).drop).keys()
        return len(trusted) > sum(self._presence.reachable(key) is not None for key in rest)

    def _is_caught_up_with(self, roster: Roster) -> bool:
        return self._caught_up_with is None or self._caught_up_with >= computers(roster).keys()

    def _has_us(self, roster: Roster) -> bool:
        return self._secret.key in computers(roster)


def _fits(chain: Chain[F], reseat: Reseat) -> bool:
    """Our signature on a reseat that does not would convict us."""
    try:
        reseat.check(chain.roster, chain.number)
        chain.fold.reseated(chain.roster, reseat)
    except Invalid:
        return False
    return True


def _proposer_of(reseat: Reseat) -> Key | None:
    if reseat.proposer not in open_seats(reseat.roster):
        return None
    return reseat.roster[reseat.proposer].computer
