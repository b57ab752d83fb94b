"""Who is there, from heartbeats that arrive directly or through other players."""

from collections.abc import Container, Iterable

from msgspec import Struct
from msgspec.structs import replace

from hand_protocol.crypto.secret import Key, Secret, is_signed
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Hash, pack, unpack
from hand_protocol.log.roster import NO_NUMBER, Number
from hand_protocol.sync.messages import Beat, Launch, SignedBeat

HEARTBEAT_SECONDS = 1.0
SILENCE_SECONDS = 5.0
GUESTS_MAX = 4  # With the members, their longest beats still fit in a frame.
BEAT_BYTES_MAX = 8 * 1024
LAUNCHES_REMEMBERED = 8


class _Heard(Struct, frozen=True):
    signed: SignedBeat
    beat: Beat
    at: float
    counts: dict[Launch, int]  # Launches have no order, so each keeps its own highest count.


class Presence:
    def __init__(self, table: Hash, secret: Secret, launch: Launch, now: float) -> None:
        self.launch = launch
        self.now = now
        self._table = table
        self._secret = secret
        self._started_at = now
        self._heard: dict[Key, _Heard] = {}
        self._reached_at: dict[Key, float] = {}
        self._together: set[Key] = set()
        self._sat_down_at: dict[Key, Number] = {}

    def tick(self, now: float) -> None:
        # After a sleep it is we who were away. Counting it would have us drop all the others.
        away = now - self.now - HEARTBEAT_SECONDS
        if now - self.now > SILENCE_SECONDS:
            self._started_at = now
            self._reached_at.clear()
        elif away > HEARTBEAT_SECONDS:
            self._started_at += away
            self._reached_at = {key: at + away for key, at in self._reached_at.items()}
        self.now = now

    def seat(self, members: Iterable[Key], last_reseat: Number) -> None:
        """Whoever has just sat down with us starts afresh. Their last beat still says that they
        have no seat, and counting the time that they were away would drop them again at once."""
        members = set(members)
        together = members if self._secret.key in members else set()
        self._reached_at |= dict.fromkeys(together - self._together, self.now)
        if self._together:
            self._sat_down_at |= dict.fromkeys(together - self._together, last_reseat)
        self._together = together

    def sign(self, beat: Beat) -> SignedBeat:
        body = pack(beat)
        return SignedBeat(body, self._secret.sign("beat", body))

    def hear(self, signed: SignedBeat, members: Container[Key], former: Container[Key]) -> bool:
        """Take in a beat. True if it brings news that should be passed on at once.

        `former` are the computers that have had a seat, whom strangers must not crowd out. They
        may be playing on without us, and their beats say so.
        """
        if any(heard.signed == signed for heard in self._heard.values()):
            return False
        beat = unpack(signed.beat, Beat)
        if len(signed.beat) > BEAT_BYTES_MAX:
            raise Invalid("malformed")
        last = self._heard.get(beat.computer)
        counts = dict(last.counts) if last else {}
        if beat.computer == self._secret.key or beat.count <= counts.pop(beat.launch, -1):
            return False
        if beat.table != self._table or not is_signed(
            beat.computer, signed.signature, "beat", signed.beat
        ):
            raise Invalid("bad_signature")
        if beat.leaving and beat.seen < self._sat_down_at.get(beat.computer, NO_NUMBER):
            return False  # Someone kept a goodbye from before it came back, and is replaying it.
        if beat.computer not in members and not self._make_room_for(beat, members, former):
            return False
        counts = dict([*counts.items(), (beat.launch, beat.count)][-LAUNCHES_REMEMBERED:])
        was_fresh = self.fresh(beat.computer) is not None
        self._heard[beat.computer] = _Heard(signed, beat, self.now, counts)
        if self.reachable(beat.computer):
            self._reached_at[beat.computer] = self.now
        if last is None or not was_fresh:
            return True
        return last.beat != replace(
            beat, count=last.beat.count, head=last.beat.head, tip=last.beat.tip
        )

    @property
    def has_heard_claims(self) -> bool:
        return any(heard.beat.claims for heard in self._heard.values())

    def last(self, computer: Key) -> Beat | None:
        return self._heard[computer].beat if computer in self._heard else None

    def fresh(self, computer: Key) -> Beat | None:
        heard = self._heard.get(computer)
        return heard.beat if heard and self.now - heard.at <= SILENCE_SECONDS else None

    def answering(self, computer: Key) -> Beat | None:
        """Its beat, if we hear it and it hears us."""
        beat = self.fresh(computer)
        return beat if beat and self.launch in beat.heard else None

    def reachable(self, computer: Key) -> Beat | None:
        """Its beat, if it is answering and playing at our table."""
        beat = self.answering(computer)
        return beat if beat and beat.seated and not beat.leaving else None

    def missing_seconds(self, computer: Key) -> float:
        """For how long a computer has been given up on. A short silence does not count."""
        since = self._reached_at.get(computer, self._started_at)
        return max(self.now - since - SILENCE_SECONDS, 0)

    def is_silent(self, computer: Key) -> bool:
        """All that a watcher can tell, since nobody answers it."""
        return not self.fresh(computer) and self.now - self._started_at > SILENCE_SECONDS

    def is_lost(self, computer: Key) -> bool:
        return self.has_left(computer) or self.missing_seconds(computer) > 0

    def has_left(self, computer: Key) -> bool:
        beat = self.last(computer)
        return beat is not None and beat.leaving and self.launch in beat.heard

    def fresh_beats(self) -> list[Beat]:
        return [beat for computer in self._heard if (beat := self.fresh(computer))]

    def to_pass_on(self, members: Container[Key]) -> list[SignedBeat]:
        def matters(beat: Beat) -> bool:
            if beat.computer in members:
                return beat.leaving or self.fresh(beat.computer) is not None
            return bool(beat.claims) and self.fresh(beat.computer) is not None

        return [heard.signed for heard in self._heard.values() if matters(heard.beat)]

    def _make_room_for(self, guest: Beat, members: Container[Key], former: Container[Key]) -> bool:
        if not guest.claims and guest.computer not in former:
            return False
        for key in [key for key in self._heard if key not in members and not self.fresh(key)]:
            del self._heard[key]
        guests = [key for key in self._heard if key not in members and key != guest.computer]
        strangers = [key for key in guests if key not in former]
        if len(guests) >= GUESTS_MAX and guest.computer in former and strangers:
            del self._heard[strangers[-1]]
            return True
        return len(guests) < GUESTS_MAX
