"""What two laptops say to each other about a group's book, and what each asks of its own library.

The one who lacks something asks for it, a piece at a time, so no move waits behind much.
"""

from typing import Annotated

from msgspec import Meta, Struct

from hand_p2p.group.book import GAMES_MAX, GameId, Group
from hand_p2p.group.score_so_far import ScoreSoFar
from hand_p2p.rules.refusal import Refusal
from hand_protocol.log.encoding import Packed, pack

PIECE_BYTES = 32 * 1024
PARCEL_BYTES_MAX = 32 * 1024 * 1024
CATALOGUE = ""  # The one parcel that is not a game.

Mark = tuple[int, str]  # How far a copy of a game goes, and how it ends. The greater one wins.
_Name = Annotated[str, Meta(pattern=r"\A([0-9a-f]{64})?\Z")]
_Offset = Annotated[int, Meta(ge=0, le=PARCEL_BYTES_MAX)]
_Digest = Annotated[bytes, Meta(max_length=16)]


class Have(Packed, frozen=True, tag="have"):
    digest: _Digest  # Of its catalogue. Empty from a laptop that does not keep the group.
    done_with: _Digest  # The last of ours from which it has fetched what it lacked.
    is_waiting: bool  # To hear the same from us.


class Fetch(Packed, frozen=True, tag="fetch"):
    parcel: _Name
    offset: _Offset


class Piece(Packed, frozen=True, tag="piece"):
    parcel: _Name
    offset: _Offset
    total: _Offset  # 0 if it is not to be had.
    data: Annotated[bytes, Meta(max_length=PIECE_BYTES)]


class BookFrame(Packed, frozen=True, tag="book"):
    message: Have | Fetch | Piece


FRAME_START = pack(("book", 0))[:-1]


class Catalogue(Struct, frozen=True):
    book: str  # Its records, one a line.
    games: Annotated[dict[GameId, Mark], Meta(max_length=GAMES_MAX)]


class TakeStock(Struct, frozen=True):
    group: Group
    in_play: str  # The game that is still being written, and so is left out.
    answer: bool | None = None  # The owner's, to whether this laptop keeps the group.


class Stock(Struct, frozen=True):
    is_kept: bool | None  # None until the owner has said.
    catalogue: bytes = b""
    offered: frozenset[str] = frozenset()


class ReadGame(Struct, frozen=True):
    game: str


class GameRead(Struct, frozen=True):
    game: str
    data: bytes


class Compare(Struct, frozen=True):
    """Add their records to our book."""

    group: Group
    catalogue: bytes
    in_play: str


class Lacking(Struct, frozen=True):
    games: tuple[str, ...]
    refusal: Refusal | None = None


class KeepGame(Struct, frozen=True):
    """Check it first. With no group, it is the game that this table goes on from."""

    game: str
    data: bytes
    group: Group | None


class GameKept(Struct, frozen=True):
    score: ScoreSoFar | None = None  # By our best copy, for a game that is to go on.
    refusal: Refusal | None = None


Job = TakeStock | ReadGame | Compare | KeepGame
Result = Stock | GameRead | Lacking | GameKept
