"""The JavaScript verifier, which knows only PROTOCOL.md, agrees with the vectors and hand-p2p."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hand_p2p.saved import open_game
from tests.game.circle import Circle
from tests.needs import skip_outside_ci
from tests.verifier.forgeries import FORGERIES, LOG

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
VECTORS = ROOT / "protocol" / "vectors" / "v2"
SAMPLES = ROOT / "tests" / "formats" / "v1"
GAME = json.loads((VECTORS / "game.json").read_text())
QUICK_SAMPLES = {"reseats", "new-stock"}
PATIENCE = 900

long_form = pytest.mark.skipif(
    os.environ.get("HAND_P2P_LONG") != "1", reason="only with HAND_P2P_LONG=1"
)


@pytest.fixture(autouse=True)
def node_is_ready():
    packages = [ROOT / "node_modules" / name for name in ("@noble/curves", "@msgpack/msgpack")]
    if not (shutil.which("node") and all(package.is_dir() for package in packages)):
        skip_outside_ci("needs Node 20 and `npm install`")


def run(*command, env=None):
    """The exit status, and each line of JSON printed."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE, env=env
    )
    assert done.stdout, done.stderr.decode()
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]


def verify(*paths):
    return run("node", HERE / "verify.js", *paths)


@pytest.fixture
def hand_p2p(tmp_path):
    program = shutil.which("hand-p2p", path=Path(sys.executable).parent)
    env = os.environ | {"HAND_P2P_HOME": str(tmp_path / "home")}
    return lambda *arguments: run(program, *arguments, env=env)[1]


def cards_of(record):
    """A hand-p2p record's rounds, in the form that the verifier prints."""
    rounds = []
    for number, played in enumerate(record["rounds"]):
        hands = [{"seat": seat, "cards": cards} for seat, cards in enumerate(played["hands"])]
        hands += [
            {"seat": departure["seat"], "cards": departure["cards"]}
            for departure in record.get("departures", [])
            if departure["round"] == number
        ]
        draws = [turn for turn in played["turns"] if "draw" in turn]
        rounds.append(
            {
                "dealer": played["dealer"],
                "hands": [hand for hand in hands if hand["cards"]],
                "draws": [{"seat": turn["seat"], "card": turn["draw"]} for turn in draws],
            }
        )
    return rounds


def assert_both_agree(log, hand_p2p):
    status, [ours] = verify(log)
    assert status == 0, ours
    [verdict] = hand_p2p("verify", "--json", log)
    [record] = hand_p2p("replay", "--json", log)
    assert ours["head"] == verdict["head"]
    # hand-p2p keeps back what the log says of a round in play.
    ended = sum(round["result"] is not None for round in record["rounds"])
    shown = None if record["over"] else ended
    assert ours["rounds"][:shown] == cards_of(record)[:shown]
    assert len(ours["rounds"]) == len(record["rounds"]) > 0


def test_every_primitive_gets_its_value_or_verdict():
    path = VECTORS / "primitives.json"
    assert run("node", HERE / "primitives.js", path) == (0, [json.loads(path.read_text())])


def test_the_worked_round():
    expected = {"ok": True, "head": GAME["head"], "steps": GAME["steps"], "cut": False}
    expected["rounds"] = cards_of(GAME["record"])
    assert verify(VECTORS / "game.handlog") == (0, [expected])


def test_each_refused_log_is_refused_at_its_step_and_seat():
    status, verdicts = verify(*(VECTORS / case["file"] for case in GAME["refused"]))
    assert status == 1
    assert [(v["ok"], v["step"], v["seat"]) for v in verdicts] == [
        (False, case["step"], case["seat"]) for case in GAME["refused"]
    ]


def test_both_verifiers_refuse_each_forgery_at_its_step(tmp_path, hand_p2p):
    paths = [tmp_path / f"{number}.handlog" for number in range(len(FORGERIES))]
    for path, (_, _, content) in zip(paths, FORGERIES, strict=True):
        path.write_bytes(content)
    _, ours = verify(*paths)
    theirs = hand_p2p("verify", "--json", *paths)
    for (step, reason, _), mine, other in zip(FORGERIES, ours, theirs, strict=True):
        assert (mine["ok"], other["ok"]) == (False, False), reason
        assert (mine["step"], other["error"]["step"]) == (step, step), reason
        assert reason in mine["reason"]


def test_a_torn_tail_is_left_out(tmp_path, hand_p2p):
    torn, zeroed = tmp_path / "torn.handlog", tmp_path / "zeroed.handlog"
    torn.write_bytes(LOG.up_to(3)[:-1])
    zeroed.write_bytes(LOG.up_to(2) + bytes(100))
    status, ours = verify(torn, zeroed)
    theirs = hand_p2p("verify", "--json", torn, zeroed)
    assert status == 0
    expected = [(LOG.head_before(2).hex(), True)] * 2
    assert [(verdict["head"], verdict["cut"]) for verdict in ours] == expected
    assert [(verdict["head"], verdict["cut"]) for verdict in theirs] == expected


@pytest.mark.parametrize(
    "log",
    [
        pytest.param(log, id=log.stem, marks=() if log.stem in QUICK_SAMPLES else long_form)
        for log in sorted(SAMPLES.glob("*.handlog"))
    ],
)
def test_a_sample_has_the_same_head_and_cards(log, hand_p2p):
    assert_both_agree(log, hand_p2p)


def test_a_fresh_game_has_the_same_head_and_cards(hand_p2p):
    events = hand_p2p("solo", "--auto", "normal", "--ui", "json", "--rounds", "1", "--seats", "2")
    [over] = [event for event in events if event["event"] == "over"]
    assert_both_agree(over["file"], hand_p2p)


@pytest.mark.parametrize("name", ["gulf.handlog", "hareega.handlog"])
def test_a_sample_of_rules_version_2(name, hand_p2p):
    assert_both_agree(SAMPLES.with_name("v2") / name, hand_p2p)


def test_when_the_losers_seat_is_closed_the_next_worst_deals(tmp_path, hand_p2p):
    house = {"next_dealer": "loser", "minimum": 0, "unopened_penalty": 9}
    circle = Circle(rounds=2, house=house).until("commit", rounds=1)
    circle.reseat(closed=[circle.table.game.next_dealer]).until("draw", rounds=1)
    (log := tmp_path / "game.handlog").write_bytes(circle.log())
    assert_both_agree(log, hand_p2p)


def test_a_rebuild_with_fewer_computers_than_seats(tmp_path, hand_p2p):
    circle = Circle(seats=3, house={"minimum": 0}).until("draw", turns=2).reseat(bots=[1]).until()
    (log := tmp_path / "game.handlog").write_bytes(circle.log())
    assert_both_agree(log, hand_p2p)


def test_the_penalty_for_feeding_can_decide_who_deals(tmp_path, hand_p2p):
    house = {"minimum": 0, "next_dealer": "loser", "feeder_penalty": 500}
    (log := tmp_path / "game.handlog").write_bytes(Circle(rounds=4, house=house).until().log())
    turns = [round.turns[-1] for round in open_game(log, verify=False).replay.record.rounds]
    assert any(turn.play.take for turn in turns[:-1])
    assert_both_agree(log, hand_p2p)
