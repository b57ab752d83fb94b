"""The vectors, and the examples in PROTOCOL.md, are what the code does."""

import json
import re

import pytest

from hand_p2p.rules.refusal import BadGame
from hand_p2p.saved import open_game
from hand_protocol.crypto.multiples import Multiples, check_multiples
from hand_protocol.crypto.shuffle import Shuffle, ShuffleProof, check_shuffle
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import unpack
from hand_protocol.log.entry import Place, Step
from tests.protocol.vectors import FOLDER, files, worked_game
from tests.simulator.curves import real_curve

ROOT = FOLDER.parents[2]
PRIMITIVES = json.loads((FOLDER / "primitives.json").read_text())
DOCUMENT = (ROOT / "PROTOCOL.md").read_text(encoding="utf-8")


def decoded(value):
    if isinstance(value, list):
        return tuple(map(decoded, value))
    return bytes.fromhex(value) if isinstance(value, str) else value


def holds(check, *arguments):
    try:
        check(*arguments)
    except Invalid:
        return False
    return True


def test_the_code_writes_the_stored_vectors():
    with real_curve():
        assert files() == {path.name: path.read_bytes() for path in FOLDER.iterdir()}


@pytest.mark.parametrize("case", PRIMITIVES["multiples"], ids=lambda case: case["about"])
def test_proof_of_multiples_gets_its_verdict(case):
    place, X, bases, proof = (decoded(case[key]) for key in ("place", "X", "bases", "proof"))
    claim = unpack(proof, Multiples)
    assert holds(check_multiples, case["purpose"], Place(*place), X, bases, claim) == case["ok"]


@pytest.mark.parametrize("case", PRIMITIVES["shuffles"], ids=lambda case: case["about"])
def test_proof_of_shuffle_gets_its_verdict(case):
    claim = Shuffle(*(decoded(case[key]) for key in ("Y", "before", "after")))
    proof = unpack(decoded(case["proof"]), ShuffleProof)
    assert holds(check_shuffle, Place(*decoded(case["place"])), claim, proof) == case["ok"]


@pytest.mark.parametrize("case", json.loads((FOLDER / "game.json").read_text())["refused"])
def test_a_wrong_log_is_refused_at_its_step_and_seat(case):
    with pytest.raises(BadGame) as refused:
        open_game(FOLDER / case["file"])
    assert (refused.value.step, refused.value.seat) == (case["step"], case["seat"])


def test_the_documents_examples_are_those_of_the_vectors():
    circle = worked_game()
    known = [circle.log().hex(), circle.chain.head.hex(), circle.table.last_deck.seed.hex()]
    known.append(PRIMITIVES["hashing"]["L"])
    examples = re.findall(r"\b[0-9a-f]{40,}\b", DOCUMENT)
    assert len(examples) >= 10
    assert [hex for hex in examples if not any(hex in text for text in known)] == []
    rows = re.findall(r"^\| (\d+) \| `(\w+)` \| ([\d, ]+) \| (\d+) \|", DOCUMENT, re.MULTILINE)
    assert len(rows) >= 15
    for number, kind, seats, size in rows:
        data = circle.steps[int(number)]
        step = unpack(data, Step)
        signers = ", ".join(str(entry.seat) for entry in step)
        assert (step[0].kind, signers, len(data)) == (kind, seats, int(size))


def test_the_document_names_every_label_that_the_code_uses():
    calls = r"(?:digest|labelled|hash_to_scalar|derive|named_point|sign)\(\s*\"([a-z-]+)\""
    sources = [*ROOT.glob("protocol/**/*.py"), *ROOT.glob("hand_p2p/[gp]*/*.py")]
    labels = {label for path in sources for label in re.findall(calls, path.read_text("utf-8"))}
    assert len(labels) > 20
    assert {label for label in labels if f'"{label}"' not in DOCUMENT} == set()
