"""Folders, and sheets that were written by hand."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from hand_p2p.league import decisions
from hand_p2p.league.pad import Change, PadRound
from hand_p2p.league.pad_merging import changed
from hand_p2p.library.deleting import delete
from hand_p2p.library.exporting import export_all
from hand_p2p.library.importing import Importer
from hand_p2p.library.library import Library
from hand_p2p.library.pads import read_pad, save_pad
from tests.league.scores import FRIENDS, THURSDAY, as_file, entries, keep, pad, results

OLD_HOME = Path(__file__).parents[1] / "formats" / "library-1" / "home"


def bring(home, path):
    importer = Importer(Library(home))
    importer.take(path, path.name)
    return importer.report()


def sheet(file, *points, rounds=5, **more):
    """Ali wins every round, and the others are left with these."""
    written = [{"winner": 0, "held": [None, each, each]} for each in points]
    table = {"format": "hand-scores/1", "variant": "classic", "date": "2026-03-05"}
    facts = {"players": FRIENDS, "rounds_to_play": rounds, "rounds": written}
    file.write_text(json.dumps(table | facts | more))
    return file


def left_with(home):
    return sorted([row.penalties[1] for row in entry.score.sheet.rows] for entry in entries(home))


@pytest.mark.parametrize("order", [1, -1])
def test_a_short_game_that_is_like_the_start_of_a_long_one_is_another(home, tmp_path, order):
    files = (sheet(tmp_path / "a.json", 1, 2, 3, 4, 5), sheet(tmp_path / "b.json", 3, rounds=1))
    assert not any(bring(home, file).corrected for file in files[::order])
    assert left_with(home) == [[1, 2, 3, 4, 5], [3]]


def test_a_sheet_that_is_imported_again_changes_only_what_was_changed_in_it(home, tmp_path):
    bring(home, file := sheet(tmp_path / "a.json", 1, 2, 3, 4, 5, rounds=7))
    opened = read_pad(entries(home)[0].path)
    rounds = tuple(PadRound(0, (None, each, each)) for each in (1, 20, 3, 4, 5, 6))
    save_pad(Library(home), changed(opened, Change("Ali", "entered", 5), rounds=rounds))
    assert not bring(home, file).corrected and left_with(home) == [[1, 20, 3, 4, 5, 6]]
    for _ in range(2):
        bring(home, sheet(file, 1, 2, 30, 4, 5, rounds=7))
        assert left_with(home) == [[1, 20, 30, 4, 5, 6]]
    (folder := tmp_path / "old sheets").mkdir()
    sheet(folder / "a.json", 1, 2, 3, 4, 5, rounds=7)
    assert not bring(home, folder).corrected


@pytest.mark.parametrize(
    "odd",
    [
        {"first_dealer": -1},
        {"group": {"id": THURSDAY.id, "name": "\ud800"}},
        {"changes": [{"by": "\ud800", "did": "entered", "round": 0}]},
    ],
)
def test_an_odd_value_that_an_earlier_release_took_is_kept_in_a_form_that_opens(
    home, tmp_path, odd
):
    assert not bring(home, sheet(tmp_path / "a.json", 7, **odd)).refused
    (home / "summaries.cache").unlink()
    assert left_with(home) == [[7]]


def test_a_history_that_cannot_be_written_again_is_refused(home, tmp_path):
    written = json.loads(as_file(pad(1)))
    next(value for value in written["history"] if value["of"] == "table")["group"]["name"] = (
        "\ud800"
    )
    (file := tmp_path / "a.json").write_text(json.dumps(written))
    assert [refusal.code for _, refusal in bring(home, file).refused] == ["pad_history_damaged"]


def test_each_export_in_a_folder_brings_its_own_ledger(home, tmp_path):
    for name, struck in (("ali", pad(1)), ("mona", pad(2))):
        library = keep(tmp_path / name, pad(1), pad(2), pad(3))
        library.decide(name, decisions.strike, struck.id, True)
        export_all(library, tmp_path / "out.zip", None)
        with zipfile.ZipFile(tmp_path / "out.zip") as packed:
            packed.extractall(tmp_path / "both" / name)
    assert not bring(home, tmp_path / "both").refused
    assert results(home)["Ali"] == (1, 1)


def test_an_old_home_with_no_group_brings_its_joined_names(home, tmp_path):
    old = shutil.copytree(OLD_HOME, tmp_path / "old", ignore=shutil.ignore_patterns("groups"))
    bring(home, old)
    assert ("Abu Ali", "Ali") in Library(home).refresh().leagues.members("friends").joined


def test_a_zip_of_a_whole_home_is_read_like_its_folder(home, tmp_path):
    library = keep(tmp_path / "old", pad(1), pad(2))
    delete(library, "Ali", library.refresh().entries[0].path.name)
    report = bring(home, Path(shutil.make_archive(tmp_path / "all", "zip", tmp_path / "old")))
    assert (report.counts["new"], report.refused) == (1, [])
