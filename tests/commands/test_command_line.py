"""Flags, help, statuses and the other habits of a good command."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer

from hand_cli import launch, main
from hand_cli.commands import play
from hand_cli.nearby.choosing import pick
from hand_cli.present.home import tables_among
from hand_cli.settings import load_settings
from hand_p2p.peer.messages.advert import Advert, Nearby
from hand_p2p.peer.options import Host, Join, Network, Setup, Solo, Watch
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.refusal import Refusal
from tests.commands.programs import Program

COMMANDS = typer.main.get_command(main.app).commands
AT = "--at 127.0.0.1:4000"


@pytest.fixture
def launched(cli, monkeypatch):
    """What a command line would open a table with."""

    def run(line):
        calls = []
        table = SimpleNamespace(play=lambda *args: calls.append(args))
        monkeypatch.setattr(play, "front_end_for", lambda _: table)
        assert cli(*line.split()).status == 0
        return calls[0]

    return run


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("", None),
        ("--ui plain", None),
        ("solo", Solo(Setup(bots=3))),
        ("--lang en solo --bots 1 --level Hard", Solo(Setup(seats=2, bots=1, level="hard"))),
        ("host --seats ٣ --bots 1 --no-hints", Host(Setup(seats=3, bots=1, hints=False))),
        ("host --code 000-123", Host(Setup(code="000123", hints=False, arrange=True))),
        (
            "host --variant saudi --rounds 7 --house low-ace=11 --hints all",
            Host(Setup(rules=make_rules("saudi", {"low_ace": 11}, 7))),
        ),
        (f"join ٤٨٢ ١٩٣ {AT}", Join("482193", (("127.0.0.1", 4000),))),
        (f"join 482193 --take-seat {AT}", Join("482193", (("127.0.0.1", 4000),), take_seat=True)),
        (f"watch 482193 {AT}", Watch("482193", (("127.0.0.1", 4000),))),
    ],
)
def test_a_command_line_opens_the_table_that_it_describes(launched, line, start):
    assert launched(line)[1] == start


def test_the_players_flags_reach_the_node_and_only_name_and_language_are_remembered(launched):
    opened, _ = launched(
        "host --name منى --lang ar --auto easy --drop-after 2.5 --port 4000 --no-mdns"
        " --interface 127.0.0.1 --ui browser --web-port 8000 --no-open --phones 2"
    )
    options, settings = opened.options, load_settings()
    assert (options.name, options.auto, options.drop_after_seconds) == ("منى", "easy", 2.5)
    assert (options.network, len(options.phones)) == (Network(4000, False, "127.0.0.1"), 2)
    assert (opened.web_port, opened.open_page) == (8000, False)
    assert (settings.name, settings.language, settings.table) == ("منى", "ar", None)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("hots", "host"),
        ("solo --sets 2", "--seats"),
        ("solo --seats many", "--seats"),
        ("solo --seats 6", "2 to 5"),
        ("solo --seats 4 --bots 1", "every other seat"),
        ("host --seats 2 --bots 2", "0 to 1 bots"),
        ("host --variant partners --seats 3", "exactly 4"),
        ("host --code 12345", "six digits"),
        ("host --phones 1 --ui plain", "--ui browser"),
        ("host --drop-after nan", "--drop-after"),
        ("solo --ui gui", "not a choice"),
        ("solo --auto best", "not a choice"),
        ("rules --variant saudy", "Did you mean saudi?"),
        ("rules --house minimum", "KEY=VALUE"),
        ("rules --preset onlin", "Did you mean online?"),
        ("rules --rounds 0", "1 to 500"),
        ("rules --lang ar --rounds 0", "500"),
        ("join 482193 --no-mdns", "--at"),
        ("join 482193 --at nowhere", "not an address"),
        (f"join --ui json {AT}", "code is missing"),
        ("--ui json", "no lobby"),
        ("verify", "GAME"),
    ],
)
def test_wrong_usage_is_one_line_and_status_2(cli, line, said):
    result = cli(*line.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err


@pytest.mark.parametrize("line", ["resume", "replay last", "verify nowhere", "export abcdef"])
def test_a_game_that_is_not_there_is_status_1(cli, line):
    result = cli(*line.split())
    assert (result.status, result.out) == (1, "") and "There " in result.err


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help_with_an_example_and_all_its_flags_in_the_manual(cli, name):
    result = cli(name, "--help")
    assert result.status == 0 and result.out.count("hand-p2p") >= 2
    manual = "".join(
        page.read_text("utf-8") for page in Path(__file__).parents[2].glob("docs/*.md")
    )
    flags = [flag for each in COMMANDS[name].params for flag in each.opts if flag.startswith("--")]
    assert [flag for flag in flags if flag not in manual] == []


def test_version_and_completion(cli, monkeypatch):
    assert cli("--version").out == f"hand-p2p {version('hand-p2p')}\n"
    monkeypatch.setenv("_HAND_P2P_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "hand-p2p host --no-h")
    monkeypatch.setenv("COMP_CWORD", "2")
    done = subprocess.run([sys.executable, "-m", "hand_cli"], capture_output=True, text=True)
    assert done.stdout.split() == ["--no-hints"]


def test_help_loads_no_heavy_library():
    script = "import sys; from hand_cli.main import run; run(['--help']); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {"trio", "nacl", "cryptography", "zeroconf", "textual", "websockets", "tomlkit"}
    assert "typer" in loaded and not heavy & loaded


def test_a_closed_pipe_is_a_quiet_exit(home):
    with Program(home, "rules", closed_pipe=True) as program:
        assert program.ended()[1] == ""


@pytest.mark.parametrize(
    ("display", "tty", "table"),
    [(":0", False, "browser"), ("", True, "terminal"), ("", False, "plain")],
)
def test_the_default_table_is_the_best_that_can_be_shown(monkeypatch, display, tty, table):
    stream = SimpleNamespace(isatty=lambda: tty)
    monkeypatch.setattr(
        launch, "sys", SimpleNamespace(platform="linux", stdin=stream, stdout=stream)
    )
    monkeypatch.setattr(launch, "os", SimpleNamespace(environ={"DISPLAY": display}))
    assert launch.default_table() == table


def node(name, port, table=""):
    return Nearby(Advert(table, name, "classic", 3, 1, bool(table), port), (("10.0.0.1", port),))


def test_join_picks_the_one_open_table_and_otherwise_wants_a_name():
    playing = [node("Omar", 3, "aa"), node("Huda", 4, "aa")]
    one = tables_among([*playing, node("Ali", 1)])
    two = tables_among([node("Ali", 1), node("Mona", 2)])
    assert pick(one, None, started=False) == (("10.0.0.1", 1),)
    assert pick(one, "huda", started=False) == (("10.0.0.1", 3), ("10.0.0.1", 4))
    assert pick(two, " MONA ", started=False) == (("10.0.0.1", 2),)
    assert len(pick(tables_among([node("Ali", 1), node("Ali", 2)]), "Ali", started=False)) == 2
    for tables, name, code in [
        (two, None, "several"),
        (two, "Sami", "unknown"),
        ([], None, "none"),
    ]:
        with pytest.raises(Refusal, match=code):
            pick(tables, name, started=False)
