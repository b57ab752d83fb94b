"""The floor of some work: its libsodium and signature calls, noted once and then timed bare."""

import os
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from statistics import median
from time import perf_counter, process_time
from unittest.mock import patch

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from nacl import bindings

from hand_protocol.crypto import group, secret
from hand_protocol.log.encoding import labelled


class Floor:
    def __init__(self):
        # A node needs each result only once, so repeating a call cannot raise the floor.
        self._calls = defaultdict(dict)
        self._node = None

    @contextmanager
    def working_for(self, node):
        self._node = node
        yield

    @contextmanager
    def noting(self):
        floor, sign = self, secret.Secret.sign

        class Sodium:
            def __getattr__(self, name):
                return lambda *arguments: floor._note(getattr(bindings, name), *arguments)

        class PublicKey:
            def __init__(self, key):
                self.verify = lambda *arguments: floor._note(_verify, key, *arguments)

            from_public_bytes = classmethod(lambda cls, key: cls(key))

        def noted_sign(own, label, *parts):
            floor._note(own._signer.sign, labelled(label, *parts))
            return sign(own, label, *parts)

        with (
            patch.object(group, "sodium", Sodium()),
            patch.object(secret, "Ed25519PublicKey", PublicKey),
            patch.object(secret.Secret, "sign", noted_sign),
        ):
            yield self

    def seconds(self, *nodes):
        calls = [call for node in nodes or self._calls for call in self._calls[node]]
        return cpu_seconds(lambda: [function(*arguments) for function, arguments in calls])

    def _note(self, function, *arguments):
        self._calls[self._node][function, arguments] = None
        return function(*arguments)


def _verify(key, signature, data):
    Ed25519PublicKey.from_public_bytes(key).verify(signature, data)


def sync_seconds():
    with tempfile.TemporaryFile(buffering=0) as file:

        def append():
            file.write(bytes(400))
            os.fsync(file.fileno())

        return median(wall_seconds(append) for _ in range(50))


def cpu_seconds(work):
    start = process_time()
    work()
    return process_time() - start


def wall_seconds(work):
    start = perf_counter()
    work()
    return perf_counter() - start


def best(*measures, times=3):
    """The least of each, taking turns so that a slow moment falls on all alike."""
    runs = [[measure() for measure in measures] for _ in range(times)]
    return map(min, zip(*runs, strict=True))
