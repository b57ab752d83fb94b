"""What a replica asks of its driver. Each effect must be finished before the next one starts.

That order is what makes a crash harmless: a choice is on disk before it is on the wire.
"""

from msgspec import Struct

from hand_protocol.log.evidence import Conviction
from hand_protocol.log.roster import Number


class Send(Struct, frozen=True):
    link: int
    frame: bytes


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


Effect = Send | Append | SetAside | Promise | SaveEvidence
