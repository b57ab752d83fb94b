"""Which of this laptop's games are a group's, and which of those it may send.

Any member can write any game's id in the ledger. So consent is kept apart from it, on this laptop
alone, and no record that arrives can give it.
"""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from hand_p2p.league.ledger import Ledger, Played, TakenOut
from hand_p2p.league.part import Part
from hand_p2p.league.whole_game import ids_in

# The owner put it in, it came from the group, or the owner took it out.
Mark = Literal["given", "came", "withheld"]


class Share(Struct, frozen=True):
    """What a group has of one game."""

    parts: tuple[Part, ...] = ()
    may_send: bool = False


class Consent(Struct, frozen=True):
    given: frozenset[str] = frozenset()
    came: frozenset[str] = frozenset()
    withheld: frozenset[str] = frozenset()

    @classmethod
    def of(cls, marks: Iterable[tuple[Mark, str]]) -> "Consent":
        """From marks on parts, the oldest first."""
        given, came, withheld = set[str](), set[str](), set[str]()
        for mark, id in marks:
            if mark == "given":
                given.add(id)
                withheld.discard(id)
            elif mark == "came":
                came.add(id)
            else:
                withheld.add(id)
                given.discard(id)
                came.discard(id)
        return cls(frozenset(given), frozenset(came), frozenset(withheld))

    def share_of(self, tree: tuple[Part, ...], group: str, ledger: Ledger) -> Share:
        ids = ids_in(tree)
        records = ledger.about(ids)
        named = {part.id for part in tree if part.group and part.group.id == group}
        is_put_in = any(isinstance(record, Played) for record in records)
        if not (named or is_put_in) or any(isinstance(record, TakenOut) for record in records):
            return Share()
        came = self.came.intersection(ids)
        if not self.withheld.isdisjoint(ids):
            # A friend has put it back. What the group already has counts here too.
            return Share(tuple(part for part in tree if part.id in came))
        # What went on from the group's part is the group's. What came before it need not be:
        # anyone can send a pad that claims to go on from a private game.
        shared = named | came | self.given.intersection(ids)
        while later := {part.id for part in tree if part.continues in shared} - shared:
            shared |= later
        return Share(tuple(part for part in tree if part.id in shared), may_send=True)

    def has_marked(self, ids: Iterable[str]) -> bool:
        marks = (self.given, self.came, self.withheld)
        return any(id in marked for id in ids for marked in marks)
