"""Where a replica stands: all that the rest of the program may know of it, as one frozen value."""

from collections.abc import Mapping

from msgspec import Struct

from hand_protocol.crypto.secret import Key
from hand_protocol.log.encoding import Hash
from hand_protocol.log.evidence import Conviction
from hand_protocol.log.roster import Roster
from hand_protocol.sync.messages import Beat, Claims


class LeftBehind(Struct, frozen=True):
    """Some players have gone on without us, and our people must say whether to follow them."""

    head: Hash
    roster: Roster  # Of their game.
    is_parting: bool  # We have gone on without them too.


class Standing(Struct, frozen=True, kw_only=True):
    has_signed: bool  # Just now, so there may be more to do at once.
    beat_due: float  # With no input before then, that is when `work` has next to be called.
    is_caught_up: bool  # After a restart, with every other computer of the table.
    may_play: bool
    awaited: tuple[int, ...]  # The seats that must sign the next step.

    heard: Mapping[Key, Beat]  # The latest heartbeat of each computer that we hear.
    missing: Mapping[Key, float]  # The table's computers that we have lost, and for how long.
    laggards: tuple[Key, ...]  # Those that have not said that they hold our head.
    cheats: Mapping[Key, Conviction]
    unwanted: frozenset[Key]  # Cheats and leavers, who are dropped with no vote.
    thrown_out: frozenset[Key]  # Voted out while present.
    agreed_drop: frozenset[Key]  # Before step 0, those whom all the others would go on without.

    requests: Mapping[Key, Claims]  # The seats asked for, ours included.
    returning: frozenset[Key]  # Those of the askers who only want their own seats back.
    left_behind: LeftBehind | None

    @property
    def is_forked(self) -> bool:
        return any(conviction.is_fork for conviction in self.cheats.values())
