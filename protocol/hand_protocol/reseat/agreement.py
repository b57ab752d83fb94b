"""Which changes of seats this computer agrees to, and which of them everyone else does too.

Wishes travel in heartbeats, outside the log. They only decide when to propose and what to sign.
"""

from collections import Counter
from collections.abc import Container, Mapping
from functools import lru_cache
from typing import Generic

from hand_protocol.crypto.secret import Key, Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.chain import Chain, F
from hand_protocol.log.encoding import digest
from hand_protocol.log.roster import Holder, Number, Reseat, Roster, check_roster, computers
from hand_protocol.reseat.consent import Stance
from hand_protocol.sync.messages import Beat, Claims, Wish
from hand_protocol.sync.presence import Presence

STAND_IN_LEVEL = "normal"


class Agreement(Generic[F]):
    def __init__(self, secret: Secret, presence: Presence, cheats: Container[Key]) -> None:
        self.stop = False
        self.admitted: set[Claims] = set()  # What our player said yes to: the seat and the name.
        self.drop_after_seconds: float | None = None
        self.goes_along = False  # Agree with the others wherever that harms nobody present.
        self.is_unattended = False  # Go along in votes alone, since nobody here can be asked.
        self.newcomer_name: str | None = None  # Set to ask for a bot's seat under this name.
        self.own_request: Claims = ()  # For one of this computer's phones, while it is seated.
        self.activity: Counter[Key] = Counter()  # How many entries each has been seen to sign.
        self.thrown_out: set[Key] = set()  # Dropped while present, so not let back unasked.
        self._secret = secret
        self._presence = presence
        self._cheats = cheats
        self._drops: dict[Key, bool] = {}
        self._dropped_while_away: set[Key] = set()
        self._spurned: set[Key] = set()  # Asked for a seat and then kept the table waiting.

    def drop(self, drops: dict[Key, bool]) -> None:
        self._drops = drops
        self._dropped_while_away = {key for key in drops if not self._presence.reachable(key)}

    def note_activity(self, computer: Key) -> None:
        """It has signed something, so whatever it was to be dropped for is over."""
        self._drops.pop(computer, None)
        self.activity[computer] += 1

    def is_cheat(self, computer: Key) -> bool:
        return computer in self._cheats

    def spurn(self, guests: tuple[Key, ...]) -> None:
        self._spurned.update(guests)

    def review(self, chain: Chain[F]) -> None:
        """Forget the wishes that events have overtaken."""
        for key in list(self._drops):
            away = key in self._dropped_while_away
            if key not in computers(chain.roster):
                del self._drops[key]
                if not away:
                    self.thrown_out.add(key)
            elif away and self._presence.reachable(key):
                del self._drops[key]
        self.admitted = {claims for claims in self.admitted if claims[0][1] not in chain.roster}
        if not chain.fold.between_rounds:
            self._spurned.clear()

    def wish(self, chain: Chain[F]) -> Wish:
        others = [key for key in computers(chain.roster) if key != self._secret.key]
        beats = [beat for key in others if (beat := self._presence.reachable(key))]
        goes_along = self.goes_along or self.is_unattended
        theirs = [beat.wish for beat in beats] if goes_along else []
        # Two who go along would otherwise keep up a wish that its owner has taken back.
        stop = self.stop or (goes_along and any(beat.moves_to_stop for beat in beats))
        drops: dict[Key, bool] = {}
        for key in others:
            missing = self._presence.missing_seconds(key)
            limit = self.drop_after_seconds
            voted = [bot for wish in theirs for target, bot in wish.drop if target == key]
            if key in self._drops:
                drops[key] = self._drops[key]
            elif missing and voted:
                drops[key] = all(voted)
            elif (
                key in self._cheats
                or self._presence.has_left(key)
                or (missing and (stop or (limit is not None and missing >= limit)))
            ):
                drops[key] = True
        requests = self.requests(chain).items()
        admit = (key for key, claims in requests if self._welcomes(chain, key, claims))
        return Wish(tuple(drops.items()), stop, tuple(sorted(admit)))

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
        if not self.own_request and not self._presence.has_heard_claims:
            return {}
        outsiders = sorted(self.applicants(chain), key=lambda beat: not _returns(chain, beat))
        requests = {beat.computer: beat.claims for beat in outsiders}
        for key in computers(chain.roster):
            beat = self._presence.fresh(key)
            claims = self.own_request if key == self._secret.key else beat and beat.claims
            if claims and key not in self._cheats and _changes_a_phone(chain.roster, key, claims):
                requests[key] = claims
        return requests

    def claims(self, chain: Chain[F]) -> Claims:
        """The seats that this computer asks for."""
        if self._secret.key in computers(chain.roster):
            return self.own_request
        bots = _bot_seats(chain.roster)
        former = former_seats(chain, self._secret.key)
        if any(seat in bots and holder.kind == "person" for seat, holder in former):
            return tuple((seat, holder) for seat, holder in former if seat in bots)
        free = [seat for seat in bots if seat not in self._seats_of_returners(chain)]
        if self.newcomer_name is None or not free:
            return ()
        stand_ins = [seat for seat in free if chain.charter.roster[seat].kind != "bot"]
        holder = Holder.run_by(self._secret, self.newcomer_name, "person")
        return (((stand_ins or free)[0], holder),)

    def common_wish(self, chain: Chain[F], behind: Mapping[Key, Beat]) -> Wish | None:
        """What all who would stay agree to, perhaps nothing. None if one of them is not there.

        Those `behind` answer us, and lack our last reseat. Whom it seated they cannot wish to drop,
        and if it seated them they do not know it.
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

    def stance(self, chain: Chain[F], company: frozenset[Key]) -> Stance:
        wish = self.wish(chain)
        is_seated = self._secret.key in computers(chain.roster)
        return Stance(
            computer=self._secret.key,
            table=frozenset(computers(chain.roster)),
            company=company,
            wish=wish if is_seated else Wish(),
            claims=self._admitted_claims(chain, wish) if is_seated else self.claims(chain),
            goes_along=self.goes_along,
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
        if claims[0][1].kind == "bot":  # Its own phone has left.
            return True
        if set(claims) <= set(former_seats(chain, computer)):
            if computer not in self.thrown_out:
                return True
        elif claims[0][0] in self._seats_of_returners(chain):
            return False
        # New keys cost nothing, so a stream of them could stall a player who admits everyone.
        goes_along = self.goes_along or (
            self.is_unattended and self._is_welcome_elsewhere(chain, computer)
        )
        return claims in self.admitted or (goes_along and not self._spurned)

    def _is_welcome_elsewhere(self, chain: Chain[F], computer: Key) -> bool:
        beats = filter(None, map(self._presence.reachable, computers(chain.roster)))
        return any(computer in beat.wish.admit for beat in beats)

    def _seats_of_returners(self, chain: Chain[F]) -> set[int]:
        beats = (beat for beat in self.applicants(chain) if beat.computer not in self.thrown_out)
        return {seat for beat in beats if _returns(chain, beat) for seat, _ in beat.claims}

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


def _changes_a_phone(roster: Roster, computer: Key, claims: Claims) -> bool:
    """A computer at the table may put a new phone in a bot's seat or its own phone's, and a bot of
    the same name in its own phone's."""
    seat, new = claims[0]
    if len(claims) > 1 or seat >= len(roster) or new.computer != computer:
        return False
    old = roster[seat]
    is_own_phone = (old.kind, old.computer) == ("phone", computer)
    if new.kind == "bot":
        return is_own_phone and new.name == old.name and _can_be_seated(roster, claims)
    is_free = is_own_phone or old.kind == "bot"
    return new.kind == "phone" and is_free and _can_be_seated(roster, claims)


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
