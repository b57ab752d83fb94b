"""Of two copies of a game, one that has all the other's steps takes its place, and nothing else."""

import errno
import json
import os
from pathlib import Path

import pytest
from msgspec.structs import replace

from hand_cli.saved.finding import find_unfinished
from hand_p2p import disk
from hand_p2p.home import log_paths, seat_path
from hand_p2p.library.library import Library
from hand_p2p.rules.record_json import replay_to_json
from hand_p2p.rules.refusal import Refusal
from hand_p2p.saved import open_game
from hand_protocol.log.files import LOG_MAGIC, block, header, read_blocks
from tests.league.scores import as_file, entries, keep, pad, results
from tests.league.test_endings import at_home, paused
from tests.simulator.curves import toy_curve

VECTORS = Path(__file__).parents[2] / "protocol" / "vectors" / "v2"
LOG = (VECTORS / "game.handlog").read_bytes()
START = header(LOG_MAGIC) + b"".join(map(block, read_blocks(LOG, LOG_MAGIC)[0][:20]))

pytestmark = pytest.mark.usefixtures("remembered_arithmetic")


@pytest.fixture
def bring(cli, tmp_path):
    def bring(data, name="copy.handlog"):
        (tmp_path / name).write_bytes(
            data if isinstance(data, bytes) else json.dumps(data).encode()
        )
        return cli("import", tmp_path / name)

    return bring


def held(home):
    return [path.read_bytes() for path in log_paths(home)]


@pytest.mark.parametrize("worse", [LOG + b"\n", START, START.ljust(len(LOG) + 9, b"\0")])
@pytest.mark.parametrize("comes_first", [False, True])
def test_the_whole_log_is_what_stays(bring, home, worse, comes_first):
    for data in (worse, LOG) if comes_first else (LOG, worse):
        assert bring(data).status == 0
    assert held(home) == [LOG]


