"""Files under rules version 2. They are never made again, and must open for ever."""

import json
from pathlib import Path

import pytest

from hand_p2p.game.terms import Terms, read_terms
from hand_p2p.rules.house import make_rules
from hand_p2p.saved import open_game
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import pack, unpack_untyped

SAMPLES = Path(__file__).parent / "v2"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_sample_verifies_with_its_head_and_scores(name):
    saved = open_game(SAMPLES / name)
    assert saved.replay.record.rules.house.version == 2
    assert EXPECTED[name] == {"head": saved.head, "totals": list(saved.replay.game.sheet.totals)}


def test_rules_have_one_encoding_in_the_earliest_version_that_has_them():
    old, new = (Terms(make_rules(house={"win_points": points}), True) for points in (30, 0))
    assert [read_terms(terms.encode()) for terms in (old, new)] == [old, new]
    (_, usual, *rest), (_, short, *_) = (unpack_untyped(terms.encode()) for terms in (old, new))
    assert (len(usual[1]), len(short[1])) == (12, 19)
    for wrong in ([2, usual], [1, short], [2, old.rules], [3, short], [0, usual]):
        with pytest.raises(Invalid):
            read_terms(pack([*wrong, *rest]))
