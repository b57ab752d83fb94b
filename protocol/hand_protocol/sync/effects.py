"""What a replica asks of its driver. Each effect must be finished before the next one starts.

That order is what makes a crash harmless: a choice is on disk before it is on the wire.
"""

from msgspec import Struct
from msgspec.structs import replace

from hand_protocol.crypto.secret import Secret
from hand_protocol.log.encoding import pack
from hand_protocol.log.evidence import Conviction
from hand_protocol.log.roster import Number
from hand_protocol.sync.messages import Beat, SignedBeat, Status

SPARE_BEATS_MAX = 120


class Send(Struct, frozen=True):
    link: int
    frame: bytes
    # It has most likely come straight from its author too, so it may be held for a moment, to
    # share a write with what follows. Frames on a link still go in order.
    can_wait: bool = False


class SpareHeartbeat(Struct, frozen=True):
    """Our latest heartbeat. While we are too busy with proofs to make the next, repeat this one."""

    links: tuple[int, ...]
    have: tuple[int, ...]
    beat: Beat
    secret: Secret

    def repeat(self, times: int) -> list[Send]:
        """Nothing once we have been busy for so long that the others should give up on us."""
        if times > SPARE_BEATS_MAX:
            return []
        body = pack(replace(self.beat, count=self.beat.count + times))
        signed = SignedBeat(body, self.secret.sign("beat", body))
        frame = pack(Status(self.beat.head, self.have, (signed,)))
        return [Send(link, frame) for link in self.links]


class Append(Struct, frozen=True):
    """Add these steps to the log, and sync."""

    steps: tuple[bytes, ...]


class SetAside(Struct, frozen=True):
    """Keep a copy of the log, then cut it to this many steps. Never asked of a seat that stays."""

    length: int


class Promise(Struct, frozen=True):
    """Keep the number of the highest reseat signed in the seat file, and sync."""

    number: Number


class SaveEvidence(Struct, frozen=True):
    conviction: Conviction
    steps: tuple[bytes, ...]  # The log that it is judged against.


Effect = Send | SpareHeartbeat | Append | SetAside | Promise | SaveEvidence
