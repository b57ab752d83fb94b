"""This checkout against the first release, on the same log and the same dependencies."""

import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.speed.logs import solo_game
from tests.benchmarks.speed.processes import draw_seconds
from tests.formats.releases import FIRST_RELEASE, ROOT, install, launcher

WORKS = [
    ("verify, CPU", 0.7, None, ("verify", "game.handlog")),
    ("From launch to the page", 1, b"http://", ("--ui", "browser", "--no-open", "--no-mdns")),
    ("From launch to the first hand", 1, b'"view"', ("solo", "--ui", "json")),
]


def release():
    with tempfile.TemporaryDirectory() as folder:
        commands = launcher(ROOT), install(FIRST_RELEASE, Path(folder, "release"))
        Path(folder, "game.handlog").write_bytes(solo_game(5)[0])
        for name, target, word, args in WORKS:
            runs = [
                [_seconds(folder, [*each, *args], word) for each in commands] for _ in range(10)
            ]
            ours, theirs = map(median, zip(*runs[1:], strict=True))  # The first one compiles.
            note = f"{ours:.2f} s against {theirs:.2f} s"
            yield f"{name}, over the first release", ours / theirs, "<=", target, note
        runs = [[draw_seconds(each) for each in commands] for _ in range(3)]
        ours, theirs = map(median, zip(*runs, strict=True))
        note = f"{ours * 1000:.1f} ms against {theirs * 1000:.1f} ms"
        yield "From a draw to the card, over the first release", ours / theirs, "<=", 1, note


def _seconds(folder, command, word):
    """Until it prints this word, or with none its CPU in all."""
    start, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with tempfile.TemporaryDirectory() as home:
        details = {"cwd": folder, "env": os.environ | {"HAND_P2P_HOME": home}}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **details, **pipes) as process:
            if word:
                next(line for line in process.stdout if word in line)
                seconds = time.perf_counter() - start
                process.kill()
                return seconds
            process.communicate()
    assert process.returncode == 0
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
