"""Real `hand-p2p` processes on loopback, driven through the JSON table. Linux only."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from queue import Queue
from statistics import median

from hand_p2p.rules.moves import Draw
from tests.benchmarks.speed.floor import Floor, best, sync_seconds, wall_seconds
from tests.game.circle import Circle
from tests.peer.wires import Wires

PROGRAM = Path(sys.executable).with_name("hand-p2p")
LOOPBACK = ["--no-mdns", "--interface", "127.0.0.1"]
IDLE_SECONDS = 20


class Player:
    def __init__(self, events, *arguments, program=(PROGRAM,), home=None):
        self._home = tempfile.TemporaryDirectory()
        self.process = subprocess.Popen(
            [*program, *map(str, arguments), "--ui", "json"],
            env=os.environ | {"HAND_P2P_HOME": str(home or self._home.name)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        self.peak_megabytes = 0
        threading.Thread(target=self._read, args=(events,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self._home.cleanup()

    def send(self, **intent):
        self.process.stdin.write(json.dumps(intent).encode() + b"\n")

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def _read(self, events):
        for line in open(self.process.stdout.fileno(), "rb", closefd=False):  # noqa: SIM115
            at, event = time.perf_counter(), json.loads(line)
            if event["event"] == "round":
                status = Path(f"/proc/{self.process.pid}/status").read_text()
                if peak := status.partition("VmHWM:")[2]:
                    self.peak_megabytes = int(peak.split()[0]) * 1024 / 1e6
            events.put((self, at, event))


def next_event(events, wanted):
    while True:
        player, at, event = events.get(timeout=300)
        if wanted(event):
            return player, at, event


@contextmanager
def four_nodes(*flags, program=(PROGRAM,)):
    events = Queue()
    launch = partial(Player, events, program=program)
    with ExitStack() as stack:
        host = stack.enter_context(launch("host", *LOOPBACK, *flags))
        _, _, table = next_event(events, lambda event: event["event"] == "table")
        joining = ["join", table["code"], "--at", f"127.0.0.1:{table['port']}", *LOOPBACK, *flags]
        yield [host, *(stack.enter_context(launch(*joining)) for _ in range(3))], events


def solo_game(rounds):
    """Its log, and the node's peak memory."""
    events = Queue()
    with Player(events, "solo", "--auto", "normal", "--rounds", rounds) as player:
        _, _, over = next_event(events, lambda event: event["event"] == "over")
        return Path(over["file"]).read_bytes(), player.peak_megabytes


def seconds_until(word, home, *arguments):
    """From launching a command until it prints this word."""
    environment = os.environ | {"HAND_P2P_HOME": home, "LANG": "C.UTF-8"}
    pipes, start = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}, time.perf_counter()
    with subprocess.Popen([PROGRAM, *arguments], cwd=home, env=environment, **pipes) as process:
        next(line for line in process.stdout if word in line)
        seconds = time.perf_counter() - start
        process.kill()
    return seconds


def _draws(events):
    waits = []
    while len(waits) < 40:
        player, at, view = next_event(events, lambda event: event.get("ask"))
        asked_at = player.drew_at if view["ask"] == "play" and view["fire"] else None
        waits += [at - asked_at] if asked_at else []
        time.sleep(0.1)
        if view["ask"] == "draw":
            player.drew_at = time.perf_counter()
            player.send(do="draw")
        else:
            player.send(do="play", discard=view["hand"][0])
    return waits


def draw_seconds(program=(PROGRAM,)):
    with four_nodes(program=program) as (_, events):
        return median(_draws(events))


def draw():
    floor, wires = Floor(), Wires(Circle(seats=4).until("draw", turns=1))
    wires.settle()
    match, view = wires.asked()
    wires.working_for = floor.working_for
    with floor.noting():
        match.move(view.seat, Draw())
        seen = [match.view(view.seat).drawn is not None for _ in wires.hops()]
    yield "Network hops from a draw to the card", seen.index(True) + 1, "<=", 2, ""

    with four_nodes() as (players, events):
        waits = _draws(events)
        time.sleep(1)
        before = [player.cpu_seconds() for player in players]
        time.sleep(IDLE_SECONDS)
        idle = max(p.cpu_seconds() - start for p, start in zip(players, before, strict=True))
    # Each of the four nodes syncs two steps, and here they all share one machine.
    (arithmetic,), sync = best(floor.seconds, times=20), sync_seconds()
    bare = arithmetic + 8 * sync
    note = f"{median(waits) * 1000:.1f} ms; floor {bare * 1000:.1f} ms, a sync {sync * 1000:.2f} ms"
    yield "From a draw to the card, over its floor", median(waits) / bare, "<=", 2.5, note
    yield (
        "An idle table, percent of a core",
        100 * idle / IDLE_SECONDS,
        "<=",
        1,
        "the busiest of four",
    )


def evening():
    """Nobody asks for the next round: it is dealt as soon as the last one is scored."""
    deals = []
    with four_nodes("--auto", "normal") as (players, events):
        scored_at = {}
        while (found := next_event(events, bool))[2]["event"] != "over":
            player, at, event = found
            if event["event"] == "round":
                scored_at[player, event["round"] + 1] = at
            elif event["event"] == "view" and (player, event["round"]) in scored_at:
                deals.append(at - scored_at.pop((player, event["round"])))
        peak = max(player.peak_megabytes for player in players)
    yield "Seconds on the score sheet until the next hand is there", median(deals), "<=", 3, ""
    yield "A node's peak memory in five rounds, MB", peak, "<=", 120, "the largest of four"


def start_up():
    def running(*command):
        return lambda: wall_seconds(
            lambda: subprocess.run(command, capture_output=True, check=True)
        )

    typer = running(sys.executable, "-c", "import typer, typer.rich_utils")
    ours, theirs = best(running(PROGRAM, "--help"), typer, times=10)
    yield "--help over importing typer's rich help", ours / theirs, "<=", 2, f"{ours * 1000:.0f} ms"
