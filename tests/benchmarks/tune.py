"""Fits the hard bot's weights by playing, and prints them for hand_p2p/bots/weights.py.

    uv run --group bench python tests/benchmarks/tune.py turns --steps 3 --save weights.json
    uv run --group bench python tests/benchmarks/tune.py race --steps 2000 --load weights.json
    uv run --group bench python tests/benchmarks/tune.py check --steps 500 --load weights.json

It plays without the network, which the trainer must then fit again.
Its seeds are negative, and the manual's figures use seeds from 1.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path
from random import Random

import msgspec
import numpy as np
from msgspec.structs import asdict, replace

from hand_p2p.bots import hard, normal
from hand_p2p.bots.arena import Pairing, estimate
from hand_p2p.bots.dealer import play_round
from hand_p2p.bots.shape import SURVIVAL
from hand_p2p.bots.weights import WEIGHTS, Traits
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.moves import Play

ROUNDS_A_FIT = 4000
LOOK_AHEAD = 0.6  # The lambda of temporal-difference learning.
NUDGE = 0.3  # How far each weight is moved to feel its slope, as a logarithm.
RATE = 0.00007

# "new" has the weights being tried, and "old" those that the run began with.
TABLES = [
    ("classic", "new normal"),
    ("classic", "new normal"),
    ("classic", "new old"),
    ("classic", "new normal normal"),
    ("classic", "new normal normal normal"),
    ("classic", "new normal old normal"),
    ("saudi", "new normal normal normal"),
    ("partners", "new normal new normal"),
]


def race_alone(view, weights):
    return hard.decide(view, weights, None)[0]


def bots(new, old):
    new, old = (partial(race_alone, weights=weights) for weights in (new, old))
    return {"new": new, "old": old, "normal": normal.choose}


def gain(table, seed, block, new, old):
    variant, lineup = table
    match = Pairing(make_rules(variant), tuple(lineup.split()), seed)
    return match.play(block, bots(new, old))["new"]["gain"]


def trails(weights, seed):
    """For each hard seat of a round: its hand's traits after each turn, and whether it won."""
    variant, lineup = Random(seed).choice(TABLES)
    traits = defaultdict(list)

    def watched(view):
        move, choice = hard.decide(view, weights, None)
        if isinstance(move, Play) and choice:
            traits[view.turn].append(choice.plan.traits)
        return move

    seats = [normal.choose if name == "normal" else watched for name in lineup.split()]
    game, _ = play_round(Game.new(make_rules(variant), len(seats)), seats, seed)
    winner = game.sheet.rows[-1].winner
    return [(np.array(trail, float), seat == winner) for seat, trail in traits.items()]


def fit_turns(weights, seed):
    """Make each turn's estimate agree with the estimates after it, and at last with the finish."""
    played = [trail for n in range(ROUNDS_A_FIT) for trail in trails(weights, f"{seed}/{n}")]
    traits = np.vstack([trail if won else trail[:-1] for trail, won in played])
    turns = np.array(weights.turns)
    for _ in range(25):
        targets = np.concatenate([returns(SURVIVAL ** (t @ turns), won) for t, won in played])
        chances = SURVIVAL ** (traits @ turns)
        slopes = traits * (chances * np.log(SURVIVAL))[:, None]
        turns += np.linalg.lstsq(slopes, targets - chances, rcond=None)[0]
    print("error", np.std(targets - chances))
    return replace(weights, turns=Traits(*(float(f"{value:.3g}") for value in turns)))


def returns(chances, won):
    """The discounted chance of going out, as the rest of the round showed it."""
    ahead = 1.0 if won else chances[-1]
    found = []
    for chance in (chances if won else chances[:-1])[::-1]:
        found.append(SURVIVAL * ahead)
        ahead = LOOK_AHEAD * found[-1] + (1 - LOOK_AHEAD) * chance
    return found[::-1]


def fit_race(start, seed, steps):
    """SPSA: nudge all the weights at once, both ways on the same cards, and follow the better."""
    names = [name for name in asdict(start) if name not in ("turns", "hareega_point")]
    random, shift = np.random.default_rng(-seed), np.zeros(len(names))

    def shifted(by):
        values = np.exp(by) * [getattr(start, name) for name in names]
        return replace(start, **{n: float(f"{v:.3g}") for n, v in zip(names, values, strict=True)})

    for step in range(steps):
        nudge = NUDGE * random.choice((-1, 1), len(names))
        play = partial(gain, TABLES[step % len(TABLES)], seed, step, old=start)
        shift += RATE * (play(shifted(shift + nudge)) - play(shifted(shift - nudge))) / nudge / 2
        if step % 100 == 99 or step == steps - 1:
            yield shifted(shift)


def check(weights, seed, blocks):
    for table in dict.fromkeys(TABLES):
        result = estimate([gain(table, seed, block, weights, WEIGHTS) for block in range(blocks)])
        print(*table, f"{result.mean:+.1f} ± {result.high - result.mean:.1f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("job", choices=["turns", "race", "check"])
    parser.add_argument("--steps", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--load", type=Path)
    parser.add_argument("--save", type=Path)
    args = parser.parse_args()
    seed, weights = -abs(args.seed), WEIGHTS
    if args.load:
        weights = msgspec.json.decode(args.load.read_bytes(), type=type(WEIGHTS))

    def report(weights):
        print(weights, flush=True)
        if args.save:
            args.save.write_bytes(msgspec.json.encode(weights))

    if args.job == "check":
        check(weights, seed, args.steps)
    elif args.job == "race":
        for fitted in fit_race(weights, seed, args.steps):
            report(fitted)
    else:
        for step in range(args.steps):
            weights = fit_turns(weights, f"{seed}/{step}")
            report(weights)


if __name__ == "__main__":
    main()
