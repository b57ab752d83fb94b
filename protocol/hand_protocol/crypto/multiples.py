"""Points multiplied by one secret scalar, with a batched Chaum–Pedersen proof.

It shows that X = xG and that each result is x times its base, for one x. With no bases it is a
Schnorr proof of knowing x. Deck keys, shares and blinding all use it.
"""

from collections.abc import Sequence

from hand_protocol.crypto.group import (
    IDENTITY,
    G,
    Point,
    Scalar,
    check_points,
    decode_scalar,
    encode_scalar,
    hash_to_scalar,
    multiply,
    weighted_sum,
)
from hand_protocol.crypto.parallel import map_in_parts
from hand_protocol.crypto.secret import Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Packed, digest
from hand_protocol.log.entry import Place


class Multiples(Packed, frozen=True):
    points: tuple[Point, ...]
    c: Scalar
    z: Scalar


def prove_multiples(
    purpose: str, place: Place, x: int, X: Point, bases: Sequence[Point], secret: Secret
) -> Multiples:
    points = map_in_parts(lambda base: multiply(x, base), bases)
    statement = digest("multiples", purpose, place, X, bases, points)
    # Two proofs with one nonce would give x away, so the nonce depends on the whole statement.
    k = secret.derive("multiples-nonce", statement).scalar()
    A = weighted_sum(_weights(statement, len(bases)), bases)
    c = hash_to_scalar("multiples-challenge", statement, multiply(k, G), multiply(k, A))
    return Multiples(points, encode_scalar(c), encode_scalar(k + c * x))


def check_multiples(
    purpose: str, place: Place, X: Point, bases: Sequence[Point], claim: Multiples
) -> None:
    if len(claim.points) != len(bases):
        raise Invalid("wrong_card_count")
    # Multiplying a point by its weight validates it too, and that costs as much as doing it here.
    # So this is left with the one whose weight is 1, and the identity, which `multiply` lets by.
    check_points([point for i, point in enumerate(claim.points) if i == 0 or point == IDENTITY])
    c, z = decode_scalar(claim.c), decode_scalar(claim.z)
    statement = digest("multiples", purpose, place, X, bases, claim.points)
    weights = _weights(statement, len(bases))
    A, D = weighted_sum(weights, bases), weighted_sum(weights, claim.points)
    R, S = weighted_sum((z, -c), (G, X)), weighted_sum((z, -c), (A, D))
    if c != hash_to_scalar("multiples-challenge", statement, R, S):
        raise Invalid("wrong_share") if bases else Invalid("key_not_proved")


def _weights(statement: bytes, count: int) -> list[int]:
    # The first may be 1, which spares a single share the cost of batching.
    return [hash_to_scalar("multiples-weight", statement, i) if i else 1 for i in range(count)]
