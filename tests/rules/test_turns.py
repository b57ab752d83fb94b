"""Short positions for what a table builds on: a turn step by step, and cards as typed."""

import pytest
from msgspec.structs import replace

from hand_p2p.rules import options
from hand_p2p.rules.house import House
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import LayOff, Swap
from hand_p2p.rules.refusal import Ambiguous, Illegal, Unreadable
from hand_p2p.rules.round import Round
from hand_p2p.rules.typed import parse_cards as hand
from hand_p2p.rules.typed import parse_code


def run(text):
    return Meld("run", hand(text))


def turn(holding, *melds, opened=True, fire="2C", phase="play"):
    round = Round.deal(House(), 1, [hand(holding), (None,) * 14])
    changes = {"melds": melds, "fire": hand(fire), "opened": (opened, True), "phase": phase}
    return replace(round, **changes).begin_turn(0)


def test_a_short_opening_is_refused_with_its_total():
    laid = turn("7S 8S 9S 7H 8H 9H 2D", opened=False).act(run("7S 8S 9S")).act(run("7H 8H 9H"))
    with pytest.raises(Illegal) as refused:
        laid.discard("2D")
    assert (refused.value.code, refused.value.facts["points"]) == ("below_minimum", 48)


def test_undo_goes_back_through_the_actions_and_the_take():
    start = turn("5S 6S 9D 9C", fire="7S", phase="draw")
    assert start.take().act(run("5S 6S 7S")).undo().undo() == start
    with pytest.raises(Illegal, match="nothing_to_undo"):
        start.undo()


def test_a_joker_that_fits_both_ends_needs_an_end():
    start = turn("JK 2D 3D", run("5S 6S 7S"))
    assert options.lay_offs(start) == [LayOff("JK", 0, "high"), LayOff("JK", 0, "low")]
    with pytest.raises(Ambiguous):
        start.act(LayOff("JK", 0))


def test_a_swap_may_use_the_last_cards_since_the_joker_is_left_to_discard():
    start = turn("KD KC", Meld("set", hand("KS KH JK")))
    assert options.swaps(start) == [Swap(("KD", "KC"), 0)]
    assert options.discards(start.act(*options.swaps(start))) == ["JK"]


def test_cards_in_any_order_give_every_place_that_a_joker_could_sit():
    assert options.readings(hand("6S JK 5S"), House()) == [run("JK 5S 6S"), run("5S 6S JK")]
    assert options.readings(hand("AS KS QS"), House()) == [run("QS KS AS")]


def test_cards_are_read_as_people_type_them():
    typed = "as, t♥️ 1d  ♣7،١٠S جوكر * Joker h10"
    assert hand(typed) == ("AS", "10H", "AD", "7C", "10S", "JK", "JK", "JK", "10H")
    with pytest.raises(Unreadable, match="11H"):
        hand("AS 11H")


def test_codes_are_read_as_people_type_them():
    assert parse_code(" ٤٨٢-۱۹ 3") == "482193"
    with pytest.raises(Unreadable):
        parse_code("48219")
