"""What the nodes of a started table say to each other, once a link is authenticated."""

from typing import Annotated, TypeVar

from msgspec import Meta

from hand_protocol.crypto.secret import Key, Signature
from hand_protocol.log.encoding import Hash, Packed, Seat
from hand_protocol.log.entry import Entry, Step
from hand_protocol.log.evidence import Evidence
from hand_protocol.log.roster import Holder, Number

_T = TypeVar("_T")
Few = Annotated[tuple[_T, ...], Meta(max_length=32)]
Launch = Annotated[bytes, Meta(min_length=16, max_length=16)]  # Drawn anew at each start.
Address = tuple[Annotated[str, Meta(max_length=64)], Annotated[int, Meta(ge=1, le=65535)]]
Claims = Few[tuple[Seat, Holder]]  # The seats that a computer asks for, and who would hold them.


class Wish(Packed, frozen=True):
    """The changes that a computer would sign a reseat for."""

    drop: Few[tuple[Key, bool]] = ()  # A computer, and whether a bot takes its player's seat.
    stop: bool = False
    admit: Few[Key] = ()


class Beat(Packed, frozen=True):
    """A computer's heartbeat. It is signed, so that others can pass it on but not forge it."""

    table: Hash
    computer: Key
    launch: Launch
    count: int
    head: Hash
    tip: Hash  # The head of the highest reseat proposal that it holds, or else its own.
    seen: Number  # The highest reseat number that it has met.
    seated: bool
    heard: Few[Launch]  # Finding your own launch here proves that the beat is not an old one.
    wish: Wish
    leaving: bool
    claims: Claims  # From a computer without a seat, or for phones of its own.
    addresses: Few[Address]


class SignedBeat(Packed, frozen=True):
    beat: bytes
    signature: Signature


class Status(Packed, frozen=True, tag="status"):
    head: Hash
    have: Few[Seat]  # The seats whose entry for the next step the sender holds.
    beats: Few[SignedBeat]


class Entries(Packed, frozen=True, tag="entries"):
    entries: Few[Entry]


class Want(Packed, frozen=True, tag="want"):
    """Asks for the steps that lead to `target`, after the first of `known` that is on the way."""

    target: Hash
    known: Few[Hash]


class Steps(Packed, frozen=True, tag="steps"):
    target: Hash
    steps: tuple[Step, ...]


class Accuse(Packed, frozen=True, tag="accuse"):
    evidence: Evidence


class Chat(Packed, frozen=True, tag="chat"):
    seat: Seat
    nonce: Annotated[bytes, Meta(max_length=32)]
    text: str
    signature: Signature


Message = Status | Entries | Want | Steps | Accuse | Chat
