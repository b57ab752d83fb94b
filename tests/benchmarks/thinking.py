"""The CPU time that each level spends on a whole turn: the choice to draw, and the play.

    uv run python tests/benchmarks/thinking.py [GAMES]

Each game has three rounds and runs in a new process, so caches start as cold as a player's.
"""

import sys
from collections import defaultdict
from multiprocessing import get_context
from statistics import median, quantiles
from time import thread_time

from hand_p2p.bots.dealer import play_round
from hand_p2p.bots.levels import LEVELS, choose_move
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import PRESETS, VARIANTS, make_rules

LINEUP = ("hard", "normal", "hard", "easy", "hard")


def timed_game(number):
    variant = VARIANTS[number % len(VARIANTS)]
    seats = 4 if variant == "partners" else 2 + number // len(VARIANTS) % 4
    game = Game.new(make_rules(variant, PRESETS["online"] if number % 3 == 0 else {}, 3), seats)
    turns = defaultdict(float)

    def bot(view):
        level, start = LINEUP[view.turn], thread_time()
        move = choose_move(view, level)
        turns[level, view.round, len(view.history)] += thread_time() - start
        return move

    while not game.sheet.over:
        game, _ = play_round(game, [bot] * seats, f"thinking/{number}/{len(game.sheet.rows)}")
    return [(level, seconds) for (level, *_), seconds in turns.items()]


def main(games):
    with get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        turns = [turn for game in pool.imap(timed_game, range(games)) for turn in game]
    for level in LEVELS:
        times = [seconds * 1e3 for name, seconds in turns if name == level]
        print(
            f"{level}: {len(times)} turns, median {median(times):.1f} ms,",
            f"99th percentile {quantiles(times, n=100)[-1]:.0f} ms, slowest {max(times):.0f} ms",
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 48)
