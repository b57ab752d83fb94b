"""Copies of one pad that were changed apart."""

import json
from functools import reduce
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from hand_cli.present.pad.draft import RoundDraft
from hand_cli.present.pad.model import PadModel, Scorer
from hand_cli.present.pictures.pad import pad_picture
from hand_cli.present.words import Words
from hand_p2p.league.pad import Change, PadRound, RoundValue
from hand_p2p.league.pad_merging import changed, merged, uncounted
from hand_p2p.saved import open_game
from tests.league.scores import as_file, pad

SAMPLES = Path(__file__).parents[1] / "formats" / "library-1"


def won(winner, held):
    return PadRound(winner, tuple(None if seat == winner else held for seat in range(3)))


def enter(game, round):
    return changed(game, Change("A", "entered", len(game.rounds)), rounds=(*game.rounds, round))


def correct(game, at, round):
    rounds = (*game.rounds[:at], round, *game.rounds[at + 1 :])
    return changed(game, Change("A", "corrected", at), rounds=rounds)


def remove(game, at):
    return changed(
        game, Change("A", "removed", at), rounds=game.rounds[:at] + game.rounds[at + 1 :]
    )


def test_corrections_on_one_laptop_do_not_erase_a_round_entered_on_another():
    start = pad(1, (0,))
    here, there = enter(start, won(0, 20)), correct(correct(start, 0, won(0, 25)), 0, won(0, 35))
    assert merged(here, there).rounds == (won(0, 35), won(0, 20))


def test_a_correction_follows_its_round_when_an_earlier_one_is_removed():
    start = pad(1, (0, 0, 1), rounds=5)
    both = merged(remove(start, 0), correct(start, 1, won(2, 7)))
    assert both.rounds == (won(2, 7), start.rounds[2])


def test_names_that_were_put_right_on_two_laptops_both_hold():
    start = pad(1, names=("Aly", "Mna", "Omar"))
    here, there = (
        changed(start, players=names) for names in (("Ali", "Mna", "Omar"), ("Aly", "Mona", "Omar"))
    )
    assert merged(here, there).players == ("Ali", "Mona", "Omar")


def test_a_round_that_lost_and_one_past_the_end_are_listed_and_not_counted():
    start = pad(1, (0,))
    both = merged(enter(start, won(1, 5)), enter(start, won(2, 6)))
    shown = pad_picture(PadModel(both, RoundDraft()), Scorer("Ali"), (), "usual", Words())
    assert shown.uncounted == ["Entered as round 2: Ali: 5, Mona went out, Omar: 5"]
    longer = enter(remove(enter(start, won(1, 5)), 0), won(2, 6))
    both = merged(longer, reduce(lambda game, n: correct(game, 0, won(0, n)), range(9), start))
    assert both.rounds == (won(0, 8), won(1, 5)) and won(2, 6) in [v.round for v in uncounted(both)]


def test_two_pads_from_before_histories_merge_by_their_changes():
    before = open_game(SAMPLES / "pad-before.json").pad
    [file] = (SAMPLES / "home" / "games").glob(f"*{before.id[:8]}.json")
    later = open_game(file).pad
    assert json.loads(as_file(later))["rounds"] == json.loads(file.read_bytes())["rounds"]
    assert later.revision == json.loads(file.read_bytes())["revision"]
    both = merged(before, later)
    assert (both.rounds, both.players) == (later.rounds, later.players)


STEPS = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 5), st.integers(0, 9)), max_size=25)


@given(STEPS, st.permutations(range(3)))
def test_the_order_of_merging_does_not_matter_and_no_round_is_lost(steps, order):
    copies, entered = [pad(1, (0,), rounds=4)] * 3, set()
    for number, (laptop, kind, pick) in enumerate(steps):
        game, round = copies[laptop], won(pick % 3, number)
        if kind < 2 and not game.sheet.over:
            game, _ = enter(game, round), entered.add(round)
        elif kind == 2 and game.rounds:
            game, _ = correct(game, pick % len(game.rounds), round), entered.add(round)
        elif kind == 3 and game.rounds:
            game = remove(game, pick % len(game.rounds))
        elif kind == 4:
            game = changed(game, players=(f"N{number}", *game.players[1:]))
        else:
            game = merged(game, copies[pick % 3])
        copies[laptop] = open_game(as_file(game)).pad
        assert as_file(copies[laptop]) == as_file(game) and not copies[laptop].is_edited
    all_three = reduce(merged, copies)
    assert as_file(all_three) == as_file(reduce(merged, [copies[at] for at in order * 2]))
    assert entered <= {*all_three.rounds, *(value.round for value in uncounted(all_three))}
    assert len({v.number for v in all_three.history if isinstance(v, RoundValue)}) >= len(
        all_three.rounds
    )
