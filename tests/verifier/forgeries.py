"""The worked round with one step spoiled, signed again with the secrets in the vectors."""

import hashlib
import hmac
import json
import zlib
from pathlib import Path

import msgpack
from nacl import bindings as sodium
from nacl.signing import SigningKey

VECTORS = Path(__file__).parents[2] / "protocol" / "vectors" / "v2"
HEADER_BYTES = 16
ORDER_TWO = (2**255 - 20).to_bytes(32, "little")
pack, unpack = msgpack.packb, msgpack.unpackb


def labelled(label, *parts):
    return pack([f"hand-p2p/1/{label}", *parts])


def signing_key(secret):
    info = hashlib.sha256(labelled("signing-key")).digest()
    return SigningKey(hmac.digest(bytes.fromhex(secret), info + b"\1", "sha512")[:32])


def block(data):
    fields = (len(data).to_bytes(4, "big"), data)
    return b"".join(field + zlib.crc32(field).to_bytes(4, "big") for field in fields)


class WorkedRound:
    def __init__(self):
        game = json.loads((VECTORS / "game.json").read_text())
        self.keys = [signing_key(secret) for secret in game["secrets"]]
        self.table = bytes.fromhex(game["table"])
        content = (VECTORS / "game.handlog").read_bytes()
        self.header, rest = content[:HEADER_BYTES], content[HEADER_BYTES:]
        self.steps = []
        while rest:
            length = int.from_bytes(rest[:4], "big")
            self.steps.append(unpack(rest[8 : 8 + length]))
            rest = rest[12 + length :]

    def up_to(self, step):
        return self.header + b"".join(block(pack(earlier)) for earlier in self.steps[:step])

    def head_before(self, step):
        return self.steps[step][0][2]

    def payload(self, step):
        return self.steps[step][0][5]

    def entry(self, step, seat, kind, payload):
        body = [2, self.table, self.head_before(step), seat, kind, payload]
        return [*body, self.keys[seat].sign(labelled("entry", *body)).signature]

    def ending_in(self, step, entries):
        return self.up_to(step) + block(pack(entries))

    def with_payload(self, step, payload):
        """The step's first entry carries this payload."""
        first, *others = self.steps[step]
        return self.ending_in(step, [self.entry(step, first[3], first[4], payload), *others])

    def with_reseat(self, number, roster=None, signers=(0, 1)):
        payload = pack([number, roster or unpack(self.payload(0))[1], False])
        return self.ending_in(1, [self.entry(1, seat, "reseat", payload) for seat in signers])


def signed_with_torsion(entry, key):
    """A signature that holds only when both sides are multiplied by the cofactor."""
    nonce = (5).to_bytes(32, "little")
    point = sodium.crypto_scalarmult_ed25519_base_noclamp(nonce)
    point = sodium.crypto_core_ed25519_add(point, ORDER_TWO)
    message = point + bytes(key.verify_key) + labelled("entry", *entry[:6])
    challenge = sodium.crypto_core_ed25519_scalar_reduce(hashlib.sha512(message).digest())
    secret = sodium.crypto_core_ed25519_scalar_reduce(
        bytes(key.to_curve25519_private_key()) + bytes(32)
    )
    product = sodium.crypto_core_ed25519_scalar_mul(challenge, secret)
    return [*entry[:6], point + sodium.crypto_core_ed25519_scalar_add(nonce, product)]


def forgeries(log):
    """The step that is spoiled, words of the reason that the verifier gives, and the file."""
    first, second = log.steps[1]
    yield 1, "checksum", log.up_to(2)[:-1] + b"?" + block(pack(log.steps[2]))
    yield 1, "canonical", log.up_to(1) + block(b"\xdc\0\2" + pack(first) + pack(second))
    yield 1, "must sign", log.ending_in(1, [first])
    yield 1, "must sign", log.ending_in(1, [second, first])
    yield 1, "signature", log.ending_in(1, [[*first[:6], second[6]], second])
    yield 1, "signature", log.ending_in(1, [signed_with_torsion(first, log.keys[0]), second])
    yield 1, "does not follow", log.ending_in(1, log.steps[2])
    yield 1, "commit was due", log.ending_in(1, [log.entry(1, s, "draw", b"") for s in (0, 1)])

    ali, mona = unpack(log.payload(0))[1]
    yield 1, "does not rise", log.with_reseat([0, 0])
    yield 1, "must sign", log.with_reseat([1, 0], signers=[0])
    yield 1, "keeps its key", log.with_reseat([1, 0], [ali, ["Omar", *mona[1:]]])

    nonce, key, (points, c, z) = unpack(log.payload(2))
    yield 2, "proof of multiples", log.with_payload(2, pack([nonce, key, [points, z, c]]))

    (a, b), *rest = unpack(log.payload(3))
    yield 3, "106 items", log.with_payload(3, pack(rest))
    outside = sodium.crypto_core_ed25519_add(a, ORDER_TWO)
    yield 3, "subgroup", log.with_payload(3, pack([[outside, b], *rest]))

    move, (_, proof) = unpack(log.payload(7))
    yield 7, "not in that hand", log.with_payload(7, pack([move, [[15], proof]]))
    yield 7, "play was due", log.ending_in(7, [log.entry(7, 0, "draw", b"")])
    yield 35, "not the deck key", log.with_payload(35, log.steps[35][1][5])


LOG = WorkedRound()
FORGERIES = list(forgeries(LOG))
