"""All that the people at a computer have decided, as the replica needs to know it."""

from typing import Literal

from msgspec import Struct

from hand_protocol.crypto.secret import Key
from hand_protocol.log.encoding import Hash
from hand_protocol.log.roster import Holder
from hand_protocol.sync.messages import Address, Claims

# Which removals this computer follows without being told to: none, those that cut no move of
# ours, or all that the rules for a computer with nobody at it allow.
Following = Literal["when_told", "if_free", "by_rule"]


class Wishes(Struct, frozen=True, kw_only=True):
    drop: frozenset[tuple[Key, bool]] = frozenset()  # A computer, and whether bots take its seats.
    stop: bool = False
    admit: frozenset[tuple[int, Holder]] = frozenset()  # Who may have which seat.
    claims: Claims = ()  # For this computer's phones that come or go, while it is seated.
    newcomer_name: str | None = None  # With no seat, ask for a bot's under this name.
    following: Following = "when_told"
    follow: Hash | None = None  # The removal that our people chose to follow,
    stay: Hash | None = None  # or the parting at which they chose to stay here.
    leaving: bool = False
    addresses: tuple[Address, ...] = ()  # Where the others can dial us.
