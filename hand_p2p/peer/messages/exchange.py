"""What two laptops say to each other about a group, or about the game that a table goes on from.

The one who lacks something asks for it, a piece at a time, so no move waits behind much.
"""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from hand_p2p.league.ledger import GameId
from hand_protocol.log.encoding import Packed, pack

PIECE_BYTES = 32 * 1024
PARCEL_BYTES_MAX = 32 * 1024 * 1024
COPIES_MAX = 40_000
CATALOGUE = ""  # The one parcel that is not a copy of a part, and so has no head to go by.

Subject = Literal["group", "game"]
_Name = Annotated[str, Meta(pattern=r"\A([0-9a-f]{64})?\Z")]
_Offset = Annotated[int, Meta(ge=0, le=PARCEL_BYTES_MAX)]
_Digest = Annotated[bytes, Meta(max_length=16)]


class Have(Packed, frozen=True, tag="have"):
    digest: _Digest  # Of its catalogue. Empty from a laptop that does not keep the group.
    done_with: _Digest  # The last of ours from which it has fetched what it lacked.
    is_waiting: bool  # To hear the same from us.
    has_other_score: bool = False  # For the game that this lobby goes on from.


class Fetch(Packed, frozen=True, tag="fetch"):
    parcel: _Name
    offset: _Offset


class Piece(Packed, frozen=True, tag="piece"):
    parcel: _Name
    offset: _Offset
    total: _Offset  # 0 if it is not to be had.
    data: Annotated[bytes, Meta(max_length=PIECE_BYTES)]


class ExchangeFrame(Packed, frozen=True, tag="exchange"):
    subject: Subject
    message: Have | Fetch | Piece


FRAME_START = pack(("exchange", 0, 0))[:-2]


class Catalogue(Struct, frozen=True):
    ledger: str  # Its records, one a line.
    # For each game, the id and the head of each copy of each of its parts.
    games: Annotated[tuple[tuple[tuple[GameId, GameId], ...], ...], Meta(max_length=COPIES_MAX)]
