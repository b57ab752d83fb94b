"""Whole games, members and ratings, counted by hand."""

from datetime import UTC, date, datetime, timedelta, timezone
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from hand_p2p.league.leagues import FRIENDS, SOLO, played_in
from hand_p2p.league.ledger import Joined, Ledger, Season
from hand_p2p.league.members import Members
from hand_p2p.league.names import name_key
from hand_p2p.league.part import Part
from hand_p2p.league.players import Player
from hand_p2p.league.ratings import ratings_after
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.sheet import Sheet
from tests.league.scores import after, leagues_of, pad

GULF = timezone(timedelta(hours=3))


def table(*games, records=(), scope=FRIENDS):
    """Each row's games, wins and rounds."""
    ranked = leagues_of(*games, records=records).standings(scope).ranked().values()
    return {row.name: (row.games, row.wins, row.rounds) for row in ranked}


def dealt(number, names, *penalties, variant="classic", **facts):
    players = tuple(
        Player(name, "bot", "easy", 0) if "Bot" in name else Player(name, "person", "", 0)
        for name in names.split(",")
    )
    sheet = Sheet(make_rules(variant, rounds=1), len(players)).add(0, False, penalties)
    return Part(players, sheet, id=f"{number:064x}", head=f"{number:064x}", **facts)


def ratings(*games):
    return {r.name: r.rating for r in leagues_of(*games).standings(FRIENDS).ranked().values()}


def test_a_game_that_went_on_elsewhere_is_one_and_a_newcomer_takes_no_earlier_rounds():
    first = pad(1, (1,))
    later = after(first, pad(8, (2,), ("Ali", "Mona", "Huda")))
    rows = {"Mona": (1, 1, 2), "Ali": (1, 0, 2), "Huda": (1, 0, 1), "Omar": (1, 0, 1)}
    assert table(first, later) == rows


def test_three_parts_are_one_game_whatever_their_hosts_clocks_say():
    first = pad(1, (0,))
    false_start = after(first, pad(8, ()))
    last = after(false_start, replace(pad(9, (0,)), date=false_start.date - timedelta(days=30)))
    for parts in permutations((first, false_start, last)):
        [held] = leagues_of(*parts).games
        assert held.game.score.sheet.over and not held.game.others


def test_the_rows_that_a_part_carried_win_over_a_later_correction():
    first = pad(1, (0,))
    assert table(pad(1, (1,)), after(first, pad(8, (0,))))["Ali"] == (1, 1, 2)


def test_parts_that_go_on_from_each_other_in_a_ring_are_one_game():
    one, other = pad(1, ()), pad(2, ())
    [held] = leagues_of(after(other, one), after(one, other)).games
    assert not held.game.score.sheet.over


def test_solo_games_stand_apart_and_there_a_bot_has_a_row():
    games = [dealt(1, "Ali,Mona,Bot 1", -30, 20, 40), dealt(2, "Mona,Bot 1", -30, 20)]
    assert sorted(table(*games)) == ["Ali", "Mona"]
    assert table(*games, scope=SOLO) == {"Mona": (1, 1, 1), "Bot 1": (1, 0, 1)}


def test_a_bot_gets_no_row_by_going_on_at_a_pad():
    first = dealt(1, "Ali,Mona,Bot 1", -30, 20, 40)
    first = replace(first, sheet=replace(first.sheet, rules=pad(1).rules))
    end = pad(2, (0,), ("Ali", "Mona", "Bot 1"))
    end = replace(end, carried=first.sheet.rows, continues=first.id)
    assert table(first, end) == {"Ali": (1, 1, 2), "Mona": (1, 0, 2)}


@pytest.mark.parametrize(
    "names",
    [
        "عبد الله/عبدالله",
        "علي/علی",
        "رؤى/روى",
        "أَحمد/احمد",
        "هانئ/هاني",
        "مالك/مالک",
        "Basma/basma",
    ],
)
def test_spellings_are_one_player_and_the_first_stays(names):
    first, second = names.split("/")
    games = [pad(1, (0, 0), (first, "X")), pad(2, (0, 0), (second, "X"))]
    assert table(*games) == {first: (2, 2, 4), "X": (2, 0, 4)}


def test_beating_four_counts_for_more_than_beating_one():
    rated = ratings(pad(1, (0, 0), "ABCDE"), pad(2, (0, 0), "FG"))
    assert rated["A"] > rated["F"] > 1000


@given(st.lists(st.integers(0, 3), min_size=2, max_size=5))
def test_from_equal_ratings_whoever_ends_ahead_is_rated_higher(costs):
    rated = ratings_after([[(cost, [seat]) for seat, cost in enumerate(costs)]])
    for one, other in permutations(range(len(costs)), 2):
        assert (rated[one] > rated[other]) == (costs[one] < costs[other])


def test_for_a_bots_partner_a_win_and_a_loss_are_of_one_size():
    won, lost = (
        ratings(dealt(1, "Ali,Mona,Bot 1,Omar", *costs, variant="partners"))
        for costs in ((-30, 20, 0, 20), (20, -30, 20, 0))
    )
    assert won["Ali"] - 1000 == 1000 - lost["Ali"] == lost["Mona"] - 1000 > 0


def joins(*pairs):
    return [Joined(*pair.split("="), at=at) for at, pair in enumerate(pairs)]


@pytest.mark.parametrize(
    "pairs", [["A=B", "B=A"], ["B=A", "A=B"], ["A=B", "A=B"], ["C=A", "A=B"], ["A=B", "B=C", "C=A"]]
)
def test_one_press_parts_a_name_and_leaves_the_others_joined(pairs):
    records = joins(*pairs)
    before = Members(Ledger(records))
    for name, under in before.joined:
        written = [replace(record, at=99) for record in before.parting(name)]
        members = Members(Ledger([*records, *written]))
        assert members.member(name) == name
        assert members.joined == [pair for pair in before.joined if pair != (name, under)]


def test_two_names_that_sat_at_one_table_cannot_be_joined():
    games = [pad(1), pad(2, names=("Abu Ali", "Mona"))]
    leagues = leagues_of(*games, records=joins("Abu Ali=Ali"))
    for name, code in (("Omar", "league_sat_together"), ("ALI", "league_same_name")):
        with pytest.raises(Refusal, match=code):
            leagues.members(FRIENDS).joining(name, "Abu Ali", leagues.counted_in(FRIENDS))
    assert name_key(leagues.members(FRIENDS).member("abu ali")) == "ali"


def test_a_night_runs_until_six_by_the_clock_of_whoever_made_the_season():
    late = replace(pad(1), date=datetime(2026, 3, 2, 4, 0, tzinfo=UTC))  # 07:00 in the Gulf.
    games = leagues_of(late).counted_in(FRIENDS)
    first_of_march = Season("S", date(2026, 3, 1), date(2026, 3, 1))
    for now in (datetime(2026, 6, 1, tzinfo=zone) for zone in (UTC, GULF)):
        assert played_in(games, first_of_march, now) == games
        assert played_in(games, replace(first_of_march, offset_minutes=180), now) == []
    assert played_in(games, "tonight", datetime(2026, 3, 3, 2, tzinfo=GULF)) == games
    assert played_in(games, "tonight", datetime(2026, 3, 3, 6, tzinfo=GULF)) == []
    assert played_in(games, "month", datetime(2026, 4, 1, 2, tzinfo=GULF)) == games
