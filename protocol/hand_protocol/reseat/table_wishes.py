"""Which changes of seats this computer agrees to, and which of them everyone else does too.

Wishes travel in heartbeats, outside the log. They only decide when to propose and what to sign.
"""

from collections.abc import Container, Iterable, Mapping
from functools import lru_cache
from typing import Generic

from hand_protocol.crypto.secret import Key, Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.chain import Chain, F
from hand_protocol.log.encoding import digest
from hand_protocol.log.roster import Holder, Number, Reseat, Roster, check_roster, computers
from hand_protocol.reseat.consent import OwnPosition
from hand_protocol.reseat.wishes import Wishes
from hand_protocol.sync.messages import Beat, Claims, Wish
from hand_protocol.sync.presence import Presence

STAND_IN_LEVEL = "normal"


class TableWishes(Generic[F]):
    def __init__(
        self, secret: Secret, presence: Presence, cheats: Container[Key], thrown_out: Iterable[Key]
    ) -> None:
        self.wishes = Wishes()
        self.thrown_out = set(thrown_out)  # Dropped while present, so not let back unasked.
        self._secret = secret
        self._presence = presence
        self._cheats = cheats
        self._was_present: dict[Key, bool] = {}  # When we first wished to drop each.
        self._spurned: set[Key] = set()  # Asked for a seat and then kept the table waiting.

    def is_cheat(self, computer: Key) -> bool:
        return computer in self._cheats

    def spurn(self, guests: tuple[Key, ...]) -> None:
        self._spurned.update(guests)

    def review(self, chain: Chain[F]) -> None:
        """Note whom the log has dropped while they were present."""
        seated, before = computers(chain.roster), self._was_present
        self.thrown_out.update(key for key in before if before[key] and key not in seated)
        self._was_present = {
            key: before.get(key, self._presence.reachable(key) is not None)
            for key, _ in self.wishes.drop
            if key in seated
        }
        if not chain.fold.between_rounds:
            self._spurned.clear()

    def wish(self, chain: Chain[F]) -> Wish:
        """Our people's wishes, and what needs no vote: going on without a cheat or a leaver."""
        voted, stop, drops = dict(sorted(self.wishes.drop)), self.wishes.stop, []
        for key in computers(chain.roster):
            if key == self._secret.key:
                continue
            if key in voted:
                drops.append((key, voted[key]))
            elif self.is_unwanted(key) or (stop and self._presence.missing_seconds(key)):
                drops.append((key, True))
        requests = self.requests(chain).items()
        admit = (key for key, claims in requests if self._welcomes(chain, key, claims))
        return Wish(tuple(drops), stop, tuple(sorted(admit)))

    def is_unwanted(self, computer: Key) -> bool:
        return computer in self._cheats or self._presence.has_left(computer)

    def returning(self, chain: Chain[F]) -> set[Key]:
        """The dropped computers that ask for their own seats, and get them with no question."""
        beats = (beat for beat in self.applicants(chain) if beat.computer not in self.thrown_out)
        return {beat.computer for beat in beats if _returns(chain, beat)}

    def is_welcome_back(self, chain: Chain[F]) -> bool:
        """Whether we ask for our own seats, and every player whom we hear would give them."""
        own_key, beats = (
            self._secret.key,
            filter(None, map(self._presence.fresh, computers(chain.roster))),
        )
        is_own = set(self.claims(chain)) <= set(former_seats(chain, own_key))
        return is_own and all(own_key in beat.wish.admit for beat in beats)

    def applicants(self, chain: Chain[F]) -> list[Beat]:
        """The computers that ask for seats which bots hold."""
        return [
            beat
            for beat in self._presence.fresh_beats()
            if beat.claims
            and beat.computer not in computers(chain.roster)
            and beat.computer not in self._cheats
            and all(holder.computer == beat.computer for _, holder in beat.claims)
            and (len(beat.claims) == 1 or _returns(chain, beat))
            and all(seat in _bot_seats(chain.roster) for seat, _ in beat.claims)
            and _can_be_seated(chain.roster, beat.claims)
        ]

    def requests(self, chain: Chain[F]) -> dict[Key, Claims]:
        """The seats asked for: by returning players, by newcomers, and by computers at the table
        for a phone that comes or goes."""
        if not self.wishes.claims and not self._presence.has_heard_claims:
            return {}
        outsiders = sorted(self.applicants(chain), key=lambda beat: not _returns(chain, beat))
        requests = {beat.computer: beat.claims for beat in outsiders}
        for key in computers(chain.roster):
            beat = self._presence.fresh(key)
            claims = self.wishes.claims if key == self._secret.key else beat and beat.claims
            if claims and key not in self._cheats and _changes_phones(chain.roster, key, claims):
                requests[key] = claims
        return requests

    def claims(self, chain: Chain[F]) -> Claims:
        """The seats that this computer asks for."""
        if self._secret.key in computers(chain.roster):
            return self.wishes.claims
        bots = _bot_seats(chain.roster)
        former = former_seats(chain, self._secret.key)
        if any(seat in bots and holder.kind == "person" for seat, holder in former):
            return tuple((seat, holder) for seat, holder in former if seat in bots)
        name = self.wishes.newcomer_name
        free = [seat for seat in bots if seat not in self._seats_of_returners(chain)]
        if name is None or not free:
            return ()
        # Two newcomers who asked for one seat would leave another empty, so one of them gives way.
        ahead = (
            seat
            for key, claims in self.requests(chain).items()
            if key < self._secret.key or key in computers(chain.roster)
            for seat, _ in claims
        )
        taken, first = set(ahead), chain.charter.roster
        seat = min(
            free, key=lambda s: (chain.roster[s].name != name, s in taken, first[s].kind == "bot")
        )
        return ((seat, Holder.run_by(self._secret, name, "person")),)

    def common_wish(self, chain: Chain[F], behind: Mapping[Key, Beat]) -> Wish | None:
        """What all who would stay agree to, perhaps nothing. None if one of them is not there.

        The computers in `behind` answer us, but have not appended our last reseat. A player whom
        that reseat seated is not in their roster, so they could never wish to drop that player.
        Waiting for their wish would freeze the table, so they are excused.
        """
        mine = self.wish(chain)
        others = {
            key: self._presence.reachable(key) or behind.get(key)
            for key in computers(chain.roster)
            if key != self._secret.key
        }
        stay = {key: beat for key, beat in others.items() if key not in dict(mine.drop)}
        drop, silent = mine.drop, _newcomers(chain) - behind.keys()
        excused = behind.keys() if all(bot and key in silent for key, bot in drop) else ()
        if not all(b and (b.wish.drop == drop or key in excused) for key, b in stay.items()):
            drop, stay = (), others
        wishes = [mine, *(beat.wish for beat in stay.values() if beat)]
        if len(wishes) <= len(stay):
            return None
        stop = all(wish.stop for wish in wishes)
        admit = [key for key in mine.admit if all(key in wish.admit for wish in wishes)]
        admit = [key for key in admit if key not in dict(drop)]
        # One at a time, since two may want one seat.
        return Wish(drop, stop, tuple(admit[:1]) if chain.fold.takes_players and not stop else ())

    def own_position(self, chain: Chain[F], companions: frozenset[Key]) -> OwnPosition:
        wish = self.wish(chain)
        is_seated = self._secret.key in computers(chain.roster)
        return OwnPosition(
            computer=self._secret.key,
            table=frozenset(computers(chain.roster)),
            companions=companions,
            wish=wish if is_seated else Wish(),
            claims=self._admitted_claims(chain, wish) if is_seated else self.claims(chain),
            following=self.wishes.following,
        )

    def reseat_for(self, chain: Chain[F], wish: Wish, number: Number) -> Reseat:
        roster = list(chain.roster)
        for seat, holder in enumerate(roster):
            if _is_closed_by(wish, holder):
                roster[seat] = holder.closed()
            elif holder.computer in dict(wish.drop):
                salt = digest("bot-salt", chain.head, number, seat)[:16]
                level = holder.level or STAND_IN_LEVEL
                roster[seat] = Holder.run_by(self._secret, holder.name, "bot", salt, level)
        for seat, holder in self._admitted_claims(chain, wish):
            roster[seat] = holder
        return Reseat(number, tuple(roster), wish.stop)

    def _welcomes(self, chain: Chain[F], computer: Key, claims: Claims) -> bool:
        if computer in self._spurned:
            return False
        if computer in self.returning(chain):
            return True
        # New keys cost nothing, so a stream of them could otherwise stall the table for ever.
        if self._spurned and computer not in chain.everyone:
            return False
        asking = {claim for claim in claims if claim[1].kind != "bot"}  # A bot is for one who left.
        return asking <= self.wishes.admit and self._seats_of_returners(chain).isdisjoint(
            dict(asking)
        )

    def _seats_of_returners(self, chain: Chain[F]) -> set[int]:
        beats = filter(None, map(self._presence.fresh, self.returning(chain)))
        return {seat for beat in beats for seat, _ in beat.claims}

    def _admitted_claims(self, chain: Chain[F], wish: Wish) -> Claims:
        requests = self.requests(chain)
        return tuple(claim for key in wish.admit for claim in requests.get(key, ()))


