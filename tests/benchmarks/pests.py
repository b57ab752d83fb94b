"""How much a peer that floods, stalls or guesses codes slows a game. Linux only.

    uv run python -m tests.benchmarks.pests [SPELLS]

Two `hand-p2p` processes play each other on loopback as fast as they can. Quiet spells alternate
with spells in which 16 pests at once call the host, from 1,000 addresses in turn. It prints the
median time of a turn, pestered over quiet, and the CPU that the host then spends on them.
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import trio

from hand_p2p.tasks import background
from tests.node.evening import CODE
from tests.node.unruly import HERE, STRANGERS, WATCHERS, neighbour, pester

PESTS = {"nobody (the noise)": lambda *_: trio.sleep_forever()}
PESTS |= {f"strangers {name}": pest for name, pest in STRANGERS.items()}
PESTS |= {f"watchers {name}": pest for name, pest in WATCHERS.items()}
SETTLE_SECONDS = {False: 1.5, True: 4.0}  # The host lets in only a few watchers a second.
SPELL_SECONDS = 3.0
FLAGS = ("--ui", "json", "--auto", "normal", "--no-mdns", "--interface", HERE)


class Node:
    def __init__(self, home, *args):
        command = [sys.executable, "-m", "hand_cli", *args, *FLAGS]
        env = os.environ | {"HAND_P2P_HOME": str(home)}
        self.process = subprocess.Popen(
            command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
        )
        self.turns_at = []

    def follow(self):
        views = (event for event in map(json.loads, self.process.stdout) if "turn" in event)
        for _ in itertools.groupby(views, lambda view: view["turn"]):
            self.turns_at.append(time.monotonic())

    def cpu_seconds(self):
        ticks = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


@contextmanager
def game():
    with tempfile.TemporaryDirectory() as folder:
        nodes = [Node(Path(folder, "a"), "host", "--code", CODE, "--seats", "2", "--rounds", "500")]
        try:
            port = json.loads(nodes[0].process.stdout.readline())["port"]
            nodes.append(Node(Path(folder, "b"), "join", CODE, "--at", f"{HERE}:{port}"))
            for node in nodes:
                threading.Thread(target=node.follow, daemon=True).start()
            while len(nodes[0].turns_at) < 50:
                assert all(node.process.poll() is None for node in nodes)
                time.sleep(0.1)
            yield *nodes, port
        finally:
            for node in nodes:
                node.process.kill()
                node.process.wait()


def pester_when_told(name, port, pipe):
    async def spells():
        wanted = False
        while True:
            async with background() as nursery:
                if wanted:
                    nursery.start_soon(pester, PESTS[name], 16, port, map(neighbour, range(1000)))
                wanted = await trio.to_thread.run_sync(pipe.recv)
                pipe.send("understood")

    trio.run(spells)


def compare(name, host, guest, port, spells):
    ours, theirs = get_context("spawn").Pipe()
    pest = get_context("spawn").Process(target=pester_when_told, args=(name, port, theirs))
    pest.start()
    turns, extra = {False: [], True: []}, Counter()
    for pestered in (False, True) * spells:
        ours.send(pestered)
        ours.recv()
        time.sleep(SETTLE_SECONDS[pestered])
        first, before = len(guest.turns_at), host.cpu_seconds() - guest.cpu_seconds()
        time.sleep(SPELL_SECONDS)
        turns[pestered] += [b - a for a, b in itertools.pairwise(guest.turns_at[first:])]
        extra[pestered] += host.cpu_seconds() - guest.cpu_seconds() - before
    pest.kill()
    pest.join()
    cores = (extra[True] - extra[False]) / (spells * SPELL_SECONDS)
    return median(turns[True] or [float("inf")]) / median(turns[False]), cores


def main(spells=5):
    print(f"{'':44}{'turn':>7}{'of a core':>11}")
    for name in PESTS:
        with game() as (host, guest, port):
            slowdown, cores = compare(name, host, guest, port, spells)
        print(f"{name:44}{slowdown:6.2f}×{cores:11.0%}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