@pytest.mark.parametrize("harm", ["a bit", "its first step", "all of it", "a stray byte"])
def test_a_sound_copy_mends_a_damaged_log(bring, home, harm):
    bring(LOG)
    [kept], damaged = log_paths(home), bytearray(LOG)
    damaged[len(LOG) // 2 if harm == "a bit" else 40] ^= 1
    kept.write_bytes({"all of it": b"", "a stray byte": LOG + b"x"}.get(harm, damaged))
    bring(LOG)
    assert held(home) == [LOG]


def test_a_short_copy_does_not_replace_a_damaged_one_that_has_more(bring, home):
    bring(LOG)
    log_paths(home)[0].write_bytes(damaged := LOG[:-9] + bytes([LOG[-9] ^ 1]) + LOG[-8:])
    bring(START)
    assert sorted(held(home)) == sorted([START, damaged])


def test_a_forged_log_in_the_folder_does_not_keep_a_true_one_out(bring, home):
    forged = (VECTORS / "wrong-proof.handlog").read_bytes()
    (home / "games").mkdir()
    (home / "games" / "forged.handlog").write_bytes(forged)
    true = header(LOG_MAGIC) + b"".join(map(block, read_blocks(forged, LOG_MAGIC)[0][:3]))
    bring(true)
    assert held(home) == [true] and [f.read_bytes() for f in home.glob("set-aside/*")] == [forged]


@pytest.mark.parametrize("comes_first", [False, True])
def test_a_signed_log_displaces_a_pad_with_its_id(bring, home, comes_first):
    claim = as_file(replace(pad(1, group=None), id=open_game(LOG).table, revision=10**6))
    told = [bring(data) for data in ((claim, LOG) if comes_first else (LOG, claim))]
    assert held(home) == [LOG] and ("was refused" in told[1].err) != comes_first


def test_copies_that_went_different_ways_are_both_kept_and_the_seats_log_is_left_alone(home):
    with toy_curve():
        table = paused(3)
        keep(home, ours := table.log())
        [log] = log_paths(home)
        seat_path(home, log).parent.mkdir()
        seat_path(home, log).touch()
        endings = [at_home(table).reseat(bots=bots).reseat(stop=True) for bots in ([0, 1], [0, 2])]
        keep(home, *(ending.log() for ending in endings))
        [entry] = entries(home)
        assert (len(held(home)), log.read_bytes()) == (3, ours)
        assert (len(entry.game.other_endings), entry.resumes) == (2, (log,))
        assert find_unfinished(Library(home)) == log

        score = entry.score.score_so_far()
        end = pad(400, (0, 0), score.names, group=None, rounds=3)
        keep(home, replace(end, carried=score.sheet.rows, continues=score.game))
        assert entries(home)[0].resumes == ()
        with pytest.raises(Refusal, match="no_unfinished_game"):
            find_unfinished(Library(home))


def written(*held, date="2026-11-05T21:00", **more):
    rounds = [{"winner": 0, "held": [None, each]} for each in held]
    facts = {"date": date, "variant": "classic", "rounds_to_play": 3, "players": ["Ali", "Mona"]}
    return {"format": "hand-scores/1", **facts, "rounds": rounds, **more}


def totals(home):
    return sorted(entry.score.sheet.totals[1] for entry in entries(home))


@pytest.mark.parametrize("more", [{}, {"id": "c" * 64}])
def test_each_correction_of_a_written_record_counts(bring, home, more):
    bring(written(10, 20, 30, **more), "scores.json")
    for held in [(11, 20, 30), (9, 20, 30), (9, 20, 5), (9, 20, 30), (9, 30)]:
        assert "corrects the game" in bring(written(*held, **more), "scores.json").out
        assert totals(home) == [sum(held)]
    assert "Already here: 1" in bring(written(9, 30, **more), "scores.json").out


def test_a_second_game_that_begins_alike_is_another(bring, home):
    for record in (written(10, 20, 30), written(10, 7, 8), written(10, 20, 31, date="2026-11-06")):
        assert "New games: 1" in bring(record, "scores.json").out
    assert totals(home) == [25, 60, 61]


def test_an_exported_pad_can_be_corrected_by_hand_again_and_again(bring, cli, home):
    keep(home, pad(1))
    record = json.loads(cli("export", "last", "--as", "json").out)
    for value in (25, 3, 14):
        record["rounds"][0]["held"][1] = value
        assert "corrects the game" in bring(record, "scores.json").out
        assert totals(home) == [value - 30]
    assert "Already here: 1" in bring(as_file(pad(1)), "old.json").out and totals(home) == [-16]


def test_two_laptops_copies_of_one_written_sheet_count_once(
    bring, cli, home, tmp_path, monkeypatch
):
    bring(written(10, 20, 30), "scores.json")
    cli("export", "--all", tmp_path / "theirs.zip")
    monkeypatch.setenv("HAND_P2P_HOME", str(other := tmp_path / "other"))
    bring(written(11, 20, 30), "scores.json")
    cli("import", tmp_path / "theirs.zip")
    assert results(other, "friends")["Ali"] == (1, 1) and len(log_paths(other)) == 2


def test_a_full_disk_leaves_no_trace_and_is_named(bring, home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    bring(as_file(pad(1)), "first.json")
    before = {path for path in home.rglob("*") if path.is_file()}
    monkeypatch.setattr(disk, "sync", full)
    told = bring(LOG)
    assert told.status == 1 and "No space left" in told.err and "cannot be read" not in told.err
    assert {path for path in home.rglob("*") if path.is_file()} == before


def test_what_a_kill_left_half_written_is_swept_away(home):
    keep(home, pad(1))
    (home / "games" / "incoming.new").write_bytes(LOG[:100])
    assert len(entries(home)) == len(list(home.glob("games/*"))) == 1


def test_a_forged_log_is_not_taken_as_checked_for_being_here_already(bring, home):
    *steps, last = read_blocks(START, LOG_MAGIC)[0]
    forged = last[:-3] + bytes([last[-3] ^ 1]) + last[-2:]
    data = header(LOG_MAGIC) + b"".join(map(block, [*steps, forged])) + b"\n"
    (home / "games").mkdir(parents=True)
    (home / "games" / "copy.handlog").write_bytes(data)
    assert bring(data).status == 1
    assert [entry.is_checked for entry in entries(home)] == [False]


def test_a_read_that_fails_once_does_not_condemn_a_game(home, monkeypatch):
    def fail(path):
        raise Refusal("cannot_read_file", reason=os.strerror(errno.EIO))

    (home / "games").mkdir(parents=True)
    (home / "games" / "copy.handlog").write_bytes(LOG)
    (library := Library(home)).refresh()
    with monkeypatch.context() as patch:
        patch.setattr("hand_p2p.saved.read_game_file", fail)
        library.check_all(None)
    assert library.refresh().entries[0].error and not entries(home)[0].error


def test_a_paused_log_and_the_record_of_its_whole_game_are_one_game(bring, home):
    with toy_curve():
        table = paused(3)
        keep(home, table.log())
        bring(replay_to_json(open_game(table.until().log()).replay), "record.json")
        assert [len(entry.score.sheet.rows) for entry in entries(home)] == [3]


def test_a_game_paused_before_the_upgrade_and_ended_alone_after_it_stays_unfinished(home):
    with toy_curve():
        table = paused(3)
        (home / "games").mkdir(parents=True)
        (log := home / "games" / "paused.handlog").write_bytes(table.log())
        Library(home).note_resuming(log)
        log.write_bytes(table.reseat(bots=[0, 1]).until().log())
        assert [entry.score.sheet.over for entry in entries(home)] == [False]


def test_exporting_an_ending_that_does_not_count_says_so(cli, home):
    with toy_curve():
        keep(home, paused(3).reseat(bots=[0, 1]).until().log())
        assert "does not count" in cli("export", "last", "--as", "summary").err
