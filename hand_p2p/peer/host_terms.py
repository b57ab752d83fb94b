"""What the host sets besides the rules: a turn clock, and arranging where there are no hints.

They change nothing that a log may hold, so they are not in its terms, whose bytes every release
must read. They ride in the end of the charter's nonce, which everyone signs and keeps.
"""

from collections.abc import Sized

from msgspec import Struct

from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.sheet import Sheet

TURN_SECONDS_MIN = 5
TURN_SECONDS_MAX = 600
SUMMARY_SECONDS = 20

_MARK = b"terms"
_RANDOM_BYTES = 24


class HostTerms(Struct, frozen=True):
    arrange: bool = False
    turn_seconds: int = 0  # 0 is no clock.

    @classmethod
    def in_nonce(cls, nonce: bytes) -> "HostTerms":
        if nonce[_RANDOM_BYTES:-3] != _MARK:
            return cls()
        seconds = min(int.from_bytes(nonce[-2:], "big"), TURN_SECONDS_MAX)
        return cls(bool(nonce[-3]), seconds and max(seconds, TURN_SECONDS_MIN))

    def check(self) -> None:
        if self.turn_seconds and not TURN_SECONDS_MIN <= self.turn_seconds <= TURN_SECONDS_MAX:
            raise Illegal("turn_seconds_out_of_range", low=TURN_SECONDS_MIN, high=TURN_SECONDS_MAX)

    def into_nonce(self, nonce: bytes) -> bytes:
        fields = bytes([self.arrange]) + self.turn_seconds.to_bytes(2, "big")
        return nonce[:_RANDOM_BYTES] + _MARK + fields


def allowance(turn_seconds: int, sheet: Sheet, turns_played: Sized) -> int:
    """A round's first turn begins while everyone is still reading the last one's score."""
    return turn_seconds + (SUMMARY_SECONDS if sheet.rows and not turns_played else 0)
