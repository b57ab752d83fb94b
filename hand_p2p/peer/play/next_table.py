"""Agreeing on a next table, in the heartbeats of this one.

It serves a new start after a fork, a table that someone left before step 0, and a rematch where
there can be no lobby. Each computer
offers new keys for its seats, and the first of them in seat order writes the charter.
"""

from msgspec.structs import replace

from hand_p2p.game.fold import GameFold, start_chain
from hand_p2p.peer.host_terms import HostTerms
from hand_p2p.rules.sheet import Row, Sheet
from hand_protocol.crypto.secret import Key
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Packed, Seat, digest, pack, unpack
from hand_protocol.log.roster import Charter, Holder, computers, seats_of
from hand_protocol.reseat.agreement import STAND_IN_LEVEL
from hand_protocol.sync.messages import Few
from hand_protocol.sync.replica import Replica


class Offer(Packed, frozen=True):
    holders: Few[tuple[Seat, Holder]]
    charter: Charter | None


class NextTable:
    def __init__(self, replica: Replica[GameFold]) -> None:
        self.wanted = False
        self.charter: Charter | None = None  # Once there is a next table to go to.
        self.secret = replica.secret.derive("sequel", replica.chain.table)
        self._replica = replica

    @property
    def is_possible(self) -> bool:
        return self._replica.is_forked or self._replica.chain.fold.game.sheet.over

    def offers(self) -> dict[Key, Offer]:
        """Those of the other computers that are here, and that we would play on with."""
        presence = self._replica.presence
        here = (key for key in self._partners() if presence.fresh(key))
        return {key: offer for key in here if (offer := self._offer_of(key))}

    def update(self) -> None:
        replica = self._replica
        if self.charter is not None or (replica.chain.length and not self.is_possible):
            return
        offers = self.offers()
        charters = (offer.charter for offer in offers.values() if offer.charter)
        proposed = (charter for charter in charters if charter != replica.chain.charter)
        if not replica.reseating.is_seated:
            self.charter = next(filter(_is_sound, proposed), None)
        elif self._is_wanted(bool(offers)):
            self.charter = next(filter(self._suits_us, proposed), None) or self._written()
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

    def _offer_of(self, computer: Key) -> Offer | None:
        """The last that it made, even if it has since gone quiet."""
        beat = self._replica.presence.last(computer)
        try:
            return unpack(beat.offer, Offer) if beat and beat.offer else None
        except Invalid:
            return None

    def _offered_holders(self, computer: Key) -> dict[int, Holder]:
        """Nothing, unless it offers the seats that it has now, with only their keys changed."""
        offer, roster = self._offer_of(computer), self._replica.chain.roster
        holders = dict(offer.holders) if offer else {}
        if computer in self._replica.cheats or set(holders) != set(seats_of(roster, computer)):
            return {}
        key = holders[computers(roster)[computer]].key
        is_same = (
            new == replace(roster[seat], key=new.key, computer=key) for seat, new in holders.items()
        )
        return holders if all(is_same) and key != self.secret.key else {}

    def _is_left_out(self, computer: Key, charter: Charter | None) -> bool:
        """Whether a table may start without it: it is gone, or has gone on to another."""
        if computer not in self._partners():
            return True
        offer = self.offers().get(computer)
        if offer is None:
            return self._replica.presence.missing_seconds(computer) > 0
        return offer.charter not in (None, charter) or not self._offered_holders(computer)

    def _written(self) -> Charter | None:
        """The charter, if everyone present has made an offer and we are the first of them."""
        replica, chain, offers = self._replica, self._replica.chain, self.offers()
        own_key, seats = replica.secret.key, computers(chain.roster)
        coming = [key for key in self._partners() if not self._is_left_out(key, None)]
        if any(key not in offers or seats[key] < seats[own_key] for key in coming):
            return None
        # Across a fork another player may have scored a round that we have yet to fetch.
        beats = filter(None, map(replica.presence.answering, offers))
        if not all(replica.history.knows(beat.head) for beat in beats):
            return None
        offered = dict(self._own_holders())
        for key in coming:
            offered |= self._offered_holders(key)
        roster = tuple(
            old if old.kind == "closed" else offered.get(seat) or self._stand_in(seat)
            for seat, old in enumerate(chain.roster)
        )
        terms = replace(chain.fold.terms, carried=_carried(self._checked_sheets()[-1]))
        nonce = HostTerms.in_nonce(chain.charter.nonce).into_nonce(
            digest("sequel", self.secret.key)
        )
        charter = Charter(nonce, roster, terms.encode())
        return charter if _is_sound(charter) else None

    def _stand_in(self, seat: int) -> Holder:
        chain = self._replica.chain
        old, salt = chain.roster[seat], digest("bot-salt", chain.table, seat)[:16]
        return Holder.run_by(self.secret, old.name, "bot", salt, old.level or STAND_IN_LEVEL)

    def _suits_us(self, charter: Charter) -> bool:
        """Its writer could put anything in it, so it must be the table that we would write."""
        chain, own_key = self._replica.chain, self._replica.secret.key
        if not _is_sound(charter) or len(charter.roster) != len(chain.roster):
            return False
        terms = (replace(chain.fold.terms, carried=_carried(s)) for s in self._checked_sheets())
        if HostTerms.in_nonce(charter.nonce) != HostTerms.in_nonce(chain.charter.nonce):
            return False
        if charter.terms not in (each.encode() for each in terms):
            return False
        seats = dict(enumerate(charter.roster))
        expected = {s: old for s, old in enumerate(chain.roster) if old.kind == "closed"}
        expected |= dict(self._own_holders())
        for key in computers(chain.roster).keys() - {own_key}:
            offered = self._offered_holders(key)
            if offered and offered.items() <= seats.items():
                expected |= offered
            elif not self._is_left_out(key, charter):
                return False
        return all(
            new == expected[seat] if seat in expected else self._stands_in(seat, new)
            for seat, new in seats.items()
        )

    def _stands_in(self, seat: int, new: Holder) -> bool:
        if new.computer == self.secret.key:
            return new == self._stand_in(seat)  # We wrote this charter, and have since restarted.
        return (new.name, new.kind) == (self._replica.chain.roster[seat].name, "bot")

    def _checked_sheets(self) -> list[Sheet]:
        """Our log's, and last any longer one that we have checked on another side of a fork."""
        replica, log = self._replica, self._replica.chain
        ahead = (
            chain.fold.game.sheet
            for chain in replica.history.side_chains()
            if chain.fold.results > log.fold.results
            and replica.secret.key in computers(chain.roster)
        )
        return [log.fold.game.sheet, *ahead]


def _carried(sheet: Sheet) -> tuple[Row, ...]:
    return () if sheet.over else sheet.rows


def _is_sound(charter: Charter) -> bool:
    try:
        start_chain(charter)
    except Invalid:
        return False
    return True
