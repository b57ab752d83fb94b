"""The model-labelled cases in tests/cases."""

import json
from pathlib import Path

import pytest

from hand_p2p.rules.house import make_rules
from hand_p2p.rules.melds import Meld, is_meld, meld_points
from hand_p2p.rules.record_json import replay_from_json, replay_to_json, standing
from hand_p2p.rules.refusal import BadGame

CASES = Path(__file__).parents[1] / "cases"
MELDS = json.loads((CASES / "melds.json").read_text())
RECORDS = [
    json.loads(line)
    for name in ("records.jsonl", "table-rules.jsonl")
    for line in (CASES / name).read_text().splitlines()
]
CODES = {
    "took the fire without a meld": {"take_must_meld"},
    "wrong dealer": {"wrong_dealer"},
    "not a set": {"set_mixes_ranks", "set_repeats_suit"},
    "not a run": {"run_mixes_suits", "run_not_consecutive", "run_around_the_corner"},
    "set size": {"meld_too_short", "set_too_long"},
    "run length": {"meld_too_short", "run_too_long"},
    "discard not held": {"card_not_held"},
    "card not held": {"card_not_held", "card_held_once"},
    "lay-off or swap before opening": {"open_first", "below_minimum"},
    "card is not in the stock": {"not_in_stock"},
    "below the minimum": {"below_minimum"},
    "threw back the taken card": {"discard_is_taken_card"},
    "lay-off does not fit": {"lay_off_does_not_fit", "lay_off_wrong_end"},
    "lay-off needs an end": {"lay_off_needs_end"},
    "took the fire without opening": {"take_must_open"},
    "wrong card for the joker": {"swap_wrong_card"},
    "set swap needs every missing suit": {"swap_needs_every_suit"},
    "taken card not laid": {"taken_card_not_laid"},
    "first turn only discards": {"first_turn_only_discards"},
}


@pytest.mark.parametrize("case", MELDS)
def test_meld_gets_its_verdict_and_value(case):
    kind = "run" if "run" in case else "set"
    meld, house = Meld(kind, tuple(case[kind])), make_rules(house=case["house"]).house
    assert is_meld(meld, house) == case["valid"]
    if case["valid"]:
        assert meld_points(meld, house) == case["points"]


@pytest.mark.parametrize("case", [case for case in RECORDS if case["expect"]["ok"]])
def test_legal_record_gets_its_scores_and_survives_a_round_trip(case):
    replay = replay_from_json(case["record"])
    assert {"ok": True, **standing(replay.game.sheet)} == case["expect"]
    assert replay_from_json(replay_to_json(replay)).record == replay.record


@pytest.mark.parametrize("case", [case for case in RECORDS if not case["expect"]["ok"]])
def test_illegal_record_is_refused_at_its_turn_for_its_reason(case):
    with pytest.raises(BadGame) as refused:
        replay_from_json(case["record"])
    expect = case["expect"]
    assert (refused.value.round, refused.value.turn) == (expect["round"], expect["turn"])
    assert refused.value.code in CODES[expect["why"]]


def test_only_hareega_may_have_no_round_limit():
    record = next(case["record"] for case in RECORDS if case["record"]["variant"] == "classic")
    with pytest.raises(BadGame, match="rounds_out_of_range"):
        replay_from_json(record | {"rounds_to_play": None})
