"""An entry is one seat's signed part of a step. A step is its entries, in seat order."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from hand_protocol.crypto.secret import Key, Secret, Signature, is_signed
from hand_protocol.log.encoding import VERSION, Hash, Packed, Seat, digest

PAYLOAD_BYTES_MAX = 40 * 1024  # So that a step of five entries fits in a frame.

Kind = Annotated[str, Meta(pattern=r"\A[a-z]{1,16}\Z")]


class Place(Packed, frozen=True):
    """Where an entry goes. Every proof is bound to one, so that it is worthless anywhere else."""

    table: Hash
    previous: Hash
    seat: Seat


class Entry(Packed, frozen=True):
    version: int
    table: Hash
    previous: Hash
    seat: Seat
    kind: Kind
    payload: Annotated[bytes, Meta(max_length=PAYLOAD_BYTES_MAX)]
    signature: Signature

    @classmethod
    def sign(
        cls, secret: Secret, place: Place, kind: str, payload: bytes, version: int = VERSION
    ) -> Entry:
        fields = (version, place.table, place.previous, place.seat, kind, payload)
        return cls(*fields, secret.sign("entry", *fields))

    @property
    def place(self) -> Place:
        return Place(self.table, self.previous, self.seat)

    def is_signed_by(self, key: Key) -> bool:
        fields = (self.version, self.table, self.previous, self.seat, self.kind, self.payload)
        return is_signed(key, self.signature, "entry", *fields)


Step = Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=16)]


def step_hash(step: Step) -> Hash:
    return digest("step", step[0].previous, step)
