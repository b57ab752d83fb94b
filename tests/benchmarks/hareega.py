"""How many rounds a game of Hareega lasts between `normal` bots, in its long and its short form.

uv run python tests/benchmarks/hareega.py [GAMES]
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import quantiles

from hand_p2p.bots import normal
from hand_p2p.bots.dealer import play_round
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import SEATS_MAX, SEATS_MIN, make_rules


def length(house, seats, number):
    game = Game.new(make_rules("hareega", house), seats)
    while not game.sheet.over:
        seed = f"hareega/{number}/{len(game.sheet.rows)}"
        game, _ = play_round(game, [normal.choose] * seats, seed)
    return len(game.sheet.rows)


def main(games):
    with ProcessPoolExecutor() as pool:
        for name, house in (("long", {}), ("short", {"win_points": 0})):
            for seats in range(SEATS_MIN, SEATS_MAX + 1):
                lengths = pool.map(partial(length, house, seats), range(games))
                low, median, high = quantiles(lengths, n=4)
                middle = f"the middle half from {low:.0f} to {high:.0f}"
                print(f"{name}, {seats} seats: median {median:.0f}, {middle}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
