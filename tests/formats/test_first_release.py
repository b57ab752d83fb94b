"""Friends do not upgrade on the same day, so the first release must play with this one."""

from pathlib import Path

import pytest

from tests.commands.programs import LOOPBACK, OURS, Program, finished
from tests.formats.releases import FIRST_RELEASE, install

pytestmark = pytest.mark.slow

CODE = "482193"
SHORT_GAME = ("--seats", 3, "--bots", 1, "--rounds", 2, "--house", "minimum=0", "--code", CODE)


@pytest.fixture(scope="module")
def first_release(tmp_path_factory):
    return install(FIRST_RELEASE, tmp_path_factory.mktemp("release"))


@pytest.fixture(params=["it hosts", "we host"])
def commands(request, first_release):
    return (first_release, OURS) if request.param == "it hosts" else (OURS, first_release)


def player(home, command, *args):
    return Program(home, *args, "--ui", "json", "--name", home.name, *LOOPBACK, command=command)


def test_the_installed_release_is_the_old_code(first_release, tmp_path):
    log = Path(__file__).parent / "v1" / "reseats.handlog"
    assert '"carried"' in finished(tmp_path, "verify", log, "--json").stdout
    old = finished(tmp_path, "verify", log, "--json", command=first_release)
    assert old.returncode == 0 and '"carried"' not in old.stdout


def test_a_game_is_played_across_a_restart_and_each_verifies_the_others_log(commands, tmp_path):
    homes = tmp_path / "Ali", tmp_path / "Mona"
    with player(homes[0], commands[0], "host", *SHORT_GAME, "--auto", "normal") as ali:
        at = f"127.0.0.1:{ali.event('table')['port']}"
        with player(homes[1], commands[1], "join", CODE, "--at", at) as mona:
            mona.asked()
            mona.type({"do": "say", "text": "يلا"})
            assert ali.event("chat")["text"] == "يلا"
        with player(homes[1], commands[1], "resume", "--auto", "normal") as mona:
            ends = [ali.event("over"), mona.event("over")]
    assert len({Path(end["file"]).read_bytes() for end in ends}) == 1
    for command, end in zip(commands, reversed(ends), strict=True):
        assert finished(tmp_path, "verify", end["file"], command=command).returncode == 0


def test_it_is_told_to_upgrade_for_the_newer_rules_and_so_is_the_host(first_release, tmp_path):
    with player(tmp_path / "Ali", OURS, "host", *SHORT_GAME, "--preset", "gulf") as ali:
        at = f"127.0.0.1:{ali.event('table')['port']}"
        join = ("join", CODE, "--at", at, "--name", "Mona", "--ui", "plain", *LOOPBACK)
        old = finished(tmp_path / "Mona", *join, command=first_release)
        assert old.returncode == 1 and "rules version 2" in old.stderr
        assert "than the one of Mona" in ali.event("notice")["message"]


def test_it_opens_our_record_of_a_game_under_its_own_rules(first_release, tmp_path):
    log, record = Path(__file__).parent / "v1" / "saudi-finished.handlog", tmp_path / "game.json"
    assert finished(tmp_path, "export", log, record).returncode == 0
    assert finished(tmp_path, "verify", record, command=first_release).returncode == 0