def former_seats(chain: Chain[F], computer: Key) -> Claims:
    """The seats that a computer's people held before it was last dropped."""
    for past in reversed(chain.reseats):
        if computer in computers(past.before):
            seats = enumerate(past.before)
            return tuple((s, h) for s, h in seats if h.computer == computer and h.kind != "bot")
    return ()


def _newcomers(chain: Chain[F]) -> set[Key]:
    """The computers that the last reseat seated."""
    before = chain.reseats[-1].before if chain.reseats else chain.roster
    return computers(chain.roster).keys() - computers(before).keys()


def _returns(chain: Chain[F], beat: Beat) -> bool:
    return set(beat.claims) <= set(former_seats(chain, beat.computer))


def _bot_seats(roster: Roster) -> list[int]:
    return [seat for seat, holder in enumerate(roster) if holder.kind == "bot"]


def _changes_phones(roster: Roster, computer: Key, claims: Claims) -> bool:
    """A computer at the table may put a new phone in a bot's seat or its own phone's, and a bot of
    the same name in its own phone's."""

    def is_allowed(old: Holder, new: Holder) -> bool:
        is_own_phone = (old.kind, old.computer) == ("phone", computer)
        if new.kind == "bot":
            return is_own_phone and new.name == old.name
        return new.kind == "phone" and (is_own_phone or old.kind == "bot")

    return all(
        seat < len(roster) and new.computer == computer and is_allowed(roster[seat], new)
        for seat, new in claims
    ) and _can_be_seated(roster, claims)


@lru_cache(maxsize=64)
def _can_be_seated(roster: Roster, claims: Claims) -> bool:
    """Whether these would make a sound roster."""
    claimed, keys = dict(claims), {holder.key for holder in roster}
    if len(claimed) < len(claims):
        return False
    try:
        check_roster(tuple(claimed.get(seat, holder) for seat, holder in enumerate(roster)))
    except Invalid:
        return False
    return all(holder.key not in keys and holder.kind != "closed" for holder in claimed.values())


def _is_closed_by(wish: Wish, holder: Holder) -> bool:
    return (holder.computer, False) in wish.drop and holder.kind != "bot"
