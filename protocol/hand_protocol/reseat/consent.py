"""Whether this computer signs or follows a change of seats. PROTOCOL.md has the same tables.

The proofs keep a hand secret only for as long as the seats stay as they are. Each change of seats
deals fresh cards to somebody, and a removal can replace the end of a log. So every reseat, our own
proposals included, comes through `decide`, and what it does not list is refused.
"""

from typing import Literal

from msgspec import Struct

from hand_protocol.crypto.secret import Key
from hand_protocol.log.roster import Holder, Reseat, Roster, computers
from hand_protocol.reseat.wishes import Following
from hand_protocol.sync.messages import Claims, Wish

Verdict = Literal["sign", "follow", "ask", "refuse"]


class OwnPosition(Struct, frozen=True, kw_only=True):
    """What this computer wants, and who is with it."""

    computer: Key
    table: frozenset[Key]  # The computers that sit at the end of our log.
    companions: frozenset[Key]  # The others of them that we have not lost touch with.
    wish: Wish
    claims: Claims  # The seats that we welcome others to, or without a seat those that we ask for.
    following: Following


class Proposed(Struct, frozen=True):
    """A reseat that needs our signature."""

    before: Roster
    reseat: Reseat
    takes_players: bool  # At its head. See `Fold.takes_players`.
    silent: frozenset[Key] = frozenset()  # Those in `before` whom we do not hear.


class Removal(Struct, frozen=True, kw_only=True):
    """A whole reseat that goes on without us."""

    signers: frozenset[Key]
    played_on: bool  # Our log shows one of them still playing after its head.
    costs_us: bool  # Following it would cut a move of ours, or a result that we signed.
    is_chosen: bool  # Our people were asked about it, and said to follow.


class Parting(Struct, frozen=True, kw_only=True):
    """A removal by players whom we had gone on without, so that there are now two games."""

    there: frozenset[Key]  # Its signers whom we hear, and who say that they still sit there.
    here: frozenset[Key]  # Those who still sit at the table in our log, ourselves included.
    played_on: bool
    costs_us: bool
    is_chosen: bool

    @property
    def is_ours_first(self) -> bool:
        """A way to tell equal sides apart that both of them can work out."""
        return min(self.here, default=b"") < min(self.there, default=b"")


def decide(own: OwnPosition, change: Proposed | Removal | Parting) -> Verdict:
    if isinstance(change, Parting):
        return _about_parting(own, change)
    if isinstance(change, Removal):
        return _about_removal(own, change)
    if own.computer in computers(change.before):
        return "sign" if _is_wished_for(own, change) else "refuse"
    return "sign" if _seats_us(own, change) else "refuse"


def _is_wished_for(own: OwnPosition, change: Proposed) -> bool:
    before, after = change.before, change.reseat.roster
    proposer = before[change.reseat.proposer].computer
    # One that sat down after our head, and went quiet before any deal, never came to our vote.
    never_came = change.silent - own.table - {own.computer} if change.takes_players else ()
    drops = dict.fromkeys(never_came, True) | dict(own.wish.drop)
    # Only a computer that is gone from the whole roster counts as dropped. If it could give up one
    # seat and keep another, it could have the stock rebuilt, and see new cards, again and again.
    dropped = {key: bot for key, bot in drops.items() if key not in computers(after)}

    def is_allowed(seat: int, old: Holder, new: Holder) -> bool:
        if new == old:
            return True
        if (seat, new) in own.claims:
            is_own_phone = (old.kind, old.computer) == ("phone", new.computer)
            return (old.kind == "bot" or is_own_phone) and change.takes_players
        if old.computer not in dropped:
            return False
        if old.kind != "bot" and not dropped[old.computer]:
            return new == old.closed()
        return (new.name, new.kind, new.computer) == (old.name, "bot", proposer)

    if change.reseat.stop and not own.wish.stop:
        return False
    return all(is_allowed(seat, before[seat], new) for seat, new in enumerate(after))


def _seats_us(own: OwnPosition, change: Proposed) -> bool:
    ours = tuple(
        (seat, holder)
        for seat, holder in enumerate(change.reseat.roster)
        if holder.computer == own.computer
    )
    return change.takes_players and not change.reseat.stop and ours == own.claims


def _about_removal(own: OwnPosition, removal: Removal) -> Verdict:
    """Anyone can sign a reseat that drops all the others, so a whole one proves very little. Nor
    does the number of its signers: they are computers, and one of ours may serve four people."""
    is_seated = own.computer in own.table
    known = removal.signers & own.table
    trusted = known - dict(own.wish.drop).keys()
    companions = own.companions - removal.signers
    if removal.played_on or not known:
        return "refuse"
    if removal.is_chosen:
        return "follow"
    if not is_seated and not removal.costs_us:
        return "follow" if len(known) >= len(companions) else "refuse"
    is_convincing = len(trusted) > len(companions) + 1 or (
        not companions and (trusted or not is_seated)
    )
    if is_convincing and _needs_no_asking(own, removal):
        return "follow"
    return "ask" if is_seated or is_convincing else "refuse"


def _about_parting(own: OwnPosition, parting: Parting) -> Verdict:
    """We chose to go on without these players, so their numbers alone do not bring us back."""
    lead = len(parting.there) - len(parting.here)
    if parting.played_on or not parting.there:
        return "refuse"
    if parting.is_chosen:
        return "follow"
    if own.computer not in own.table:
        return "refuse" if lead <= 0 else "ask" if parting.costs_us else "follow"
    if own.following == "by_rule" and (lead > 0 or (lead == 0 and not parting.is_ours_first)):
        return "follow"
    return "ask" if lead >= 0 else "refuse"


def _needs_no_asking(own: OwnPosition, removal: Removal) -> bool:
    return own.following == "by_rule" or (own.following == "if_free" and not removal.costs_us)
