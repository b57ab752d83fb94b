import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from hand_p2p.game.fold import start_chain
from hand_p2p.game.terms import Continued, GroupName, Terms, read_terms
from hand_p2p.rules.house import PRESETS, make_rules
from hand_p2p.rules.sheet import Row
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import pack, unpack, unpack_untyped
from hand_protocol.log.entry import Step
from hand_protocol.log.roster import Holder
from tests.game.circle import Circle
from tests.mutations import mutated
from tests.simulator.curves import toy_curve

EVERYTHING = Terms(
    make_rules("hareega", PRESETS["gulf"]),
    hints=False,
    carried=(Row(0, False, (-30, 5), (-30, 5), (1, 0), 0),),
    arrange=True,
    turn_seconds=30,
    began=1_800_000_000,
    group=GroupName(bytes(16), "الخميس"),
    continues=Continued(bytes(32), bytes(32)),
)


def test_terms_name_only_what_differs_from_the_defaults():
    terms = Terms(make_rules("saudi"), turn_seconds=30)
    named = [["house", [["rising_minimum", True]]], ["turn_seconds", 30], ["variant", "saudi"]]
    assert (unpack_untyped(terms.encode()), Terms().encode()) == (named, pack([]))
    assert read_terms(EVERYTHING.encode()) == EVERYTHING


@pytest.mark.parametrize(
    ("named", "why"),
    [
        ([["stakes", 5]], "unknown_term.*stakes"),
        ([["house", [["minimum", 500]]]], "house_value_out_of_range"),
        ([["turn_seconds", 1]], "turn_seconds_out_of_range"),
        ([["rounds", 5]], "malformed"),
        ([["house", [["minimum", "61"]]]], "malformed"),
        ([["variant", "saudi"], ["rounds", 3]], "malformed"),
        ([["rounds", 3], ["rounds", 3]], "malformed"),
    ],
)
def test_terms_have_one_encoding_and_an_unknown_one_is_named(named, why):
    with pytest.raises(Invalid) as refused:
        read_terms(pack(named))
    assert re.search(why, f"{refused.value.code} {refused.value.facts}")


@given(st.data())
def test_terms_of_any_shape_are_read_exactly_or_refused(data):
    packed = pack(data.draw(mutated(unpack_untyped(EVERYTHING.encode()))))
    try:
        assert read_terms(packed).encode() == packed
    except Invalid as invalid:
        assert invalid.code


def test_each_computer_shuffles_once_in_a_deal_and_shuffles_and_blinds_once_in_a_rebuild():
    def signers(kind, since=0):
        steps = (unpack(data, Step) for data in circle.steps[since:])
        return [entry.seat for step in steps for entry in step if entry.kind == kind]

    with toy_curve():
        circle = Circle(seats=4)
        charter = circle.chain.charter
        phone = Holder.run_by(circle.secrets[2], "Omar", "phone", b"p")
        circle.chain = start_chain(replace(charter, roster=(*charter.roster[:3], phone)))
        dealt = len(circle.until("draw").steps)
        assert signers("shuffle") == signers("prove") == [0, 1, 2]
        circle.reseat(bots=[1]).until("tags").until("draw")
        assert signers("shuffle", dealt) == signers("blind", dealt) == [0, 2]
        assert circle.until().table.game.sheet.over
