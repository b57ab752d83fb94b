import json
import shutil
from contextvars import copy_context
from pathlib import Path
from types import SimpleNamespace

import pytest

from hand_cli import main
from tests.commands.programs import finished
from tests.seeding import seeded_command

RECORDS = Path(__file__).parents[1] / "cases" / "records.jsonl"


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir(exist_ok=True)
    return tmp_path / "home"


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and gives its status and what it printed."""

    def run(*args):
        status = copy_context().run(main.run, list(map(str, args)))
        out, err = capsys.readouterr()
        assert "error of its own" not in err
        lines = [json.loads(line) for line in out.splitlines()] if "--json" in args else None
        return SimpleNamespace(status=status, out=out, err=err, json=lines)

    return run


@pytest.fixture(scope="session")
def cases():
    return [json.loads(line) for line in RECORDS.read_text().splitlines()]


@pytest.fixture
def record(cases, tmp_path):
    """A finished round of five players, P0 to P4, which P3 wins."""
    path = tmp_path / "record.json"
    path.write_text(json.dumps(cases[0]["record"], indent=1))
    return path


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Ali's real game of two rounds against a bot: its home, its log and its JSON events."""
    home = tmp_path_factory.mktemp("played")
    command = seeded_command("played")  # The same game, whichever test asks first.
    game = ("--seats", 2, "--rounds", 2, "--name", "Ali", "--auto", "normal", "--verbose")
    result = finished(home, "solo", "--ui", "json", *game, command=command)
    assert result.returncode == 0, result.stderr
    events = [json.loads(line) for line in result.stdout.splitlines()]
    log = Path(events[-1]["file"])
    return SimpleNamespace(home=home, log=log, events=events, diagnostics=result.stderr)


@pytest.fixture
def saved(played, home):
    """That game's log, in this test's own home."""
    (home / "games").mkdir()
    return Path(shutil.copy(played.log, home / "games"))
