"""The one way to write a value as bytes: msgpack with arrays only, in its shortest form."""

import hashlib
from typing import Annotated, Any, TypeVar

import msgpack
import msgspec

from hand_protocol.errors import Invalid

VERSION = 2  # Of new tables. One of version 1 is still read, and played to its end.
FRAME_BYTES_MAX = 256 * 1024
ARRAY_ITEMS_MAX = 1024
STRING_BYTES_MAX = 2048

Hash = Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]
Seat = Annotated[int, msgspec.Meta(ge=0, lt=16)]

_T = TypeVar("_T")


class Packed(msgspec.Struct, frozen=True, array_like=True):
    """A record that is encoded as the array of its fields."""


def pack(value: object) -> bytes:
    packed: bytes = msgpack.packb(msgspec.to_builtins(value, builtin_types=(bytes,)))
    return packed


def unpack(data: bytes, shape: type[_T]) -> _T:
    value = convert(unpack_untyped(data), shape)
    # Two encodings of one value would give one entry two hashes.
    if pack(value) != data:
        raise Invalid("malformed")
    return value


def unpack_growing(data: bytes, shape: type[_T]) -> _T:
    """For what is not hashed into a log: items that a later release has added are skipped, and
    those that an earlier one lacked take their defaults."""
    return convert(unpack_untyped(data), shape)


def unpack_untyped(data: bytes) -> Any:
    try:
        return msgpack.unpackb(
            data,
            max_bin_len=FRAME_BYTES_MAX,
            max_str_len=STRING_BYTES_MAX,
            max_array_len=ARRAY_ITEMS_MAX,
            max_map_len=0,
            max_ext_len=0,
        )
    except (ValueError, msgpack.UnpackException):
        raise Invalid("malformed") from None


def convert(value: object, shape: type[_T]) -> _T:
    try:
        return msgspec.convert(value, shape, builtin_types=(bytes,))
    except (msgspec.ValidationError, RecursionError):
        raise Invalid("malformed") from None


def labelled(label: str, *parts: object) -> bytes:
    """What is hashed or signed. The label keeps bytes made for one purpose from serving another."""
    return pack((f"hand-p2p/1/{label}", *parts))


def digest(label: str, *parts: object) -> bytes:
    return hashlib.sha256(labelled(label, *parts)).digest()


def wide_digest(label: str, *parts: object) -> bytes:
    return hashlib.sha512(labelled(label, *parts)).digest()


def order_by_hash(seed: bytes, count: int) -> list[int]:
    """A uniformly random order of 0 … count − 1."""
    return sorted(range(count), key=lambda index: digest("order", seed, index))
