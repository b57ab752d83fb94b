"""`hard` prices the penalty for feeding, and a last discard that counts."""

from hand_p2p.bots import hard
from hand_p2p.bots.weights import WEIGHTS
from tests.bots.positions import view_at


def test_the_penalty_for_feeding_is_in_the_price_of_a_discard_that_lets_the_next_player_out():
    def value(penalty):
        position = {"table": ["10H JH QH", "5S 6S 7S"], "opened": (1,), "feeder_penalty": penalty}
        view = view_at("KH 9H 8S 4S", 1, **position)
        return hard.decide(view, WEIGHTS, None)[1].value

    assert value(0) - value(100) > 50


def test_it_risks_more_for_a_joker_where_its_spare_card_would_spoil_the_bonus():
    hand = "2H 3H 4H 5H 6H 7H 8H 9D 10D JD QD KD AD JK 2S"
    house = {
        "one_colour_factor": 8,
        "joker_finish_factor": 2,
        "opened": (1,),
        "table": ["5C 6C 7C"],
    }

    def waits(counts):
        views = (view_at(hand, left, bonus_counts_discard=counts, **house) for left in range(1, 9))
        return sum(not hard.choose(view).actions for view in views)

    assert waits(True) > waits(False)
