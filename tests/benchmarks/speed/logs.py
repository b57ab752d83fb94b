"""Saved games: verifying, opening, resuming, and the engine that plays them."""

import tempfile
from functools import cache
from pathlib import Path
from statistics import median

from hand_cli.present.replay.cursor import Cursor
from hand_cli.present.words import Words
from hand_p2p.game.audit import charter_in
from hand_p2p.game.fold import start_chain
from hand_p2p.rules.moves import Draw, Play
from hand_p2p.rules.replay import Replay
from hand_p2p.saved import open_game
from hand_protocol.log.files import LOG_MAGIC, read_blocks
from hand_protocol.log.history import History
from tests.benchmarks.speed import processes
from tests.benchmarks.speed.floor import Floor, best, cpu_seconds, wall_seconds
from tests.benchmarks.speed.peers import gin_rummy_turn_seconds
from tests.game.circle import Circle
from tests.peer.wires import Wires
from tests.simulator.curves import real_curve

solo_game = cache(processes.solo_game)


def verify():
    log, words = solo_game(5)[0], Words()
    open_game(log, verify=False)
    with Floor().noting() as floor:
        open_game(log)
    cpu, bare, wall, first = best(
        lambda: cpu_seconds(lambda: open_game(log)),
        floor.seconds,
        lambda: wall_seconds(lambda: open_game(log)),
        lambda: wall_seconds(lambda: Cursor(open_game(log, verify=False)).told(words)),
    )
    note = f"{cpu:.2f} s of CPU in {wall:.2f} s"
    yield "Verifying five rounds, CPU over its floor", cpu / bare, "<=", 1.3, note
    yield (
        "First screen of a replay over verifying",
        first / wall,
        "<=",
        0.2,
        f"{first * 1000:.0f} ms",
    )

    with tempfile.TemporaryDirectory() as home:
        Path(home, "game.handlog").write_bytes(log)
        screen, verdict = best(
            lambda: processes.seconds_until(b"Stock", home, "replay", "game.handlog", "--ui=plain"),
            lambda: processes.seconds_until(b"OK", home, "verify", "game.handlog"),
        )
    note = f"{screen * 1000:.0f} ms against {verdict:.2f} s"
    yield "The same as commands, with Python's start", screen / verdict, "<=", 0.2, note


def engine():
    record = open_game(solo_game(50)[0], verify=False).replay.record
    turns = sum(len(round.turns) for round in record.rounds)
    ours, theirs = best(lambda: cpu_seconds(lambda: Replay(record)) / turns, gin_rummy_turn_seconds)
    note = f"{1 / ours:,.0f} against {1 / theirs:,.0f}"
    yield "Turns a second, ours over open_spiel's gin rummy", theirs / ours, ">=", 1, note


def long_game():
    (short, short_peak), (long, long_peak) = solo_game(5), solo_game(50)

    def resume(log):
        steps, _ = read_blocks(log, LOG_MAGIC)
        History(start_chain(charter_in(steps[0])), steps)

    sizes = f"the log is {len(long) / len(short):.1f} times as large"
    for name, work in [("Verifying", open_game), ("Resuming", resume)]:
        measures = (
            lambda log=log, work=work: cpu_seconds(lambda: work(log)) for log in (short, long)
        )
        five, fifty = best(*measures, times=2)
        yield f"{name} 50 rounds over 5", fifty / five, "<=", 11, f"{fifty:.1f} s; {sizes}"
    yield "Memory for 50 rounds over 5", long_peak / short_peak, "<=", 1.5, f"{long_peak:.0f} MB"

    with real_curve():
        first = Wires(Circle(seats=2, rounds=50).until("draw", turns=1))
        last = Wires(Circle(seats=2, rounds=50).until("draw", turns=1, rounds=49))
    early, late = zip(
        *((_turn_seconds(first), _turn_seconds(last)) for _ in range(60)), strict=True
    )
    ratio, note = median(late) / median(early), f"{median(late) * 1000:.1f} ms for both nodes"
    yield "A turn in round 50 over one in round 1", ratio, "<=", 1.1, note


def _turn_seconds(wires):
    def turn():
        for _ in range(2):
            match, view = wires.asked()
            match.move(view.seat, Draw() if view.ask == "draw" else Play(False, (), view.hand[0]))
            wires.settle()
            match.view(view.seat)

    return cpu_seconds(turn)
