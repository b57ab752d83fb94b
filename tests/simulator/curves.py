"""Two ways to make many simulated games affordable. Neither touches the protocol's own code."""

from contextlib import contextmanager
from functools import lru_cache
from types import SimpleNamespace
from unittest.mock import patch

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from nacl import bindings

from hand_protocol.crypto import group, secret
from hand_protocol.deck import state as deck
from hand_protocol.log import roster

_CALLS = [
    "crypto_core_ed25519_add",
    "crypto_core_ed25519_sub",
    "crypto_core_ed25519_from_uniform",
    "crypto_core_ed25519_is_valid_point",
    "crypto_scalarmult_ed25519_noclamp",
    "crypto_scalarmult_ed25519_base_noclamp",
]


@contextmanager
def real_curve():
    """libsodium itself. Every node checks the same proofs, so each result is worked out once."""
    calls = {name: lru_cache(maxsize=None)(getattr(bindings, name)) for name in _CALLS}
    with _arithmetic(SimpleNamespace(**calls)):
        yield


@contextmanager
def toy_curve():
    """A group of the same order in which kG is just k. It hides nothing, and costs almost nothing.

    Proofs are made and checked as ever, and a wrong one still fails.
    """
    special = {group.IDENTITY: 0, group.G: 1}
    points = {k: point for point, k in special.items()}

    def log(point):
        return special[point] if point in special else number(point)

    def number(data):
        return int.from_bytes(data, "little")

    def point(k):
        k %= group.ORDER
        return points.get(k) or k.to_bytes(32, "little")

    toy = SimpleNamespace(
        crypto_core_ed25519_add=lambda p, q: point(log(p) + log(q)),
        crypto_core_ed25519_sub=lambda p, q: point(log(p) - log(q)),
        crypto_core_ed25519_from_uniform=lambda data: point(number(data)),
        crypto_core_ed25519_is_valid_point=lambda p: p == group.G or 1 < number(p) < group.ORDER,
        crypto_scalarmult_ed25519_noclamp=lambda k, p: point(number(k) * log(p)),
        crypto_scalarmult_ed25519_base_noclamp=lambda k: point(number(k)),
    )
    # Signing keys stay on the real curve, so they are not the toy's to check.
    with _arithmetic(toy), patch.object(roster, "check_points", lambda keys: None):
        yield


@contextmanager
def _arithmetic(sodium):
    @lru_cache(maxsize=4096)
    def verify(key, signature, data):
        Ed25519PublicKey.from_public_bytes(key).verify(signature, data)

    def public_key(key):
        return SimpleNamespace(verify=lambda signature, data: verify(key, signature, data))

    keys = SimpleNamespace(from_public_bytes=public_key)
    _forget_points()
    try:
        with patch.object(group, "sodium", sodium), patch.object(secret, "Ed25519PublicKey", keys):
            yield
    finally:
        _forget_points()


def _forget_points():
    group.named_point.cache_clear()
    deck._card_numbers.cache_clear()
