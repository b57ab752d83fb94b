"""What a player needs in order to return to their seat, and its bytes. It holds their secret."""

from collections.abc import Iterable

from msgspec import DecodeError, Struct, json, msgpack
from msgspec.structs import replace

from hand_p2p.peer.messages.lobby import AddressBook
from hand_p2p.peer.people.kept import KeptPeople
from hand_p2p.rules.refusal import Refusal
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Hash, Packed, pack, unpack_growing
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
    packed_people: bytes = b""  # Empty in a file from before seats had PINs.

    def __repr__(self) -> str:
        return "SeatFile(…)"

    @classmethod
    def decode(cls, data: bytes, path: object) -> "SeatFile":
        try:
            blocks, _ = read_blocks(data, SEAT_MAGIC)
            return unpack_growing(b"".join(blocks), cls)
        except Invalid as invalid:
            if invalid.code == "other_file_version":
                raise Refusal(invalid.code, **invalid.facts) from None
            raise Refusal("seat_file_damaged", path=str(path)) from None

    @property
    def people(self) -> KeptPeople | None:
        return msgpack.decode(self.packed_people, type=KeptPeople) if self.packed_people else None

    def with_people(self, people: KeptPeople) -> "SeatFile":
        return replace(self, packed_people=msgpack.encode(people))

    def encode(self) -> bytes:
        return header(SEAT_MAGIC) + block(pack(self))


class SeatNotes(Struct, frozen=True):
    """What else outlasts a restart. It is JSON beside the seat file, and may be lost."""

    code_tries: int = 0
    has_left: bool = False  # For good, and has not sat down again since.
    thrown_out: tuple[bytes, ...] = ()  # The computers that we voted out while they were there.
    phones_left: tuple[bytes, ...] = ()  # Only read, for a seat file that does not list its people.

    @classmethod
    def decode(cls, data: bytes) -> "SeatNotes":
        try:
            return json.decode(data, type=cls)
        except DecodeError:
            return cls()

    def encode(self) -> bytes:
        return json.encode(self)


def storable(addresses: Iterable[Address]) -> tuple[Address, ...]:
    """As many of them as the file's format can hold."""
    return tuple(address for address in dict.fromkeys(addresses) if len(address[0]) <= 64)[:32]
