"""The league, the dates that choose its games, and the spreadsheet."""

import csv
import json
import shutil
from datetime import date, datetime
from pathlib import Path

import pytest

from hand_cli.present.dates import read_date
from hand_cli.present.league import league, start_of
from hand_cli.present.listing import Listed, Summary, game_row
from hand_cli.present.spreadsheet import games_csv
from hand_cli.present.words import Words
from hand_cli.saved.joined_names import join_names
from hand_cli.saved.shelf import Shelf
from hand_p2p import saved
from hand_p2p.game.players import Player
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.sheet import Sheet
from tests.commands.programs import finished

ROOT, WORDS = Path(__file__).parents[2], Words()


def won_by_first(day, *names, hand=False):
    players = tuple(
        Player(name, "bot", "easy", 0) if "Bot" in name else Player(name, "person", "", 0)
        for name in names
    )
    sheet = Sheet(make_rules(rounds=1), len(names)).add(0, hand, (-30, 20, 40)[: len(names)])
    summary = Summary(players, sheet, (), 0, table=str(day))
    return Listed(Path("x"), str(day), datetime(2020, 1, day), summary, is_checked=True)


def test_spellings_are_one_player_and_solo_games_stand_apart(tmp_path):
    games = [
        won_by_first(1, "أحمد", "mona", hand=True),
        won_by_first(2, "MONA", "احمد", "Abu Ali"),
        won_by_first(3, "أَحمد", "Mona", "Ali"),
        won_by_first(4, "Mona", "Bot 1"),
    ]
    table = league(games, {}, "usual", WORDS, "friends")
    assert [(row.name, *row.figures[:2], *row.figures[3:]) for row in table.rows[:2]] == [
        ("أَحمد", 3, 2, 3, 1, 13.3),
        ("Mona", 3, 1, 3, 0, -3.3),
    ]
    assert table.rows[0].duels == [None, (2, 1), (1, 0), (1, 0)]
    assert [wins[:2] for wins in table.wins] == [(0, 0), (1, 0), (1, 1), (2, 1)]
    assert league(games, {}, "lowest_wins", WORDS, "friends").rows[0].figures[-1] == -13.3
    assert [row.figures[:2] for row in league(games, {}, "usual", WORDS, "solo").rows] == [
        (1, 1),
        (1, 0),
    ]
    assert league(games, {}, "usual", WORDS, "friends", "month", datetime(2030, 1, 9)).rows == []

    joined = join_names(tmp_path, "abu ali", "Ali")
    assert league(games, joined, "usual", WORDS, "friends").rows[2].figures[0] == 2
    with pytest.raises(Refusal, match="league_same_name"):
        join_names(tmp_path, "Ali", "Abu Ali")
    assert join_names(tmp_path, "Abu Ali", "") == {}


def test_tonight_runs_past_midnight():
    assert start_of("tonight", datetime(2026, 3, 1, 2)) == datetime(2026, 2, 28, 6)
    assert start_of("month", datetime(2026, 3, 9, 20)) == datetime(2026, 3, 1)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(("2026-03-04", "2026-03-04"), ("٢٠٢٦/٣/٤", "2026-03-04"), ("25/3/2026", "2026-03-25")),
        *(("3/25/26", "2026-03-25"), ("4 Mar 2026", "2026-03-04"), ("March 4th", "2026-03-04")),
        *(("٤ أبريل", "2026-04-04"), ("dec", "2025-12-01"), ("2026-03", "2026-03-01")),
        *(("أمس", "2026-06-14"), ("4.4.2026", "2026-04-04"), ("2025", "2025-01-01")),
        *(("4 آذار", "2026-03-04"), ("last week", "2026-06-08"), ("4 جانفي", "2026-01-04")),
        *(("الليلة", "2026-06-15"), ("tonight", "2026-06-15"), ("25 12", "2025-12-25")),
        *(("3/4/2026", "date_ambiguous"), ("3/4", "date_ambiguous")),
        *(("31/2/2026", "date_unreadable"), ("", "date_unreadable"), ("5", "date_unreadable")),
    ],
)
def test_dates_as_people_type_them(typed, meant):
    try:
        assert str(read_date(typed, date(2026, 6, 15))) == meant
    except Refusal as refusal:
        assert refusal.code == meant


def test_the_spreadsheet_keeps_arabic_whole_and_names_as_text():
    data = games_csv([won_by_first(1, "=1+1", 'منى, "أم علي"')])
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(data.decode("utf-8-sig").splitlines()))
    assert [(row["player"], row["total"]) for row in rows] == [
        ("'=1+1", "-30"),
        ('منى, "أم علي"', "20"),
    ]


def test_a_forged_log_is_unchecked_until_it_is_checked_once(tmp_path, monkeypatch):
    (folder := tmp_path / "games").mkdir()
    shutil.copy(ROOT / "protocol" / "vectors" / "v2" / "wrong-proof.handlog", folder)
    shutil.copy(ROOT / "tests" / "formats" / "v1" / "classic-finished.handlog", folder)
    (folder / "empty.handlog").touch()

    def results(games):
        return sorted(game_row(game, WORDS).result for game in games)

    lists = Shelf(tmp_path).watch(lambda: True)
    assert sum("Not checked" in result for result in results(next(lists)[0])) == 2
    checked = next(games for games, is_settled in lists if is_settled)
    assert [result[:6] for result in results(checked)] == ["The de", "This f", "Won by"]
    (folder / "empty.handlog").unlink()
    monkeypatch.delattr(saved, "open_game")
    assert next(Shelf(tmp_path).watch(lambda: True))[1]


def test_the_games_command_filters_and_the_summary_is_a_few_lines(tmp_path):
    (folder := tmp_path / "games").mkdir()
    sample = ROOT / "tests" / "formats" / "v1" / "classic-finished.handlog"
    shutil.copy(sample, folder / "2026-03-04_2000_aaaa1111.handlog")
    for since, count in (("4 March 2026", 1), ("2026-03-05", 0)):
        done = finished(tmp_path, "games", "--friends", "--check", "--json", "--since", since)
        assert [game["checked"] for game in json.loads(done.stdout)["games"]] == [True] * count
    refused = finished(tmp_path, "games", "--since", "3/4/2026")
    assert refused.returncode == 2 and "2026-03-04, 2026-04-03" in refused.stderr
    assert "Head to head" in finished(tmp_path, "games").stdout
    assert "#aaaa1111,2026-03-04 20:00,classic" in finished(tmp_path, "games", "--csv").stdout
    summary = finished(tmp_path, "export", "last", "--as", "summary").stdout.splitlines()
    assert summary[0].startswith("Hand, Classic") and 4 <= len(summary) <= 7
