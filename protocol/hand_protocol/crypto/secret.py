"""A computer's secret, and the keys and randomness derived from it.

Nothing is drawn at random after the secret itself, so a restarted node signs the same bytes again.
"""

from __future__ import annotations

from functools import cached_property
from typing import Annotated

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.hashes import SHA512
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand
from msgspec import Meta

from hand_protocol.crypto.group import ORDER
from hand_protocol.log.encoding import digest, labelled

Key = Annotated[bytes, Meta(min_length=32, max_length=32)]
Signature = Annotated[bytes, Meta(min_length=64, max_length=64)]

SECRET_BYTES = 32


class Secret:
    def __init__(self, seed: bytes) -> None:
        assert len(seed) == SECRET_BYTES
        self.seed = seed
        self._seats = {b"": self}

    def __repr__(self) -> str:
        return "Secret(…)"

    def derive(self, label: str, *parts: object) -> Secret:
        return Secret(self._expand(digest(label, *parts), SECRET_BYTES))

    def scalar(self, index: int = 0) -> int:
        return int.from_bytes(self._expand(index.to_bytes(4, "big"), 64), "little") % ORDER

    def scalars(self, count: int) -> list[int]:
        return [self.scalar(index) for index in range(count)]

    def for_seat(self, salt: bytes) -> Secret:
        """The secret of a seat that this computer runs. Its own player's has no salt."""
        if salt not in self._seats:
            self._seats[salt] = self.derive("seat", salt)
        return self._seats[salt]

    @cached_property
    def key(self) -> Key:
        return self._signer.public_key().public_bytes_raw()

    def sign(self, label: str, *parts: object) -> Signature:
        return self._signer.sign(labelled(label, *parts))

    @cached_property
    def _signer(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(self.derive("signing-key").seed)

    def _expand(self, info: bytes, length: int) -> bytes:
        return HKDFExpand(SHA512(), length, info).derive(self.seed)


def is_signed(key: Key, signature: Signature, label: str, *parts: object) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, labelled(label, *parts))
    except (InvalidSignature, ValueError):
        return False
    return True
