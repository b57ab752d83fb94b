"""The prime-order subgroup of edwards25519, through libsodium.

libsodium refuses to multiply by zero or to multiply the identity, and its addition does not check
the subgroup. So both products are defined here, and received points go through `check_points`.
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import islice
from typing import Annotated

from msgspec import Meta
from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from hand_protocol.crypto.parallel import map_in_parts, parts_of, share_out
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import wide_digest

Point = Annotated[bytes, Meta(min_length=32, max_length=32)]
Scalar = Annotated[bytes, Meta(min_length=32, max_length=32)]  # Little-endian, below ORDER.
Masked = tuple[Point, Point]  # A face-down card: (kG, M + kY).
Terms = tuple[Iterable[int], Iterable[Point]]  # Scalars, and the point that each multiplies.

ORDER = 2**252 + 27742317777372353535851937790883648493
IDENTITY: Point = (1).to_bytes(32, "little")
G: Point = sodium.crypto_scalarmult_ed25519_base_noclamp((1).to_bytes(32, "little"))


def encode_scalar(k: int) -> Scalar:
    return (k % ORDER).to_bytes(32, "little")


def decode_scalar(scalar: Scalar) -> int:
    k = int.from_bytes(scalar, "little")
    if k >= ORDER:
        raise Invalid("scalar_not_reduced")
    return k


def check_points(points: Sequence[Point]) -> None:
    """Each must be canonical, in the subgroup and not the identity."""
    if not all(map_in_parts(sodium.crypto_core_ed25519_is_valid_point, points)):
        raise Invalid("point_outside_group")


def multiply(k: int, point: Point) -> Point:
    k %= ORDER
    if k == 0 or point == IDENTITY:
        return IDENTITY
    if k == 1:
        return point
    try:
        if point == G:
            return sodium.crypto_scalarmult_ed25519_base_noclamp(encode_scalar(k))
        return sodium.crypto_scalarmult_ed25519_noclamp(encode_scalar(k), point)
    except CryptoError:
        raise Invalid("point_outside_group") from None


def add(p: Point, q: Point) -> Point:
    if IDENTITY in (p, q):
        return q if p == IDENTITY else p
    try:
        return sodium.crypto_core_ed25519_add(p, q)
    except CryptoError:
        raise Invalid("point_outside_group") from None


def subtract(p: Point, q: Point) -> Point:
    try:
        return sodium.crypto_core_ed25519_sub(p, q)
    except CryptoError:
        raise Invalid("point_outside_group") from None


def total(points: Iterable[Point]) -> Point:
    return reduce(add, points, IDENTITY)


def weighted_sum(scalars: Iterable[int], points: Iterable[Point]) -> Point:
    return weighted_sums((scalars, points))[0]


def weighted_sums(*sums: Terms) -> list[Point]:
    """Several at once keep the cores busier than one after another."""
    parted = [parts_of(list(zip(*terms, strict=True))) for terms in sums]
    jobs = [part for parts in parted for part in parts]
    subtotals = iter(share_out(lambda part: total(multiply(*term) for term in part), jobs))
    return [total(islice(subtotals, len(parts))) for parts in parted]


def hash_to_scalar(label: str, *parts: object) -> int:
    return int.from_bytes(wide_digest(label, *parts), "little") % ORDER


@cache
def named_point(label: str, index: int) -> Point:
    """A point whose relation to any other nobody knows. One map alone would not be uniform."""
    halves = wide_digest(label, index)
    return add(
        sodium.crypto_core_ed25519_from_uniform(halves[:32]),
        sodium.crypto_core_ed25519_from_uniform(halves[32:]),
    )
