"""Writes protocol/vectors/v2: `uv run python -m tests.protocol.vectors`. A test keeps them true."""

import json
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hand_p2p.game.audit import read_log
from hand_p2p.game.fold import ShownPlay
from hand_p2p.game.terms import Continued, GroupName, Terms
from hand_p2p.rules.cards import DECK, JOKER
from hand_p2p.rules.house import PRESETS, make_rules
from hand_p2p.rules.moves import Draw, Play
from hand_p2p.rules.record_json import replay_to_json
from hand_protocol.crypto.group import (
    IDENTITY,
    ORDER,
    G,
    add,
    decode_scalar,
    encode_scalar,
    hash_to_scalar,
    multiply,
    named_point,
)
from hand_protocol.crypto.multiples import Multiples, prove_multiples
from hand_protocol.crypto.secret import Secret
from hand_protocol.crypto.shuffle import Shuffle, ShuffleProof, prove_shuffle, shuffle
from hand_protocol.deck.state import Reveal, commitment
from hand_protocol.log.encoding import digest, labelled, order_by_hash, pack, unpack, unpack_untyped
from hand_protocol.log.entry import Place, Step, step_hash
from tests.game.circle import Circle

FOLDER = Path(__file__).parents[2] / "protocol" / "vectors" / "v2"
SEED = 36  # It gives a short round with a take, a lay-off and a swap.
SECRET = Secret(bytes(range(32)))
PLACE = Place(b"\x11" * 32, b"\x22" * 32, 1)
ORDER_TWO = (2**255 - 20).to_bytes(32, "little")


def primitives():
    x = SECRET.scalar()
    X, nonces = multiply(x, G), [bytes([seat]) * 32 for seat in range(3)]
    seed = digest("seed", nonces)
    step = unpack(worked_game("reveal").steps[1], Step)
    return {
        "hashing": {
            "label": "order",
            "parts": [b"\xab\xcd", 300],
            "L": labelled("order", b"\xab\xcd", 300),
            "H": digest("order", b"\xab\xcd", 300),
            "S": encode_scalar(hash_to_scalar("order", b"\xab\xcd", 300)),
        },
        "secret": {
            "secret": SECRET.seed,
            "scalar_0": encode_scalar(x),
            "derive_signing_key": SECRET.derive("signing-key").seed,
            "key": SECRET.key,
        },
        "card_points": [named_point("card", number) for number in range(len(DECK))],
        "bases": [named_point("base", index) for index in range(len(DECK) + 1)],
        "commitment": {
            "place": PLACE,
            "nonce": nonces[1],
            "X": X,
            "commitment": commitment(PLACE, nonces[1], X),
        },
        "joint_seed": {"nonces": nonces, "seed": seed, "order": order_by_hash(seed, len(DECK))},
        "step_hash": {"step": pack(step), "hash": step_hash(step)},
        "multiples": list(_multiples(x, X)),
        "shuffles": list(_shuffles(X)),
    }


def _multiples(x, X):
    def case(about, ok, purpose, bases, proof, place=PLACE):
        fields = {"purpose": purpose, "place": place, "X": X, "bases": bases}
        return {"about": about, "ok": ok, **fields, "proof": pack(proof)}

    for purpose, count in [("reveal", 0), ("show", 1), ("shares", 3), ("blind", 4), ("tags", 2)]:
        bases = [multiply(k + 2, G) for k in range(count)]
        proof = prove_multiples(purpose, PLACE, x, X, bases, SECRET)
        yield case("honest", True, purpose, bases, proof)
    first, second = proof.points
    yield case("made for another purpose", False, "shares", bases, proof)
    yield case("made for another seat", False, purpose, bases, proof, replace(PLACE, seat=0))
    for about, change in {
        "a wrong point": {"points": (add(first, G), second)},
        "a point outside the subgroup": {"points": (add(first, ORDER_TWO), second)},
        "a point too few": {"points": (first,)},
        "z not reduced": {"z": (decode_scalar(proof.z) + ORDER).to_bytes(32, "little")},
    }.items():
        yield case(about, False, purpose, bases, replace(proof, **change))


