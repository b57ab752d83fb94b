"""Deleting a game, and bringing it back. Its files only move, to the folder `deleted`."""

from contextlib import ExitStack
from pathlib import Path

from hand_p2p.disk import lock_seat
from hand_p2p.home import seat_path, seats_folder
from hand_p2p.league import decisions
from hand_p2p.league.decisions import Writes
from hand_p2p.league.ledger import OWN, TakenOut
from hand_p2p.library.copies import free_path
from hand_p2p.library.library import Library
from hand_p2p.library.snapshot import Deleted

_BESIDE_A_SEAT = (".seat", ".notes", ".work", ".lobby", ".pad")


def delete(library: Library, by: str, file_name: str) -> Deleted:
    """It is taken out of its groups, and marked here so that it is not fetched again."""
    library.refresh()
    with library.writing(), ExitStack() as locks:
        snapshot, home = library.publish(), library.home
        entry = snapshot.entry(file_name)
        ids = entry.game.ids if entry.game else ()
        seats = [seat_path(home, log) for log in entry.files or (entry.path,)]
        beside = [seat.with_suffix(ending) for seat in seats for ending in _BESIDE_A_SEAT]
        for seat in (seat for seat in seats if seat.with_suffix(".lock").exists()):
            locks.callback(lock_seat(seat).release)  # It is refused while it is being played.
        writes = Writes(marks=[(OWN, "withheld", id) for id in ids])
        given_up = {}
        for group, share in (
            decisions.held_game(snapshot.leagues, ids[0]).groups.items() if ids else ()
        ):
            given_up[group] = [part.id for part in share.game.parts if share.may_send]
            writes.marks += [(group, "withheld", id) for id in given_up[group]]
            writes |= decisions.deciding([group], (TakenOut(game=id) for id in ids))
        library.write(writes, by)
        moves = []
        for path in filter(Path.exists, (*beside, *entry.files)):
            # A seat's secret stays in the one folder that is never shared.
            folder = (seats_folder(home) if path in beside else home) / "deleted"
            folder.mkdir(exist_ok=True)
            moves.append((path, path.replace(free_path(folder, path))))
    library.refresh()
    return Deleted(tuple(moves), ids, given_up)


def bring_back(library: Library, by: str, deleted: Deleted) -> None:
    with library.writing():
        for was, now in deleted.moves:
            if now.exists() and not was.exists():
                now.replace(was)
        library.write(Writes(marks=[(OWN, "given", id) for id in deleted.ids]))
    for group, given in deleted.given_up.items():
        library.decide(by, decisions.put_back, deleted.ids[0], group, given)
    library.refresh()
