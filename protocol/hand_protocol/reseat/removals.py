"""Reseats that go on without us: what is known of each, for `consent.decide` to weigh."""

from typing import Generic

from hand_protocol.crypto.secret import Key
from hand_protocol.log.chain import Chain, F
from hand_protocol.log.encoding import Hash
from hand_protocol.log.history import History
from hand_protocol.log.roster import computers
from hand_protocol.reseat.consent import OwnPosition, Parting, Removal, Verdict, decide
from hand_protocol.reseat.table_wishes import TableWishes
from hand_protocol.sync.presence import Presence

HESITATION_SECONDS = 2.0


class Removals(Generic[F]):
    def __init__(
        self, history: History[F], own_key: Key, presence: Presence, table_wishes: TableWishes[F]
    ) -> None:
        self.declined: set[Hash] = set()
        self._chosen: Hash | None = None  # The one that our people said to follow.
        self._history = history
        self._own_key = own_key
        self._presence = presence
        self._table_wishes = table_wishes
        self._hesitating_since: float | None = None

    @property
    def is_hesitating(self) -> bool:
        """Two sides that went over to each other at once would leave nobody seated. So one of them
        first says for a while that it does not sit here, and the other then stays where it is."""
        return self._hesitating_since is not None

    def own_position(self) -> OwnPosition:
        return self._table_wishes.own_position(self._history.chain, self._companions())

    def to_ask_about(self) -> Chain[F] | None:
        found = self._highest("ask")
        return found[0] if found else None

    def to_follow(self) -> Chain[F] | None:
        if self._chosen is not None and self._history.holds(self._chosen):
            self._chosen = None  # Said once, it is no reason to come back here from a larger side.
        found, since = self._highest("follow"), self._hesitating_since
        has_waited = since is not None and self._presence.now - since >= HESITATION_SECONDS
        return found[0] if found and (has_waited or not self._must_hesitate(found[1])) else None

    def is_parting(self, chain: Chain[F]) -> bool:
        log = self._history.chain
        is_apart = computers(chain.roster).keys().isdisjoint(computers(log.roster))
        return is_apart or chain.number <= log.number

    def review(self) -> None:
        wishes = self._table_wishes.wishes
        self._chosen = wishes.follow or self._chosen
        if wishes.stay is not None and wishes.stay not in self.declined:
            # The other side's earlier reseats would each be asked about in turn.
            while (theirs := self.to_ask_about()) and self.is_parting(theirs):
                self.declined.add(theirs.head)
        found = self._highest("follow")
        if not (found and self._must_hesitate(found[1])):
            self._hesitating_since = None
        elif self._hesitating_since is None:
            self._hesitating_since = self._presence.now

    @property
    def _is_seated(self) -> bool:
        return self._own_key in computers(self._history.chain.roster)

    def _must_hesitate(self, change: Removal | Parting) -> bool:
        return isinstance(change, Parting) and self._is_seated and change.is_ours_first

    def _highest(self, verdict: Verdict) -> tuple[Chain[F], Removal | Parting] | None:
        for chain in self._history.side_reseats():
            if self._own_key in computers(chain.roster):
                continue
            if verdict == "ask" and chain.head in self.declined:
                continue
            change = self._as_parting(chain) if self.is_parting(chain) else self._as_removal(chain)
            if change is not None and decide(self.own_position(), change) == verdict:
                return chain, change
        return None

    def _as_removal(self, chain: Chain[F]) -> Removal:
        signers, loss = frozenset(computers(chain.roster)), self._history.loss(chain.head)
        return Removal(
            signers=signers,
            played_on=not loss.played_on.isdisjoint(signers),
            costs_us=self._own_key in loss.losers,
            is_chosen=chain.head == self._chosen,
        )

    def _as_parting(self, chain: Chain[F]) -> Parting | None:
        history, members = self._history, computers(self._history.chain.roster).keys()
        beats = self._presence.fresh_beats()
        elsewhere = [beat for beat in beats if not history.holds(beat.head)]
        seated = {beat.computer for beat in elsewhere if beat.seated and not beat.leaving}
        # Only those who once sat with us count, since keys for a game of its own cost it nothing.
        once = computers(history.roster_where_it_parts(chain.head))
        there = (seated - members) & computers(chain.roster).keys() & once.keys()
        there = {key for key in there if not self._table_wishes.is_cheat(key)}
        if not there or not history.chain.signers:
            return None
        went = members & {b.computer for b in elsewhere if b.claims and not b.seated}
        here = (members & {beat.computer for beat in beats if beat.seated}) - self._crossed()
        if self._is_seated:
            here = {self._own_key, *self._companions()} - went
        removal = self._as_removal(chain)
        return Parting(
            there=frozenset(there),
            here=frozenset(here),
            played_on=removal.played_on,
            costs_us=removal.costs_us,
            is_chosen=removal.is_chosen,
        )

    def _crossed(self) -> set[Key]:
        """Those who have since sat down in a game that parts from our log."""
        history = self._history
        later = (c for c in history.side_reseats() if c.number > history.chain.number)
        return {key for c in later if not history.leads_to(c.head) for key in computers(c.roster)}

    def _companions(self) -> frozenset[Key]:
        """The other computers of our table that are still with us."""
        history, presence = self._history, self._presence
        others = computers(history.chain.roster).keys() - {self._own_key}
        if self._is_seated:
            return frozenset(key for key in others if not presence.is_lost(key))
        # Nobody answers a watcher. And one who is catching up hears players who are far ahead.
        beats = filter(None, map(presence.fresh, others))
        return frozenset(b.computer for b in beats if b.seated and history.holds(b.head))