def _shuffles(Y):
    def case(about, ok, claim, proof, place=PLACE):
        fields = {"place": place, "Y": Y, "before": claim.before, "after": claim.after}
        return {"about": about, "ok": ok, **fields, "proof": pack(proof)}

    before = tuple((IDENTITY, named_point("card", number)) for number in range(3))
    claim = Shuffle(Y, before, shuffle(Y, before, SECRET))
    proof = prove_shuffle(PLACE, claim, SECRET)
    yield case("honest", True, claim, proof)
    yield case("made for another step", False, claim, proof, replace(PLACE, previous=bytes(32)))
    copied = replace(claim, after=(claim.after[1], *claim.after[1:]))
    yield case("a card copied", False, copied, prove_shuffle(PLACE, copied, SECRET))
    for field in ("t_", "s_", "sw_", "tau_"):
        yield case(f"{field} changed", False, claim, replace(proof, **{field: encode_scalar(1)}))


def worked_game(until=None):
    """Two seats. Its moves are those of the stored record, so that no bot's taste changes it."""
    record = read_log((FOLDER / "game.handlog").read_bytes()).replay.record
    moves = (move for t in record.rounds[0].turns for move in [Draw()] * t.drew + [t.play])
    circle = Circle(seats=2, seed=SEED, choose=lambda _: next(moves), house={"minimum": 0})
    return circle.until(until)


def refused_logs():
    """Each ends with a step that is signed by the right keys, and wrong."""

    def spoilt(due, shape, change):
        circle = worked_game(due)
        first, *others = map(circle.entry, circle.chain.signers)
        payload = pack(change(unpack(first.payload, shape)))
        step = pack((circle.sign(first.seat, first.kind, payload), *others))
        return circle.log([*circle.steps, step]), len(circle.steps), first.seat

    def joker(shown):
        return replace(shown, play=Play(False, (), JOKER if shown.play.discard != JOKER else "AS"))

    return {
        "wrong-reveal": spoilt("reveal", Reveal, lambda r: replace(r, nonce=bytes(32))),
        "wrong-proof": spoilt("prove", ShuffleProof, lambda p: replace(p, tau_=p.t_)),
        "wrong-share": spoilt("shares", Multiples, lambda m: replace(m, points=m.points[::-1])),
        "card-not-held": spoilt("play", ShownPlay, joker),
    }


def _terms():
    gulf, group = make_rules("hareega", PRESETS["gulf"]), GroupName(bytes(range(16)), "الخميس")
    cases = {
        "every default": Terms(),
        "a house rule": Terms(make_rules(house={"next_dealer": "loser"})),
        "the host's terms": Terms(hints=False, arrange=True, turn_seconds=30, began=1_800_000_000),
        "a group's game that goes on": Terms(
            gulf, group=group, continues=Continued(PLACE.table, PLACE.previous)
        ),
    }
    for about, terms in cases.items():
        yield {"about": about, "terms": unpack_untyped(terms.encode()), "bytes": terms.encode()}


def files():
    circle, refused = worked_game(), refused_logs()
    game = {
        "secrets": [secret.seed for secret in circle.secrets],
        "table": circle.chain.table,
        "head": circle.chain.head,
        "steps": circle.chain.length,
        "record": replay_to_json(read_log(circle.log()).replay),
        "refused": [
            {"file": f"{name}.handlog", "step": step, "seat": seat}
            for name, (_, step, seat) in refused.items()
        ],
    }
    return {
        "primitives.json": _as_json(primitives()),
        "terms.json": _as_json({"terms": list(_terms())}),
        "game.json": _as_json(game),
        "game.handlog": circle.log(),
        **{f"{name}.handlog": log for name, (log, _, _) in refused.items()},
    }


def _as_json(sections):
    """Bytes in hex. A line for each section, or for each of its cases."""

    def line(value):
        return json.dumps(msgspec.to_builtins(value, builtin_types=(bytes,)), default=bytes.hex)

    def section(value):
        if isinstance(value, list) and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"  {line(case)}" for case in value) + "\n ]"
        return line(value)

    body = ",\n".join(f' "{name}": {section(value)}' for name, value in sections.items())
    return f"{{\n{body}\n}}\n".encode()


if __name__ == "__main__":
    for name, data in files().items():
        (FOLDER / name).write_bytes(data)
