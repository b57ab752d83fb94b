"""When to propose a reseat, when to sign one, and which steps may be appended meanwhile."""

from enum import Enum, auto
from typing import Generic, Literal

from msgspec import Struct

from hand_protocol.crypto.secret import Key, Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.chain import RESEAT, Chain, F
from hand_protocol.log.encoding import Hash, pack
from hand_protocol.log.entry import Entry
from hand_protocol.log.history import History
from hand_protocol.log.roster import (
    COUNTER_MAX,
    Number,
    Reseat,
    Roster,
    computers,
    open_seats,
    seats_of,
)
from hand_protocol.reseat import rule
from hand_protocol.reseat.consent import Proposed, decide
from hand_protocol.reseat.proposals import Proposal, Proposals
from hand_protocol.reseat.removals import Removals
from hand_protocol.reseat.table_wishes import TableWishes
from hand_protocol.sync.messages import Beat, Wish
from hand_protocol.sync.presence import Presence

STALL_SECONDS = 3.0
STALL_DOUBLINGS_MAX = 3
ADMISSION_SECONDS = 10.0  # Whoever is sitting down may still be checking the round that ended.
OUTBID_PAUSE_SECONDS = 1.0  # Or one who keeps to a wrong head would be outbid at full speed.

Reason = Literal["agree", "lead", "outbid", "again", "stalled"]


class State(Enum):
    """Where this computer stands toward a change of seats. PROTOCOL.md has the same table."""

    UNSEATED = auto()  # It follows the log, and signs only a reseat that seats it.
    CATCHING_UP = auto()  # Restarted, it signs nothing that a silent computer would have to sign.
    FREE = auto()  # It plays, and proposes or signs what everyone wishes for.
    BOUND = auto()  # It has signed a reseat, and does not play until that or a higher one is whole.
    ADMITTING = auto()  # Bound, by a reseat that someone with no seat has to sign too.


class Signing(Struct, frozen=True):
    """A reseat to sign now: another's that we agree to, or our own."""

    head: Hash
    reseat: Reseat
    reason: Reason
    spurned: tuple[Key, ...] = ()  # Those who asked for a seat, and then did not sign for it.


