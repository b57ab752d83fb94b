"""Each guard against a mischievous friend is taken out in turn, and the friend must find the gap.

They are told nothing of the gap.
"""

import pytest

from hand_p2p.peer.people.pins import Pin
from hand_p2p.peer.votes.people_at_table import PeopleAtTable
from hand_p2p.peer.votes.topic import Topic
from tests.simulator.promises import BrokenPromise
from tests.simulator.seeds import simulate

pytestmark = pytest.mark.slow

BUGS = {
    "any PIN will do": (Pin, "matches", lambda pin, typed: True, "without the PIN"),
    "silence is a yes": (Topic, "quorum", "everyone_here", "without the (PIN or the )?votes"),
    "nobody is asked to follow": (
        PeopleAtTable,
        "_following",
        lambda _: "by_rule",
        "without .* say",
    ),
}


@pytest.mark.parametrize(("owner", "name", "bug", "promise"), BUGS.values(), ids=BUGS)
def test_the_friend_finds_the_gap(monkeypatch, owner, name, bug, promise):
    monkeypatch.setattr(owner, name, bug)
    with pytest.raises(BrokenPromise, match=promise):
        for seed in range(60):
            simulate(seed, toy=True, friend=True)
