"""The hand as a player holds it, which the three human tables share."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from hand_cli.present.seat.bunches import bunches_in
from hand_cli.present.seat.draft import Draft
from hand_p2p.rules.house import House
from hand_p2p.rules.options import lay_offs, swaps
from hand_p2p.rules.refusal import Refusal
from tests.ui import fake_peer
from tests.ui.fake_peer import hand, position, run, same, scene_of


def draft_at(game):
    draft = Draft()
    draft.follow(scene_of(game))
    return draft


def test_cards_in_a_row_are_one_run_and_leave_a_discard_when_one_is_owed():
    cards = hand("2H 3H 4H 5H 6H 7H")
    assert [bunch.meld.cards for bunch in bunches_in(cards, House(), keep_one=False)] == [cards]
    assert [bunch.meld.cards for bunch in bunches_in(cards, House(), keep_one=True)] == [cards[1:]]


def test_the_players_own_order_survives_a_draw_and_the_chosen_twin_is_discarded():
    game = position("2S 9H 9H KC")
    draft = draft_at(game)
    draft.arrange(hand("9H KC 9H 2S"))
    game = game.draw(0, "AS")
    draft.follow(scene_of(game, 2))
    assert draft.hand == hand("9H KC 9H 2S AS")
    draft.follow(scene_of(game.play(0, draft.play("9H", place=2)), 3))
    assert draft.hand == hand("9H KC 2S AS")


def test_a_lay_down_that_strands_two_cards_is_warned_of_unless_they_fit_somewhere():
    meld, cards = run("5S 6S 7S"), "5S 6S 7S 9H 2C KD"
    assert draft_at(position(cards, opened=True, phase="play")).action_warning(meld).facts == {
        "count": 2
    }
    melds = "9S 9D 9C, 10D JD QD"
    assert (
        draft_at(position(cards, opened=True, table=melds, phase="play")).action_warning(meld)
        is None
    )


@given(
    st.permutations(hand("5S 6S 7S 8S JK 6D QC QC 9H")), st.lists(st.integers(0, 20), max_size=8)
)
def test_undoing_everything_restores_the_hand_in_its_order(order, picks):
    table = "4D 5D JK, QS QH QD"
    draft = draft_at(position(" ".join(order), table, opened=True))
    draft.arrange(order)
    draft.take()
    for pick in picks:
        actions = [*lay_offs(draft.turn), *swaps(draft.turn), run("5S 6S 7S"), same("QC QC JK")]
        before = draft.hand
        try:
            draft.act(actions[pick % len(actions)])
        except Refusal:
            assert draft.hand == before
        assert Counter(draft.hand) == Counter(draft.turn.cards)
    while draft.turn.before:
        draft.undo()
    assert (draft.hand, draft.melds) == (tuple(order), fake_peer.melds(table))
