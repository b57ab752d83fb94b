"""The file that lets a player return to their seat. It holds their secret."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from msgspec import DecodeError, Struct, json

from hand_p2p.peer.lobby_messages import AddressBook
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
        return "Ticket(…)"


class SeatNotes(Struct, frozen=True):
    """What else outlasts a restart. It is JSON beside the seat file, whose format is fixed."""

    code_tries: int = 0


def storable(addresses: tuple[Address, ...]) -> tuple[Address, ...]:
    return tuple(address for address in dict.fromkeys(addresses) if len(address[0]) <= 64)[:32]


def lock_seat(path: Path) -> BaseFileLock:
    """Two processes on one seat would sign two histories."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal("seat_in_use") from None
    return lock


def read_seat_file(path: Path) -> SeatFile:
    with path.open("rb") as file:
        data = file.read(SEAT_BYTES_MAX)
    try:
        blocks, _ = read_blocks(data, SEAT_MAGIC)
        return unpack(b"".join(blocks), SeatFile)
    except Invalid as invalid:
        if invalid.code == "other_file_version":
            raise Refusal(invalid.code, **invalid.facts) from None
        raise Refusal("seat_file_damaged", path=str(path)) from None


def write_seat_file(path: Path, ticket: SeatFile) -> None:
    write_privately(path, header(SEAT_MAGIC) + block(pack(ticket)))


def read_notes(path: Path) -> SeatNotes:
    """The first release kept none, and a seat can be played without them."""
    try:
        return json.decode(path.read_bytes(), type=SeatNotes)
    except (OSError, DecodeError):
        return SeatNotes()


def write_privately(path: Path, data: bytes) -> None:
    """After a crash the file is the old one or the new one, and never part of each."""
    fresh = path.with_suffix(".new")
    with open(fresh, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    fresh.replace(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """A new name is durable only once its folder is. Windows and some file systems cannot."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        with suppress(OSError):
            os.fsync(descriptor)
        os.close(descriptor)
