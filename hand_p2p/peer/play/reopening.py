"""What the files beside a seat file say. A seat can be played without any of them, so whatever is
missing or damaged is passed over."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.game.audit import read_conviction
from hand_p2p.peer.addresses import Address
from hand_p2p.peer.events import FilesOpened
from hand_p2p.peer.files.seat_file import SeatFile, SeatNotes, storable
from hand_protocol.errors import Invalid


class SideFiles(Struct, frozen=True):
    """Their bytes, which are empty for one that cannot be read."""

    notes: bytes = b""
    drafts: bytes = b""
    evidence: Sequence[bytes] = ()


def reopened(
    seat: SeatFile,
    log: PurePath,
    steps: Iterable[bytes],
    beside: SideFiles,
    *,
    at: Iterable[Address] = (),
    was_repaired: bool = False,
) -> FilesOpened:
    """`at` is where the player now says that the table is."""
    convictions = []
    for data in beside.evidence:
        with suppress(Invalid):  # Torn, or from another table with a similar id.
            convictions.append(read_conviction(data, seat.charter))
    seat, notes = replace(seat, at=storable((*at, *seat.at))), SeatNotes.decode(beside.notes)
    return FilesOpened(
        seat, log, tuple(steps), notes, tuple(convictions), was_repaired, beside.drafts
    )
