"""A group's league, counted by hand."""

from datetime import date, datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from hand_cli.present.league import league
from hand_cli.present.listing import Listed, Summary, is_found_by
from hand_cli.present.sharing import result_of
from hand_cli.present.words import Words
from hand_cli.saved.shelf import read_collection
from hand_cli.saved.tidying import Tidying
from hand_p2p.game.players import Player, ReseatNote, SeatChange
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.sheet import Sheet
from tests.group.scores import THURSDAY, keep, league_in, pad


def tidying(home):
    return Tidying(home, read_collection(home), "Ali")


def wins(page):
    return {row.name: row.figures[:2] for row in page.table.rows}


def test_a_game_that_went_on_elsewhere_is_one_and_a_newcomer_takes_no_earlier_rounds(tmp_path):
    first = pad(1, (1,))
    later = pad(8, (2,), ("Ali", "Mona", "Huda"))
    keep(tmp_path, first, replace(later, carried=first.sheet.rows, continues=first.id))
    assert len(read_collection(tmp_path).games) == 1
    rows = {row.name: (*row.figures[:2], row.figures[3]) for row in league_in(tmp_path).table.rows}
    assert rows == {"Mona": (1, 1, 2), "Ali": (1, 0, 2), "Huda": (1, 0, 1), "Omar": (1, 0, 1)}


def test_whoever_leaves_loses_and_their_bot_has_no_row():
    ali, mona, omar = (Player(name, "person", "", 0) for name in ("Ali", "Mona", "Omar"))
    bot = Player("Omar", "bot", "normal", 0, in_charter=False)
    sheet = Sheet(make_rules(rounds=2), 3).add(2, False, (5, 9, -30)).add(2, False, (5, 9, -30))
    left = ReseatNote(9, 1, (SeatChange(2, omar, bot),), (0, 1), False)
    game = Listed(Path("x"), "", datetime(2026, 1, 1), Summary((ali, mona, bot), sheet, (left,), 0))
    table = league([game], {}, "usual", Words(), "friends")
    rows = {row.name: row for row in table.rows}
    assert sorted(rows) == ["Ali", "Mona", "Omar"] and rows["Omar"].figures[:2] == (1, 0)
    assert {*rows["Omar"].duels} == {None, (0, 1)} and rows["Omar"].figures[2] < 1000
    assert any("a bot played" in note for note in table.notes)


def test_beating_four_counts_for_more_than_beating_one_and_every_pair_has_its_duel(tmp_path):
    keep(tmp_path, pad(1, (0, 0), "ABCDE"), pad(2, (0, 0), "FG"))
    table = league_in(tmp_path).table
    ratings = {row.name: row.figures[2] for row in table.rows}
    assert ratings["A"] > ratings["F"] > 1000 and {len(row.duels) for row in table.rows} == {7}


def test_strikes_joins_seasons_and_deletions_can_each_be_undone(tmp_path):
    keep(tmp_path, pad(1, (0, 0)), pad(40, (1, 1)), pad(41, (1, 1), ("Abu Ali", "Mona")))
    before, oldest = (
        wins(league_in(tmp_path)),
        min(read_collection(tmp_path).games, key=lambda g: g.date),
    )
    tidying(tmp_path).strike(oldest, is_struck=True)
    tidying(tmp_path).join(THURSDAY.id, "Abu Ali", "Ali")
    assert wins(league_in(tmp_path)) == {"Mona": (2, 2), "Ali": (2, 0), "Omar": (1, 0)}
    with pytest.raises(Refusal, match="league_sat_together"):
        tidying(tmp_path).join(THURSDAY.id, "Omar", "Abu Ali")
    tidying(tmp_path).strike(oldest, is_struck=False)
    tidying(tmp_path).join(THURSDAY.id, "Abu Ali", "")
    tidying(tmp_path).bring_back(tidying(tmp_path).delete(oldest))
    assert wins(league_in(tmp_path)) == before
    tidying(tmp_path).set_season(THURSDAY.id, "Ramadan", (date(2026, 2, 1), date(2026, 3, 1)))
    assert league_in(tmp_path, period="season Ramadan").champion == "Champion of Ramadan: Mona"
    assert league_in(tmp_path, with_real_cards=False).table.rows == []


def test_a_persons_page_and_the_search(tmp_path):
    keep(tmp_path, pad(1, (0, 0)), pad(40, (1, 1)), pad(41, (1, 1), ("Ali", "منى")))
    page = league_in(tmp_path, person="Ali", rival="Omar").person
    assert [result for result, _ in page.form] == ["won", "lost", "lost"] and len(page.games) == 2
    assert dict(page.facts)["Best round"] == "-30 (2026-01-02)" and ("Omar", 2, 0) in page.rivals
    games = read_collection(tmp_path).games
    asked = ("omar", "مني", "feb classic", "٢٠٢٦-٠١", "saudi")
    assert [sum(is_found_by(text, g, Words()) for g in games) for text in asked] == [2, 1, 2, 1, 0]


def test_a_shared_result_has_teams_closed_seats_and_its_direction():
    players = [Player(name, "person", "", 0) for name in ("علي", "Mona", "عمر", "Huda")]
    sheet = Sheet(make_rules("partners", rounds=1), 4).add(0, False, (-30, 20, 0, 5))
    shared = result_of(sheet, players, "usual", Words())
    assert [(each.score, each.is_winner) for each in shared.placings] == [(-30, True), (25, False)]
    assert shared.lines[2] == "\u200e\u2068علي\u2069 + \u2068عمر\u2069: -30"
    assert "lowest" in shared.lines[-1].lower()
    closed = replace(sheet, rules=make_rules(rounds=1), left=frozenset({1}))
    assert "Mona" in result_of(closed, players, "usual", Words()).placings[-1].name
