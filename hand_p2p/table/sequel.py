"""Agreeing on a next table, in the heartbeats of this one.

It serves a rematch, a new start after a fork, and a table that someone left before step 0. Each
computer offers new keys for its seats, and the first of them in seat order writes the charter.
"""

from msgspec.structs import replace

from hand_p2p.rules.sheet import Row
from hand_p2p.table.fold import Table, start_chain
from hand_p2p.table.terms import read_terms
from hand_protocol.agreement import STAND_IN_LEVEL
from hand_protocol.encoding import Packed, Seat, digest, pack, unpack
from hand_protocol.errors import Invalid
from hand_protocol.messages import Few
from hand_protocol.replica import Replica
from hand_protocol.roster import Charter, Holder, computers, seats_of
from hand_protocol.secret import Key


class Offer(Packed, frozen=True):
    holders: Few[tuple[Seat, Holder]]
    charter: Charter | None


class Sequel:
    def __init__(self, replica: Replica[Table]) -> None:
        self.wanted = False
        self.charter: Charter | None = None  # Once there is a next table to go to.
        self.secret = replica.secret.derive("sequel", replica.chain.table)
        self._replica = replica

    @property
    def is_possible(self) -> bool:
        return self._replica.is_forked or self._replica.chain.fold.game.sheet.over

    def offers(self) -> dict[Key, Offer]:
        """Those of the other computers that we would play on with."""
        found = {}
        for computer in self._partners():
            beat = self._replica.presence.fresh(computer)
            if beat and beat.offer:
                try:
                    found[computer] = unpack(beat.offer, Offer)
                except Invalid:
                    continue
        return found

    def update(self) -> None:
        replica = self._replica
        if self.charter is not None or (replica.chain.length and not self.is_possible):
            return
        offers = self.offers()
        proposed = (offer.charter for offer in offers.values() if offer.charter)
        if not replica.reseating.is_seated:
            self.charter = next(filter(_is_sound, proposed), None)
        elif self._is_wanted(bool(offers)):
            self.charter = next(filter(self._suits_us, proposed), None) or self._written(offers)
            replica.offer = pack(Offer(self._own_holders(), self.charter))
        else:
            replica.offer = b""

    def _is_wanted(self, by_others: bool) -> bool:
        replica = self._replica
        if not self.is_possible:
            return bool(replica.agreement.wish(replica.chain).drop)
        goes_along = replica.agreement.goes_along and replica.secret.key not in replica.cheats
        return self.wanted or (goes_along and (by_others or replica.is_forked))

    def _partners(self) -> list[Key]:
        replica = self._replica
        if replica.secret.key in replica.cheats:
            return []
        dropped = dict(replica.agreement.wish(replica.chain).drop)
        others = (key for key in computers(replica.chain.roster) if key != replica.secret.key)
        return [key for key in others if key not in dropped]

    def _own_holders(self) -> tuple[tuple[int, Holder], ...]:
        roster = self._replica.chain.roster
        ours = ((seat, roster[seat]) for seat in seats_of(roster, self._replica.secret.key))
        return tuple(
            (seat, Holder.run_by(self.secret, h.name, h.kind, h.salt, h.level)) for seat, h in ours
        )

    def _written(self, offers: dict[Key, Offer]) -> Charter | None:
        """The charter, if everyone present has made an offer and we are the first of them."""
        chain, presence = self._replica.chain, self._replica.presence
        own_key, seats = self._replica.secret.key, computers(chain.roster)
        if any(key not in offers and not presence.missing_seconds(key) for key in self._partners()):
            return None
        # Whoever has a charter by now has gone on without us.
        offers = {key: offer for key, offer in offers.items() if offer.charter is None}
        if any(seats[key] < seats[own_key] for key in offers):
            return None
        offered = {key: dict(offer.holders) for key, offer in offers.items()}
        offered[own_key] = dict(self._own_holders())
        roster = []
        for seat, old in enumerate(chain.roster):
            salt, level = digest("bot-salt", chain.table, seat)[:16], old.level or STAND_IN_LEVEL
            stand_in = Holder.run_by(self.secret, old.name, "bot", salt, level)
            new = offered.get(old.computer, {}).get(seat, stand_in)
            roster.append(old if old.kind == "closed" else new)
        terms = pack(replace(chain.fold.terms, carried=self._carried()))
        charter = Charter(digest("sequel", self.secret.key), tuple(roster), terms)
        return charter if _is_sound(charter) else None

    def _suits_us(self, charter: Charter) -> bool:
        chain = self._replica.chain
        if not _is_sound(charter) or len(charter.roster) != len(chain.roster):
            return False
        terms, ours = read_terms(charter.terms), self._carried()
        # The two sides of a fork can be a scoring apart.
        shared = min(len(terms.carried), len(ours))
        return (
            all(charter.roster[seat] == holder for seat, holder in self._own_holders())
            and replace(terms, carried=()) == replace(chain.fold.terms, carried=())
            and terms.carried[:shared] == ours[:shared]
            and abs(len(terms.carried) - len(ours)) <= self._replica.is_forked
        )

    def _carried(self) -> tuple[Row, ...]:
        sheet = self._replica.chain.fold.game.sheet
        return () if sheet.over else sheet.rows


def _is_sound(charter: Charter) -> bool:
    try:
        start_chain(charter)
    except Invalid:
        return False
    return True
