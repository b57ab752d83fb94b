"""What a player needs in order to return to their seat, and its bytes. It holds their secret."""

from collections.abc import Iterable

from msgspec import DecodeError, Struct, json

from hand_p2p.peer.lobby.messages import AddressBook
from hand_p2p.rules.refusal import Refusal
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Hash, Packed, pack, unpack
from hand_protocol.log.files import block, header, read_blocks
from hand_protocol.log.roster import NO_NUMBER, Charter, Number
from hand_protocol.sync.messages import Address, Few

SEAT_MAGIC = b"\x89HANDKEY\r\n\x1a\n"
SEAT_BYTES_MAX = 1024 * 1024


class SeatFile(Packed, frozen=True):
    secret: Hash
    charter: Charter  # The log may lose even step 0 in a power cut.
    signed: Number = NO_NUMBER  # The highest reseat signed.
    code: str = ""  # Empty in a solo game, which opens nothing to the network.
    port: int = 0
    addresses: AddressBook = ()
    at: Few[Address] = ()  # Where the player said that the table was.
    watches: bool = False  # So that a watcher who resumes asks for no seat.

    def __repr__(self) -> str:
        return "SeatFile(…)"

    @classmethod
    def decode(cls, data: bytes, path: object) -> "SeatFile":
        try:
            blocks, _ = read_blocks(data, SEAT_MAGIC)
            return unpack(b"".join(blocks), cls)
        except Invalid as invalid:
            if invalid.code == "other_file_version":
                raise Refusal(invalid.code, **invalid.facts) from None
            raise Refusal("seat_file_damaged", path=str(path)) from None

    def encode(self) -> bytes:
        return header(SEAT_MAGIC) + block(pack(self))


class SeatNotes(Struct, frozen=True):
    """What else outlasts a restart. It is JSON beside the seat file, whose format is fixed."""

    code_tries: int = 0
    has_left: bool = False  # For good, and has not sat down again since.
    phones_left: tuple[bytes, ...] = ()  # By their salts.
    was_host: bool = False
    thrown_out: tuple[bytes, ...] = ()  # The computers that we voted out while they were there.

    @classmethod
    def decode(cls, data: bytes) -> "SeatNotes":
        """The first release kept none, and a seat can be played without them."""
        try:
            return json.decode(data, type=cls)
        except DecodeError:
            return cls()

    def encode(self) -> bytes:
        return json.encode(self)


def storable(addresses: Iterable[Address]) -> tuple[Address, ...]:
    """As many of them as the file's format can hold."""
    return tuple(address for address in dict.fromkeys(addresses) if len(address[0]) <= 64)[:32]
