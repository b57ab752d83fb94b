"""A lobby that goes on with a game, after a fork or a step 0 that someone never signed.

Nobody is asked to be ready for it. Its host could put anything in it, so each guest checks that it
is the table that the guest would have laid.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from hand_p2p.game.terms import Terms
from hand_p2p.peer.messages.seats import Lobby
from hand_protocol.crypto.secret import Key
from hand_protocol.log.roster import Holder, Roster


@dataclass
class Sequel:
    """The last table keeps it up to date, since its computers go on telling each other."""

    roster: Roster
    terms: list[Terms] = field(default_factory=list)  # With each score sheet that we have checked.
    next_keys: dict[Key, Key] = field(default_factory=dict)  # As each computer has announced.
    left_out: set[Key] = field(default_factory=set)  # Bots may have these computers' seats,
    gone: set[int] = field(default_factory=set)  # and these, whose people have left.

    def seats_for(
        self, came: Sequence[Holder], stand_in: Callable[[int], Holder]
    ) -> tuple[Holder | None, ...]:
        """Everyone who has come in their old seat, and bots where nobody is awaited."""
        rest, seats = list(came), list[Holder | None]()
        for seat, old in enumerate(self.roster):
            new = next((each for each in rest if self._succeeds(old, each)), None)
            if new is not None:
                rest.remove(new)
            elif old.kind == "closed":
                new = old
            elif self._may_stand_in(seat):
                new = stand_in(seat)
            seats.append(new)
        return tuple(seats)

    def suits(self, lobby: Lobby) -> bool:
        def is_right(seat: int, new: Holder | None) -> bool:
            old = self.roster[seat]
            if new is None or "closed" in (old.kind, new.kind):
                return new == old
            if new.kind == "bot":
                return new.name == old.name and self._may_stand_in(seat)
            return self._succeeds(old, new)

        is_same_game = any(lobby.terms == terms.encode() for terms in self.terms)
        is_same_size = len(lobby.seats) == len(self.roster)
        return (
            is_same_game
            and is_same_size
            and all(map(is_right, range(len(self.roster)), lobby.seats))
        )

    def _succeeds(self, old: Holder, new: Holder) -> bool:
        is_theirs = self.next_keys.get(old.computer) == new.computer
        return is_theirs and old.kind != "bot" and new.name == old.name

    def _may_stand_in(self, seat: int) -> bool:
        old = self.roster[seat]
        return old.kind == "bot" or old.computer in self.left_out or seat in self.gone
