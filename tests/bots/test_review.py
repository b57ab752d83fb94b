from random import Random

import pytest
from msgspec.structs import replace

from hand_p2p.bots import easy
from hand_p2p.bots.dealer import play_round
from hand_p2p.bots.review import closeness, review_round
from hand_p2p.rules.cards import DECK
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import LayOff, Play, Swap
from hand_p2p.rules.record import Record, RecordedTurn
from hand_p2p.rules.replay import Position, Replay
from tests.bots.positions import game_at

TABLE = ["5H 6H 7H", "9C 10C JC", "2H 2D 2C", "8S 9S 10S JS"]
COULD_OPEN = "KS KH KD QS QH QD 4C 5C 6C 7D 9H 3S AS 10D"


def played(*hands, turns, **position):
    """Each turn is the card drawn (None for a take), then its actions, then its discard."""
    game = game_at(*hands, drawn=False, **{"fire": "AC"} | position)
    positions = [Position(game)]
    for card, *actions, discard in turns:
        before, seat = game, game.round.turn
        play = Play(card is None, tuple(actions), discard)
        game = (game.draw(seat, card) if card else game).play(seat, play)
        positions.append(Position(game, RecordedTurn(seat, bool(card), card, play), before))
    return positions


def only_mark(positions):
    (mark,) = review_round(positions)
    return mark


def test_missed_finish_costs_the_win_and_the_cards_left():
    turns = [("8H", "8H"), (None, LayOff("8H", 0), "KD")]
    positions = played("QD", "KD", table=TABLE, opened=(0, 1), turns=turns)
    mine = only_mark(positions)
    assert (mine.turn, mine.kind, mine.hindsight, mine.cost) == (0, "missed_finish", False, 40)
    assert (mine.better.actions, mine.better.discard) == ((LayOff("8H", 0, "high"),), "QD")


def test_finish_left_on_the_fire_is_marked():
    positions = played("QD", "KD", table=TABLE, fire="8H", opened=(0, 1), turns=[("3S", "3S")])
    mark = only_mark(positions)
    assert (mark.kind, mark.better.take) == ("missed_finish", True)


def test_staying_closed_against_a_last_card_is_a_missed_opening():
    turns = [("2S", "3S"), ("4H", LayOff("4H", 0), "KC")]
    mark = only_mark(played(COULD_OPEN, "KC", table=TABLE, opened=(1,), turns=turns))
    assert (mark.kind, mark.hindsight) == ("missed_opening", False)
    assert mark.cost >= 51 and mark.better.actions


def test_sound_wait_for_a_hand_is_marked_only_in_hindsight():
    mine = "KS KH KD QS QH QD 4C 5C 6C 7D 8D 9D 3S 4S"
    melds = ["AS AH AD AC", "JS JH JD JC", "8S 8H 8C", "2H 2D 2C"]
    theirs = " ".join(melds)
    out = ("6D", *(Meld("set", tuple(meld.split())) for meld in melds), "6D")
    ended = played(mine, theirs, fire="10C", turns=[("10H", "10H"), out])
    mark = only_mark(ended)
    assert (mark.kind, mark.hindsight) == ("missed_opening", True)
    assert review_round(ended[:2]) == []


def test_joker_left_on_the_table_is_marked_once():
    turns = [("KD", "KD"), ("QC", "QC"), ("JD", "JD")]
    hands = "6H 2S 9C 4D 7C", "AS 3D 8C KS 10D"
    mark = only_mark(played(*hands, table=["5H JK 7H"], opened=(0, 1), turns=turns))
    assert (mark.turn, mark.kind) == (0, "missed_joker")
    assert Swap(("6H",), 0) in mark.better.actions


def test_discard_that_plainly_fits_the_table_fed_the_winner():
    turns = [("3D", "8H"), (None, LayOff("8H", 0), "KC")]
    hand = "8H AS 4D 7C KD"
    mark = only_mark(played(hand, "KC", table=TABLE[:1], opened=(1,), turns=turns))
    assert (mark.kind, mark.hindsight) == ("fed_winner", False)
    assert mark.better.discard != "8H"


def test_discard_that_fed_a_hidden_pair_is_hindsight_unless_the_pair_was_seen():
    turns = [("3D", "KD"), (None, Meld("set", ("KS", "KH", "KD")), "2C")]
    positions = played("AS 4D 7C KD", "KS KH 2C", table=TABLE[:1], opened=(1,), turns=turns)
    mark = only_mark(positions)
    assert (mark.kind, mark.hindsight) == ("fed_winner", True)

    game = positions[1].game
    seen = replace(game, round=replace(game.round, known=((), ("KS", "KH"))))
    positions[1] = replace(positions[1], game=seen)
    assert not only_mark(positions).hindsight


def test_chart_counts_the_cards_in_no_meld_and_leaves_hidden_hands_out():
    positions = played("8H 2S 3S KD", 5, table=TABLE[:1], turns=[("4S", "KD")])
    assert closeness(positions) == [(3, None), (0, None)]


@pytest.mark.parametrize("seed", range(40))
def test_cards_that_a_player_never_saw_do_not_change_their_advice(seed):
    random, game = Random(seed), Game.new(make_rules(), 3)
    _, round = play_round(game, [easy.choose] * 3, f"unseen {seed}")
    positions = Replay(Record(game.rules, ("A", "B", "C"), (round,))).positions(0)
    seat = positions[-2].turn.seat  # Whose discard the winner may have taken.

    def disguised(game, drawn):
        """The others' hands, but for what they were seen to take, are dealt anew."""
        cards = game.round
        unseen = [card for card in DECK if card != drawn]
        hands = [
            hand if at == seat else (*seen, *random.sample(unseen, len(hand) - len(seen)))
            for at, (hand, seen) in enumerate(zip(cards.hands, cards.known, strict=True))
        ]
        return replace(game, round=replace(cards, hands=tuple(hands)))

    def advice(positions):
        marks = review_round(positions)
        return [(m.turn, m.kind, m.better) for m in marks if m.seat == seat and not m.hindsight]

    def in_other_hands(position):
        if not position.turn or position.turn.seat != seat:
            return position
        return replace(position, before=disguised(position.before, position.turn.card))

    assert advice(list(map(in_other_hands, positions))) == advice(positions)
