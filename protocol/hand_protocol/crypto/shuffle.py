"""Shuffling face-down cards, and proving that nothing else was done to them.

The proof is Bayer and Groth's ("Efficient Zero-Knowledge Argument for Correctness of a Shuffle",
2012) with the deck as one row. The letters are those of PROTOCOL.md; `_` marks a response, so
`d_` is d̃. Lists count from 0 where the document counts from 1.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from hand_protocol.crypto.group import (
    IDENTITY,
    ORDER,
    G,
    Masked,
    Point,
    Scalar,
    Terms,
    add,
    check_points,
    decode_scalar,
    encode_scalar,
    hash_to_scalar,
    multiply,
    named_point,
    total,
    weighted_sum,
    weighted_sums,
)
from hand_protocol.crypto.parallel import map_in_parts
from hand_protocol.crypto.secret import Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Packed, digest, order_by_hash
from hand_protocol.log.entry import Place


class Shuffle(Packed, frozen=True):
    """What a proof is about: `after` is `before`, permuted and masked again under the key Y."""

    Y: Point
    before: tuple[Masked, ...]
    after: tuple[Masked, ...]


class ShuffleProof(Packed, frozen=True):
    cA: Point
    cB: Point
    cU: Point
    c1: Point
    c2: Point
    cW: Point
    E: Masked
    d_: tuple[Scalar, ...]
    p_: tuple[Scalar, ...]
    b_: tuple[Scalar, ...]
    t_: Scalar
    s_: Scalar
    sw_: Scalar
    tau_: Scalar


def shuffle(Y: Point, cards: Sequence[Masked], secret: Secret) -> tuple[Masked, ...]:
    def mask(move: tuple[int, int]) -> Masked:
        (A, B), rho = cards[move[0]], move[1]
        return add(A, multiply(rho, G)), add(B, multiply(rho, Y))

    return map_in_parts(mask, list(zip(*_witness(secret, len(cards)), strict=True)))


def _witness(secret: Secret, N: int) -> tuple[list[int], list[int]]:
    return order_by_hash(secret.derive("permutation").seed, N), secret.derive("masks").scalars(N)


def prove_shuffle(place: Place, claim: Shuffle, secret: Secret) -> ShuffleProof:
    """`secret` is the one that `shuffle` was given."""
    N = len(claim.after)
    order, rho = _witness(secret, N)
    pi = [source + 1 for source in order]
    statement = digest("shuffle", place, claim)
    nonces = secret.derive("shuffle-nonces", statement).scalars(3 * N + 7)
    u, delta, w = nonces[:N], nonces[N : 2 * N], nonces[2 * N : 3 * N]
    r, s, ru, s1, s2, sw, tau = nonces[3 * N :]
    delta[0], delta[-1] = u[0], 0

    cA = _commit_permutation(pi, r)
    x = hash_to_scalar("shuffle-x", statement, cA)
    powers = _powers(x, N)
    b = [powers[source] for source in order]
    cB = weighted_sum(*_com(b, s))
    y, z = _challenges_y_z(statement, cA, cB)

    d = [(y * pi[i] + b[i] - z) % ORDER for i in range(N)]
    p = _running_products(d)
    cU, c1, c2, cW, E_A, E_B = weighted_sums(
        _com(u, ru),
        _com([-delta[i] * u[i + 1] for i in range(N - 1)], s1),
        _com([delta[i + 1] - d[i + 1] * delta[i] - p[i] * u[i + 1] for i in range(N - 1)], s2),
        _com(w, sw),
        *_mix([tau, *w], [(G, claim.Y), *claim.after]),
    )
    E = (E_A, E_B)
    e = hash_to_scalar("shuffle-e", statement, cA, cB, cU, c1, c2, cW, E)

    def respond(secrets: list[int], masks: list[int]) -> tuple[Scalar, ...]:
        return tuple(encode_scalar(e * v + mask) for v, mask in zip(secrets, masks, strict=True))

    rho_b = sum(rho[i] * b[i] for i in range(N))
    t_, s_, sw_, tau_ = respond([y * r + s, s2, s, -rho_b], [ru, s1, sw, tau])
    d_, p_, b_ = respond(d, u), respond(p, delta), respond(b, w)
    return ShuffleProof(cA, cB, cU, c1, c2, cW, E, d_, p_, b_, t_, s_, sw_, tau_)


def check_shuffle(place: Place, claim: Shuffle, proof: ShuffleProof) -> None:
    """The points of `claim` must have been checked already."""
    opened, committed, *difference = weighted_sums(*_sums_to_check(place, claim, proof))
    if opened != committed or difference != [IDENTITY, IDENTITY]:
        raise Invalid("shuffle_not_proved")


def check_shuffles_together(proved: Sequence[tuple[Place, Shuffle, ShuffleProof]]) -> None:
    """Faster than one by one, and it checks the shuffled points too. It cannot say whose fails.

    The proofs share their bases, and each deck is the next one's start. In one random combination
    of all the equations, each of those points is multiplied once, which also validates it.
    """
    seed, scalars = digest("shuffles-together", proved), defaultdict[Point, int](int)
    for number, each in enumerate(proved):
        a, b, c = (hash_to_scalar("shuffles-weight", seed, number, i) for i in range(3))
        for weight, terms in zip((a, -a, b, c), _sums_to_check(*each), strict=True):
            for scalar, point in zip(*terms, strict=True):
                scalars[point] += weight * scalar
    after = (half for _, claim, _ in proved for card in claim.after for half in card)
    # These are the points that `multiply` would let by without a look.
    check_points([p for p in after if p == IDENTITY or scalars[p] % ORDER in (0, 1)])
    if weighted_sum(scalars.values(), scalars.keys()) != IDENTITY:
        raise Invalid("shuffle_not_proved")


def _sums_to_check(place: Place, claim: Shuffle, proof: ShuffleProof) -> list[Terms]:
    """The proof holds if the first two are equal and the other two are the identity."""
    N = len(claim.after)
    if not len(proof.d_) == len(proof.p_) == len(proof.b_) == N >= 2:
        raise Invalid("shuffle_not_proved")
    cA, cB = proof.cA, proof.cB
    commitments = (cA, cB, proof.cU, proof.c1, proof.c2, proof.cW)
    check_points([*commitments, *proof.E])
    d_, p_, b_ = ([decode_scalar(k) for k in row] for row in (proof.d_, proof.p_, proof.b_))
    t_, s_, sw_, tau_ = map(decode_scalar, (proof.t_, proof.s_, proof.sw_, proof.tau_))

    statement = digest("shuffle", place, claim)
    powers = _powers(hash_to_scalar("shuffle-x", statement, cA), N)
    y, z = _challenges_y_z(statement, cA, cB)
    e = hash_to_scalar("shuffle-e", statement, *commitments, proof.E)

    product = _running_products([y * (i + 1) + powers[i] - z for i in range(N)])[-1]
    if p_[0] != d_[0] or p_[-1] != e * product % ORDER:
        raise Invalid("shuffle_not_proved")

    # The three commitment checks as one, with weights that the prover could not know in advance.
    alpha, beta = (hash_to_scalar("shuffle-merge", statement, proof, i) for i in range(2))
    links = [e * p_[i + 1] - p_[i] * d_[i + 1] for i in range(N - 1)] + [0]
    merged = [d_[i] + e * z + alpha * links[i] + beta * b_[i] for i in range(N)]
    weights = [tau_, -1, *b_, *(-e * power for power in powers)]
    return [
        _com(merged, t_ + alpha * s_ + beta * sw_),
        ((e * y, e + beta * e, 1, alpha, alpha * e, beta), commitments),
        *_mix(weights, [(G, claim.Y), proof.E, *claim.after, *claim.before]),
    ]


def _com(values: Sequence[int], r: int) -> Terms:
    """com(v; r) = rH + Σ vᵢGᵢ, where H is base 0."""
    return [r, *values], [named_point("base", i) for i in range(len(values) + 1)]


def _commit_permutation(pi: Sequence[int], r: int) -> Point:
    """com(π; r) by additions: sorted by falling π(i), Gᵢ is in just π(i) of the running sums."""
    falling = sorted(range(len(pi)), key=lambda i: -pi[i])
    sums = accumulate((named_point("base", i + 1) for i in falling), add)
    return add(multiply(r, named_point("base", 0)), total(sums))


def _mix(weights: Sequence[int], cards: Sequence[Masked]) -> list[Terms]:
    """A weighted sum of cards is one for each half."""
    return [(weights, halves) for halves in zip(*cards, strict=True)]


def _challenges_y_z(statement: bytes, cA: Point, cB: Point) -> tuple[int, int]:
    y, z = (hash_to_scalar(label, statement, cA, cB) for label in ("shuffle-y", "shuffle-z"))
    return y, z


def _powers(x: int, N: int) -> list[int]:
    return _running_products([x] * N)


def _running_products(factors: list[int]) -> list[int]:
    return list(accumulate(factors, lambda product, factor: product * factor % ORDER))
