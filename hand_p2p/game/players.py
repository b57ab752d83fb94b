"""Who played, who changed seats and who cheated, as a reader is told: names, and no keys."""

from typing import Literal

from msgspec import Struct

from hand_p2p.rules.refusal import Refusal


class Player(Struct, frozen=True):
    name: str
    kind: Literal["person", "phone", "bot", "closed"]
    level: str  # A bot's level, else empty.
    served_by: int  # The seat whose computer holds this seat's keys, and so could read its cards.
    ready: bool = True  # In the lobby.
    in_charter: bool = True  # False for a later holder, whose name the charter does not vouch for.

    @property
    def is_human(self) -> bool:
        return self.kind in ("person", "phone")


class SeatChange(Struct, frozen=True):
    seat: int
    before: Player
    after: Player


class ReseatNote(Struct, frozen=True):
    """A reseat in the log. With no changes and no stop, it only resumed play."""

    step: int
    round: int
    changes: tuple[SeatChange, ...]
    signers: tuple[int, ...]
    stop: bool

    @property
    def agreed(self) -> tuple[int, ...]:
        """The signers who stayed. A seat's new holder signs too, but not for the one before."""
        changed = {change.seat for change in self.changes}
        return tuple(seat for seat in self.signers if seat not in changed)


class Cheat(Struct, frozen=True):
    """A seat signed something that the protocol forbids."""

    seat: int
    name: str
    step: int
    kind: str  # The kind of entry that was signed.
    cause: Refusal  # Its code is "fork" for two different entries in one place.
    file: str = ""  # Where the evidence is saved.
    in_charter: bool = True  # As for a `Player`.
