from random import Random

import pytest

from hand_p2p.bots import normal
from hand_p2p.bots.arena import Pairing, estimate, standings
from hand_p2p.rules.house import make_rules
from tests.conftest import LONG


def results(lineup, rounds, variant="classic"):
    match = Pairing(make_rules(variant), tuple(lineup.split()), seed=99)
    return standings([match.play(block) for block in range(match.blocks_for(rounds))])


@pytest.mark.parametrize(
    ("variant", "lineup"), [("classic", "a b b"), ("partners", "a b a b"), ("hareega", "a b")]
)
def test_luck_cancels_exactly_between_equal_bots(variant, lineup):
    match = Pairing(make_rules(variant), tuple(lineup.split()), seed=1)
    block = match.play(0, {"a": normal.choose, "b": normal.choose})
    assert block["a"]["gain"] == pytest.approx(0)
    assert block["a"]["win_rate"] == pytest.approx(block["b"]["win_rate"])
    assert block["a"]["win_rate"] > 0


def test_block_depends_on_its_seed_and_number_alone():
    first, second = (Pairing(make_rules(), ("normal", "easy"), seed) for seed in (1, 2))
    assert first.play(3) == first.play(3)
    assert first.play(4) != first.play(3) != second.play(3)


@pytest.mark.parametrize("size", [2, 6, 7, 40])
def test_interval_covers_the_true_mean_19_times_in_20(size):
    random = Random(size)
    found = [estimate([random.gauss(3, 2) for _ in range(size)]) for _ in range(1500)]
    assert 0.935 < sum(each.low < 3 < each.high for each in found) / len(found) < 0.965


def test_normal_beats_easy():
    assert results("normal easy", 200)["normal"]["gain"].low > 0


@pytest.mark.slow
def test_hard_beats_normal():
    assert results("hard normal", 2000 if LONG else 150)["hard"]["gain"].low > (10 if LONG else 0)
