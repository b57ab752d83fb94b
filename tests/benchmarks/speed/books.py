"""A group of 1,000 games: what a meeting costs, and whether an exchange slows a turn."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from queue import Queue
from statistics import median

from hand_p2p.game.audit import table_in
from hand_p2p.library.librarian import Librarian
from tests.benchmarks.speed.processes import LOOPBACK, Player, _draws, next_event, solo_game
from tests.group.scores import THURSDAY, keep, pad
from tests.peer.books.test_exchanging import meet
from tests.simulator.curves import toy_curve

REAL_GAMES = 4  # Dated last, so that they are fetched and checked first.


def books():
    logs = [solo_game(5)[0] for _ in range(REAL_GAMES)]
    with tempfile.TemporaryDirectory() as folder:
        homes = Path(folder)
        for laptop in "01":
            keep(homes / laptop, *map(pad, range(-1000, -REAL_GAMES)))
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
            (
                homes
                / "0"
                / "games"
                / f"2026-01-0{number + 1}_2100_{table_in(log).hex()[:8]}.handlog"
            ).write_bytes(log)
        Librarian(homes / "0").put_in(THURSDAY, "Ali", {table_in(log).hex() for log in logs})
        busy, fetched = _turn_seconds(homes / "0", homes / "new")
    assert 1 < fetched < 1000, "The exchange must last as long as the turns do."
    note = f"{busy * 1000:.0f} ms against {quiet * 1000:.0f} ms; {fetched} games came meanwhile"
    yield "A draw during a full exchange, over a quiet one", busy / quiet, "<=", 1.5, note


def _turn_seconds(host, guest):
    events, flags = Queue(), (*LOOPBACK, "--group", THURSDAY.name)
    with ExitStack() as stack:
        stack.enter_context(Player(events, "host", "--seats", 2, *flags, home=host))
        _, _, table = next_event(events, lambda event: event["event"] == "table")
        at = ("--at", f"127.0.0.1:{table['port']}")
        stack.enter_context(Player(events, "join", table["code"], *at, *flags, home=guest))
        return median(_draws(events)), len(list(guest.glob("games/*")))
