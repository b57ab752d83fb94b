"""The protocol's holders, reseats and convictions as a screen shows them: names, and no keys."""

from collections.abc import Sequence

from hand_p2p.table.errors import refusal_for
from hand_p2p.table.fold import TableChain
from hand_p2p.table.scene import Cheat, Player, ReseatNote, SeatChange
from hand_protocol.evidence import Conviction
from hand_protocol.roster import Holder, Roster, open_seats


def player_of(holders: Sequence[Holder | None], seat: int, *, ready: bool = True) -> Player:
    holder = holders[seat]
    assert holder is not None
    servers = (at for at, other in enumerate(holders) if other and other.key == holder.computer)
    served_by = seat if holder.kind == "closed" else next(servers, seat)
    return Player(holder.name, holder.kind, holder.level, served_by, ready)


def players_of(roster: Roster) -> tuple[Player, ...]:
    return tuple(player_of(roster, seat) for seat in range(len(roster)))


def reseat_notes(chain: TableChain) -> tuple[ReseatNote, ...]:
    notes = []
    for past, round in zip(chain.reseats, chain.fold.reseat_rounds, strict=True):
        before, after = past.before, past.reseat.roster
        changes = tuple(
            SeatChange(seat, player_of(before, seat), player_of(after, seat))
            for seat in range(len(after))
            if before[seat] != after[seat]
        )
        notes.append(ReseatNote(past.step, round, changes, open_seats(after), past.reseat.stop))
    return tuple(notes)


def cheat_of(conviction: Conviction) -> Cheat:
    entry, cause = conviction.evidence[0], refusal_for(conviction.cause)
    return Cheat(entry.seat, conviction.holder.name, conviction.step, entry.kind, cause)
