"""Which changes of seats this computer agrees to, and which of them everyone else does too.

Wishes travel in heartbeats, outside the log. They only decide when to propose and what to sign.
"""

from collections.abc import Container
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
        self.newcomer_name: str | None = None  # Set to ask for a bot's seat under this name.
        self._secret = secret
        self._presence = presence
        self._cheats = cheats
        self._drops: dict[Key, bool] = {}
        self._dropped_while_away: set[Key] = set()
        self._thrown_out: set[Key] = set()  # Dropped while present, so not let back unasked.
        self._spurned: set[Key] = set()  # Asked for a seat and then kept the table waiting.

    def drop(self, drops: dict[Key, bool]) -> None:
        self._drops = drops
        self._dropped_while_away = {key for key in drops if not self._presence.reachable(key)}

    def note_activity(self, computer: Key) -> None:
        """It has signed something, so whatever it was to be dropped for is over."""
        self._drops.pop(computer, None)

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
                    self._thrown_out.add(key)
            elif away and self._presence.reachable(key):
                del self._drops[key]
        self.admitted = {
            claims
            for claims in self.admitted
            if claims[0][1].computer not in computers(chain.roster)
        }
        if not chain.fold.between_rounds:
            self._spurned.clear()

    def wish(self, chain: Chain[F]) -> Wish:
        others = [key for key in computers(chain.roster) if key != self._secret.key]
        beats = [beat for key in others if (beat := self._presence.reachable(key))]
        theirs = [beat.wish for beat in beats] if self.goes_along else []
        # Two who go along would otherwise keep up a wish that its owner has taken back.
        stop = self.stop or (self.goes_along and any(beat.moves_to_stop for beat in beats))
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
        admit = (beat.computer for beat in self.applicants(chain) if self._welcomes(chain, beat))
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
            and _can_be_seated(chain.roster, beat.claims)
        ]

    def claims(self, chain: Chain[F]) -> Claims:
        """The seats that this computer asks for, when it has none."""
        if self._secret.key in computers(chain.roster):
            return ()
        bots = [seat for seat, holder in enumerate(chain.roster) if holder.kind == "bot"]
        if former := former_seats(chain, self._secret.key):
            claims = tuple((seat, holder) for seat, holder in former if seat in bots)
            return claims if any(holder.kind == "person" for _, holder in claims) else ()
        if self.newcomer_name is None or not bots:
            return ()
        stand_ins = [seat for seat in bots if chain.charter.roster[seat].kind != "bot"]
        return (
            ((stand_ins or bots)[0], Holder.run_by(self._secret, self.newcomer_name, "person")),
        )

    def common_wish(self, chain: Chain[F]) -> Wish | None:
        """What all who would stay agree to, perhaps nothing. None if one of them is not there."""
        mine = self.wish(chain)
        others = {
            key: self._presence.reachable(key)
            for key in computers(chain.roster)
            if key != self._secret.key
        }
        stay = [beat for key, beat in others.items() if key not in dict(mine.drop)]
        drop = mine.drop
        if not all(beat and beat.wish.drop == drop for beat in stay):
            drop, stay = (), list(others.values())
        wishes = [mine, *(beat.wish for beat in stay if beat)]
        if len(wishes) <= len(stay):
            return None
        stop = all(wish.stop for wish in wishes)
        admit = [key for key in mine.admit if all(key in wish.admit for wish in wishes)]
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

    def _welcomes(self, chain: Chain[F], beat: Beat) -> bool:
        if beat.computer in self._spurned:
            return False
        if _returns(chain, beat) and beat.computer not in self._thrown_out:
            return True
        # New keys cost nothing, so a stream of them could stall a player who admits everyone.
        return beat.claims in self.admitted or (self.goes_along and not self._spurned)

    def _admitted_claims(self, chain: Chain[F], wish: Wish) -> Claims:
        beats = (beat for beat in self.applicants(chain) if beat.computer in wish.admit)
        return tuple(claim for beat in beats for claim in beat.claims)


def former_seats(chain: Chain[F], computer: Key) -> Claims:
    """The seats that a computer's people held before it was last dropped."""
    for past in reversed(chain.reseats):
        if computer in computers(past.before):
            seats = enumerate(past.before)
            return tuple((s, h) for s, h in seats if h.computer == computer and h.kind != "bot")
    return ()


def _returns(chain: Chain[F], beat: Beat) -> bool:
    return set(beat.claims) <= set(former_seats(chain, beat.computer))


@lru_cache(maxsize=64)
def _can_be_seated(roster: Roster, claims: Claims) -> bool:
    """Whether these are bots' seats, and would make a sound roster."""
    claimed, keys = dict(claims), {holder.key for holder in roster}
    bots = {seat for seat, holder in enumerate(roster) if holder.kind == "bot"}
    if len(claimed) < len(claims) or not claimed.keys() <= bots:
        return False
    try:
        check_roster(tuple(claimed.get(seat, holder) for seat, holder in enumerate(roster)))
    except Invalid:
        return False
    return all(holder.key not in keys and holder.kind != "closed" for holder in claimed.values())


def _is_closed_by(wish: Wish, holder: Holder) -> bool:
    return (holder.computer, False) in wish.drop and holder.kind != "bot"
