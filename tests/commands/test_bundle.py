"""`export --all` and `import`."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from hand_cli.main import run
from hand_cli.saved import bundle
from hand_p2p.home import log_paths
from hand_protocol.log.files import LOG_MAGIC, block, header, read_blocks
from tests.group.scores import THURSDAY, as_file, keep, league_in, pad

LOG = (Path(__file__).parents[2] / "protocol" / "vectors" / "v2" / "game.handlog").read_bytes()
FORGED = (
    Path(__file__).parents[2] / "protocol" / "vectors" / "v2" / "wrong-proof.handlog"
).read_bytes()
OLD = Path(__file__).parents[1] / "formats" / "v1" / "reseats.handlog"


@pytest.fixture
def at(monkeypatch, tmp_path, capsys):
    """Runs a command on the laptop of that name, and gives its status and all that it said."""

    def command(laptop, *args):
        monkeypatch.setenv("HAND_P2P_HOME", str(tmp_path / laptop))
        status = run([*map(str, args), "--lang", "en"])
        return status, "".join(capsys.readouterr())

    return command


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*.*") if path.suffix != ".cache"}


def test_a_group_moves_to_a_new_laptop_with_no_secret_and_twice_changes_nothing(at, tmp_path):
    keep(tmp_path / "old", pad(1), pad(2), pad(3, names=("Secret", "Friend"), group=None))
    (tmp_path / "old" / "seats").mkdir()
    (tmp_path / "old" / "seats" / "2026_x.seat").write_text("Secret")
    file = tmp_path / "thursday.zip"
    assert at("old", "export", "--all", file, "--group", "thursday")[0] == 0
    with zipfile.ZipFile(file) as packed:
        assert not any(b"Secret" in packed.read(name) for name in packed.namelist())
    assert "New games: 2." in at("new", "import", file)[1]
    assert league_in(tmp_path / "new") == league_in(tmp_path / "old")
    before = files_in(tmp_path / "new")
    assert (
        "Already here: 2." in at("new", "import", file)[1] and files_in(tmp_path / "new") == before
    )
    listed = json.loads(at("new", "games", "--group", "Thursday", "--json")[1])
    assert [(g["real_cards"], g["checked"]) for g in listed["games"]] == [(True, False)] * 2
    assert at("old", "export", "--all", file, "--force")[0] == 0
    assert "New games: 1." in at("new", "import", file)[1]
    assert "These are: Thursday" in at("new", "games", "--group", "Friday")[1]


def test_the_longer_copy_replaces_the_shorter_and_a_date_is_the_games_own(at, tmp_path):
    steps, _ = read_blocks(LOG, LOG_MAGIC)
    (short := tmp_path / "a.handlog").write_bytes(
        header(LOG_MAGIC) + b"".join(map(block, steps[:20]))
    )
    (whole := tmp_path / "b.handlog").write_bytes(LOG)
    told = [at("home", "import", file)[1] for file in (short, whole, short)]
    assert "longer copy: 1" in told[1] and "Already here: 1" in told[2]
    assert [path.read_bytes() for path in log_paths(tmp_path / "home")] == [LOG]
    at("home", "export", whole, tmp_path / "record.json")
    assert "Already here: 1" in at("home", "import", tmp_path / "record.json")[1]
    at("other", "import", shutil.copy(OLD, tmp_path))
    assert "No date" in at("other", "games")[1]
    assert json.loads(at("other", "games", "--json", "--since", "today")[1])["games"] == []


def test_what_is_bad_in_a_zip_is_named_and_the_rest_is_kept(at, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "bad.zip", "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("games/forged.handlog", FORGED)
        packed.writestr("../../climbs.json", as_file(pad(2)))
        packed.writestr(f"games/{'long' * 40}.handlog", bytes(40 * 1024**2))
        packed.writestr("games/newer.json", as_file(pad(3)).replace(b"scores/1", b"scores/2"))
        packed.writestr(
            f"groups/{THURSDAY.id}.book", b'{"type":"name","name":"Thursday"}\n{"type":"cup"}'
        )
        packed.writestr("games/good.json", as_file(pad(1)))
    status, told = at("home", "import", file, tmp_path / "missing.zip")
    named = ("forged.handlog", "climbs.json", "long.handlog", "newer.json", ".book", "missing.zip")
    assert status == 1 and all(f"{name} was refused" in told for name in named), told
    assert (
        len(log_paths(tmp_path / "home")) == 1 and len(league_in(tmp_path / "home").table.rows) == 3
    )
    assert not list(tmp_path.parent.glob("climbs*"))


@pytest.mark.parametrize("count", [bundle.ENTRIES_MAX + 1, 70_000])
def test_a_zip_of_too_many_games_is_refused_unread(at, tmp_path, count):
    with zipfile.ZipFile(file := tmp_path / "many.zip", "w") as packed:
        for number in range(count):
            packed.writestr(f"games/{number}.json", "")
    status, told = at("home", "import", file)
    assert status == 1 and "at most 10000 games" in told and told.count("refused") == 1