class Reseating(Generic[F]):
    def __init__(
        self,
        history: History[F],
        secret: Secret,
        presence: Presence,
        table_wishes: TableWishes[F],
        signed: Number,
        resumed: bool,
    ) -> None:
        self.proposals = Proposals(history, secret.key, signed, presence.now)
        self.signed = signed
        self.removals = Removals(history, secret.key, presence, table_wishes)
        self._history = history
        self._secret = secret
        self._presence = presence
        self._table_wishes = table_wishes
        # After a restart, the computers that have told us what we may have forgotten.
        self._caught_up_with: set[Key] | None = {secret.key} if resumed else None
        self._progress_at = presence.now
        self._stalls = 0
        self._has_asked_again = False
        self._may_outbid_at = presence.now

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
        return self.state(Wish()) is State.FREE

    def state(self, agreed: Wish) -> State:
        """`agreed` is what all the computers that would stay wish for."""
        if not self.is_seated:
            return State.UNSEATED
        if self.is_bound:
            return State.ADMITTING if agreed.admit else State.BOUND
        return State.FREE if self.is_caught_up else State.CATCHING_UP

    def awaited(self) -> tuple[int, ...]:
        """Who has yet to sign the reseat that binds us."""
        ours = (p for p in self.proposals.open() if p.reseat.number == self.signed)
        return tuple(s for p in ours for s in open_seats(p.reseat.roster) if s not in p.entries)

    def arriving(self) -> set[Key]:
        """Whom a whole reseat of ours has seated, though we were bound before we could append it.
        They sit with those who did append it, and sign nothing until we answer them."""
        log = self._history.chain
        later = (c.roster for c in self._history.side_reseats() if c.number > log.number)
        seated = {key for roster in later if self._has_us(roster) for key in computers(roster)}
        return seated - computers(log.roster).keys()

    def best(self) -> Proposal | None:
        """The highest proposal that counts: it keeps us, and we are not dropping its proposer."""
        proposals = [p for p in self.proposals.open() if self._has_us(p.reseat.roster)]
        if not proposals:
            return None
        dropping = dict(self._table_wishes.wish(self._history.chain).drop)
        return next((p for p in proposals if p.proposer not in dropping), None)

    def next_head(self) -> Hash | None:
        """A side step that the log may move to now."""
        for chain in self._history.side_reseats():
            is_later = chain.number > self._history.chain.number
            if is_later and self._has_us(chain.roster) and self._may_append(chain):
                return chain.head
        if self.is_seated and (head := self._next_ordinary_head()):
            return head
        if removal := self.removals.to_follow():
            return removal.head
        return None if self.is_seated else self._next_ordinary_head()

    def next_signature(self) -> Signing | None:
        log, best = self._history.chain, self.best()
        if best and self._agrees_to(best):
            return Signing(best.head, best.reseat, "agree")
        wish = self._wish_to_propose()
        reason = None if wish is None else self._reason_to_propose(wish)
        if wish is None or reason is None:
            return None
        spurned = wish.admit if (reason, self.state(wish)) == ("stalled", State.ADMITTING) else ()
        if spurned:
            wish = Wish(wish.drop, wish.stop)
        if wish == Wish():
            # Some ignore a player whom they would drop, and whose log has run ahead. Proposed short
            # of that player's head, ours would only be outbid again.
            heads = filter(self._could_go_on_from, (p.head for p in self.proposals.open()))
            log = max([log, *map(self._history.chain_at, heads)], key=lambda chain: chain.length)
        reseat = self._table_wishes.reseat_for(log, wish, self._next_number(wish))
        return Signing(log.head, reseat, reason, spurned) if self._consents(log, reseat) else None

    def sign(self, signing: Signing) -> list[Entry]:
        """Entries for each of our seats. `self.signed` must be on disk before they are sent."""
        reseat, chain = signing.reseat, self._history.chain_at(signing.head)
        self.signed = reseat.number
        self._table_wishes.spurn(signing.spurned)
        if signing.reason == "stalled":
            self._stalls += 1
        elif signing.reason == "again":
            self._has_asked_again = True
        elif signing.reason == "outbid":
            self._may_outbid_at = self._presence.now + OUTBID_PAUSE_SECONDS
        self.note_progress()
        seats = sorted(
            seats_of(reseat.roster, self._secret.key), key=lambda s: s != reseat.proposer
        )
        return [
            chain.sign(self._secret.for_seat(reseat.roster[seat].salt), seat, RESEAT, pack(reseat))
            for seat in seats
        ]

    def give_up_branch(self, head: Hash) -> bool:
        """Before the log moves to this head. True if `self.signed` has changed, and must be kept.

        If we leave our own reseats for a lower one, they would later look like a way back to our
        seat. We would then play again from a log that has forgotten moves that we signed.
        """
        log = self._history.chain
        if self._history.chain_at(head).number >= log.number or self.signed < log.number:
            return False
        self.signed = (self.signed[0] + 1, 0)
        return True

    def note_progress(self) -> None:
        self._progress_at = self._presence.now

    def review(self) -> None:
        """Keep the timers. A stall is counted from when there was last nothing to propose."""
        self.proposals.tick(self._presence.now, self.signed)
        self.removals.review()
        if not self.is_bound:
            self._stalls, self._has_asked_again = 0, False
        if self._wish_to_propose() is None:
            self.note_progress()

    def catch_up(self) -> None:
        """Our files may be an old backup. So until each peer has shown us its head we sign and
        append nothing, and we take any reseat that it has seen as one that we may have signed."""
        for chain in self._history.side_reseats():
            if chain.number > self.signed and self._has_us(chain.roster):
                self.signed = chain.number  # It is whole, so it bears our signature.
        if self._caught_up_with is None:
            return
        roster = self._history.chain.roster
        for beat in self._presence.fresh_beats():
            if (
                beat.computer not in self._caught_up_with
                and self._presence.answering(beat.computer)
                and self._history.knows(beat.head)
            ):
                self._caught_up_with.add(beat.computer)
                if beat.computer in computers(roster):
                    self.signed = max(self.signed, self.proposals.toward(beat.seen))
        if self.is_seated and self._is_caught_up_with(roster):
            self._caught_up_with = None

    def _may_append(self, chain: Chain[F]) -> bool:
        """Whether the log may move to a whole reseat that we signed."""
        if not self.is_seated:
            loss = self._history.loss(chain.head)
            return chain.number >= self.signed and self._secret.key not in loss.losers
        extends = self._history.leads_to(chain.head)
        may_append = rule.may_append_reseat(chain.number, self.signed, extends)
        return may_append and self._is_caught_up_with(chain.roster)

    def _next_ordinary_head(self) -> Hash | None:
        log = self._history.chain
        if self.is_seated and not (
            self.is_caught_up and rule.may_append_ordinary(self.signed, log.number)
        ):
            return None
        sides = self._history.next_steps(log.head)
        return next((side.chain.head for side in sides if side.step[0].kind != RESEAT), None)

    def _agrees_to(self, proposal: Proposal) -> bool:
        extends = self._history.leads_to(proposal.head)
        if not rule.may_sign(proposal.reseat.number, self.signed, extends):
            return False
        # Nobody could finish it, and our number would run ahead of the player who is away.
        staying = computers(proposal.reseat.roster).keys() & computers(self._history.chain.roster)
        if not all(map(self._presence.answering, staying - {self._secret.key})):
            return False
        return self._consents(self._history.chain_at(proposal.head), proposal.reseat)

    def _consents(self, chain: Chain[F], reseat: Reseat) -> bool:
        # Check that the reseat fits before signing it: a signature on an invalid one is evidence
        # against us. And a table whose counter is nearly used up could soon drop nobody.
        if reseat.number[0] > COUNTER_MAX // 2 or not self._is_caught_up_with(reseat.roster):
            return False
        try:
            reseat.check(chain.roster, chain.number)
            chain.fold.reseated(chain.roster, reseat)
        except Invalid:
            return False
        silent = frozenset(key for key in computers(chain.roster) if self._presence.is_silent(key))
        proposed = Proposed(chain.roster, reseat, chain.fold.takes_players, silent)
        return decide(self.removals.own_position(), proposed) == "sign"

    def _wish_to_propose(self) -> Wish | None:
        """What a proposal of ours would do, if the table needs one."""
        log = self._history.chain
        if not self.is_seated or not log.length:
            return None
        wish = self._table_wishes.common_wish(log, self._behind())
        if wish is None:
            return None
        is_needed = (
            self._changes_game(wish)
            or self.is_bound
            or self._must_outbid()
            or self._strands_someone()
            or self._lags_behind(wish)
        )
        return wish if is_needed else None

    def _reason_to_propose(self, wish: Wish) -> Reason | None:
        """None while it is for another computer to go first."""
        now, rank = self._presence.now, self._staying(wish).index(self._secret.key)
        if self._must_outbid() and now >= self._may_outbid_at:
            return "outbid"
        state, is_first = self.state(wish), rank == 0 and not self.best()
        if state in (State.FREE, State.CATCHING_UP) and is_first and self._changes_game(wish):
            return "lead"
        # Later seats wait longer, so that two seldom outbid each other.
        patience = STALL_SECONDS * (1 + rank) * 2 ** min(self._stalls, STALL_DOUBLINGS_MAX)
        if state is State.ADMITTING:
            if self._should_ask_again():
                return "again"
            patience = max(patience, ADMISSION_SECONDS)
        if self._lags_behind(wish):
            patience = STALL_SECONDS
        return "stalled" if now - self._progress_at >= patience else None

    def _should_ask_again(self) -> bool:
        """A returning player who first heard us after we proposed takes that number for one that
        they may have signed before. So they get a second proposal before they are given up on."""
        best = self.best()
        is_ours = best is not None and best.proposer == self._secret.key
        has_waited = self._presence.now - self._progress_at >= STALL_SECONDS
        return is_ours and has_waited and not self._has_asked_again

    def _next_number(self, wish: Wish) -> Number:
        """Above whatever those who must sign it have signed. Nobody else's word counts."""
        log, signers = self._history.chain, [*self._staying(wish), *wish.admit]
        theirs = [beat.seen for beat in map(self._presence.fresh, signers) if beat]
        theirs += [p.reseat.number for p in self.proposals.open() if p.proposer in signers]
        counter = max(log.number, self.signed, *map(self.proposals.toward, theirs))[0]
        if best := self.best():
            counter = max(counter, best.reseat.number[0])
        # A stride of our launch's own keeps clear of a number that we used and have forgotten.
        stride = 1 + int.from_bytes(self._presence.launch[:2], "big") % 1000
        return counter + stride, computers(log.roster)[self._secret.key]

    def _staying(self, wish: Wish) -> list[Key]:
        return [key for key in computers(self._history.chain.roster) if key not in dict(wish.drop)]

    def _changes_game(self, wish: Wish) -> bool:
        return wish != Wish() and bool(self._history.chain.signers)

    def _could_go_on_from(self, head: Hash) -> bool:
        """Whether it extends our log, keeps us, and seats no computer that our log does not."""
        history = self._history
        if not history.leads_to(head) or not self._has_us(roster := history.roster_at(head)):
            return False
        return computers(roster).keys() <= computers(history.chain.roster).keys()

    def _must_outbid(self) -> bool:
        best = self.best()
        return best is not None and rule.must_outbid(
            best.reseat.number, self.signed, self._history.leads_to(best.head)
        )

    def _lags_behind(self, wish: Wish) -> bool:
        """Whether a player is bound by a number beyond our reach. We climb to it by proposing."""
        return not self.proposals.out_of_reach().isdisjoint(self._staying(wish))

    def _strands_someone(self) -> bool:
        """Whether a player lacks our last reseat and may be bound by a higher one. After a restart
        that one need not even exist, so only a still higher one of ours can bring them along."""
        return any(beat.seen > self._history.chain.number for beat in self._behind().values())

    def _behind(self) -> dict[Key, Beat]:
        """The computers of our table that answer us from before its last reseat."""
        beats = filter(None, map(self._presence.answering, computers(self._history.chain.roster)))
        return {
            beat.computer: beat
            for beat in beats
            if not beat.leaving and self._history.is_before_last_reseat(beat.head)
        }

    def _is_caught_up_with(self, roster: Roster) -> bool:
        return self._caught_up_with is None or self._caught_up_with >= computers(roster).keys()

    def _has_us(self, roster: Roster) -> bool:
        return self._secret.key in computers(roster)
