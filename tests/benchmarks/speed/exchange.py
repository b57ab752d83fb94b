"""A large group: what a meeting costs, and whether an exchange slows a turn."""

import shutil
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from queue import Queue
from statistics import median

from hand_p2p.game.audit import table_in
from hand_p2p.league.decisions import put_in
from hand_p2p.library.library import Library
from tests.benchmarks.speed.floor import best
from tests.benchmarks.speed.processes import LOOPBACK, Player, _draws, next_event
from tests.game.circle import Circle
from tests.league.scores import THURSDAY, keep, pad
from tests.peer.exchange.test_exchanging import meet
from tests.simulator.curves import toy_curve

GAMES = 5000
REAL_GAMES = 4  # Dated last, so that they are fetched and checked first.


def meeting():
    logs = [Circle(2, seed, rounds=5).until().log() for seed in range(REAL_GAMES)]
    with tempfile.TemporaryDirectory() as folder:
        homes = Path(folder)
        for laptop in "01":
            keep(homes / laptop, *map(pad, range(-GAMES, -REAL_GAMES)))
        with toy_curve():
            sent = sum(map(len, meet(homes, 0, 1)[1]))
        yield (
            "A meeting with nothing new, over one game's bytes",
            sent / len(logs[0]),
            "<=",
            0.1,
            f"{sent} bytes",
        )
        quiet, _ = _turn_seconds(homes / "0", homes / "1")
        for number, log in enumerate(logs):
            name = f"2026-01-0{number + 1}_2100_{table_in(log).hex()[:8]}.handlog"
            (homes / "0" / "games" / name).write_bytes(log)
        for log in logs:
            Library(homes / "0").decide("Ali", put_in, table_in(log).hex(), THURSDAY.id)
        busy, fetched = _turn_seconds(homes / "0", homes / "new")
    assert 1 < fetched < GAMES, f"The exchange must last as long as the turns do: {fetched}"
    note = f"{busy * 1000:.0f} ms against {quiet * 1000:.0f} ms; {fetched} games came meanwhile"
    yield "A draw during a full exchange, over a quiet one", busy / quiet, "<=", 1.5, note


def first_exchange():
    """Both laptops' work, on the simulator's network."""

    def cpu_seconds(homes, count):
        shutil.rmtree(homes / "1", ignore_errors=True)
        start = time.process_time()
        with toy_curve():
            meet(homes, 0, 1)
        assert len(list(homes.glob("1/games/*"))) == count
        return time.process_time() - start

    with tempfile.TemporaryDirectory() as folder:
        sizes = {Path(folder, str(count)): count for count in (1000, 5000)}
        for homes, count in sizes.items():
            keep(homes / "0", *map(pad, range(count)))
        few, many = best(*(partial(cpu_seconds, *size) for size in sizes.items()))
    yield "CPU for a first exchange, 5,000 games over 1,000", many / few, "<=", 5.5, f"{many:.1f} s"


def _turn_seconds(host, guest):
    events, flags = Queue(), (*LOOPBACK, "--group", THURSDAY.name)
    with ExitStack() as stack:
        stack.enter_context(Player(events, "host", "--seats", 2, *flags, home=host))
        _, _, table = next_event(events, lambda event: event["event"] == "table")
        at = ("--at", f"127.0.0.1:{table['port']}")
        stack.enter_context(Player(events, "join", table["code"], *at, *flags, home=guest))
        return median(_draws(events)), len(list(guest.glob("games/*")))
