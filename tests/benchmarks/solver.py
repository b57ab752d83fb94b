"""The solver against rummikub-solver, on the same random 15-card hands, in CPU time.

    uv run --group bench python tests/benchmarks/solver.py [HANDS]

That package's rules differ a little, so only speed is compared. No hand is solved twice by a
timed call that counts, and neither side keeps answers.
"""

import sys
from random import Random
from statistics import fmean
from time import process_time, thread_time

from rummikub_solver import RuleSet, SolverMode

from hand_p2p.bots.solver import solve
from hand_p2p.rules.cards import DECK, FACES
from hand_p2p.rules.house import House

HOUSE = House()
CLIMBS = 8
CLIMB_STEPS = 400


def seconds(function, *arguments):
    start = thread_time()
    function(*arguments)
    return thread_time() - start


def peer_solver():
    rules = RuleSet(min_initial_value=50)  # The highest that it allows.
    tile = dict(zip(FACES, rules.tiles, strict=True))

    def state(hand):
        game = rules.new_game()
        game.add_rack(*map(tile.get, hand))
        return game

    return lambda hand, mode: seconds(rules.solve, state(hand), mode)


def slowest_hand(random):
    """Climb toward the hand that takes longest, since random hands seldom come near it."""

    def cost(hand):
        return min(seconds(solve, hand, HOUSE) for _ in range(2))

    tops = []
    for _ in range(CLIMBS):
        hand = ["JK", "JK", *random.sample(FACES[:-1], 13)]
        best = cost(hand)
        for _ in range(CLIMB_STEPS):
            changed = list(hand)
            changed[random.randrange(15)] = card = random.choice(FACES)
            if changed.count(card) <= 2 and (took := cost(changed)) > best:
                hand, best = changed, took
        tops.append((best, hand))
    return max(tops)


def main(count):
    random, peer = Random(1), peer_solver()
    modes = (SolverMode.TILE_COUNT, SolverMode.INITIAL)
    start = process_time()
    for jokers in range(3):
        solve(["AS", *["JK"] * jokers], HOUSE)
    print(f"building the tables of melds, once: {(process_time() - start) * 1e3:.0f} ms")
    for mode in modes:
        peer(random.sample(DECK, 15), mode)

    hands = [random.sample(DECK, 15) for _ in range(count)]
    ours = [seconds(solve, hand, HOUSE) for hand in hands]
    took, worst = max(zip(ours, hands, strict=True))
    print(f"{count} hands: {fmean(ours) * 1e6:.1f} µs each")
    print(f"  the slowest: {took * 1e6:.0f} µs for {' '.join(sorted(worst))}")
    for mode in modes:
        theirs = fmean(peer(hand, mode) for hand in hands)
        print(f"rummikub-solver, {mode.name}: {theirs * 1e3:.2f} ms, {theirs / fmean(ours):.0f}x")
    took, worst = slowest_hand(random)
    print(f"the slowest that a search finds: {took * 1e3:.1f} ms for {' '.join(sorted(worst))}")
    print(f"  rummikub-solver on it: {peer(worst, modes[0]) * 1e3:.1f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
