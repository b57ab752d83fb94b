"""Fits the hard bot's network by playing, and writes it in the form of bots/experience.json.

    uv run --group bench python tests/benchmarks/learn.py better.json --batches 20

It starts from today's network, or with --fresh from none. Its seeds are its own.
"""

import argparse
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from random import Random

import msgspec
import numpy as np

from hand_p2p.bots import hard, normal
from hand_p2p.bots.dealer import play_round
from hand_p2p.bots.experience import Experience, Layer, learned
from hand_p2p.bots.weights import WEIGHTS
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules

HIDDEN = (64, 24)
LOOK_AHEAD = 0.5  # The lambda of temporal-difference learning.
CURIOSITY = 1.5  # Noise on each price, in points, so that near misses get tried too.
POINTS = 30  # The unit in which the network is fitted.
RATE = 0.0003
PASSES = 4
MINIBATCH = 128


class Curious:
    def __init__(self, experience, random):
        self._experience, self._random = experience, random

    def correction(self, signs):
        known = self._experience.correction(signs) if self._experience else 0
        return known + self._random.gauss(0, CURIOSITY)


def any_table(random):
    """The rules, and which seats learn. The others play as `normal`."""
    house = {}
    if random.random() < 0.12:
        house |= {"joker_in_hand": random.choice((15, 20)), "unopened_penalty": 100}
    if random.random() < 0.04:
        house["minimum"] = random.randint(30, 75)
    seats, share = random.choices((3, 4, 5), (15, 70, 15))[0], (random.random() < 0.2) * 2 / 3
    learners = [seat == 0 or random.random() < share for seat in range(seats)]
    return make_rules(random.choice(("classic", "saudi")), house), learners


def lessons(experience, seed):
    """Each choice of one round: its signs, and the correction that the rest of the round shows."""
    random, trails = Random(seed), defaultdict(list)
    rules, learners = any_table(random)

    def learner(view):
        move, choice = hard.decide(view, WEIGHTS, Curious(experience, random))
        if choice:
            trails[view.turn].append(choice.signs)
        return move

    bots = [learner if learns else normal.choose for learns in learners]
    penalties = play_round(Game.new(rules, len(bots)), bots, seed)[0].sheet.rows[-1].penalties
    found = []
    for seat, trail in trails.items():
        ahead = (sum(penalties) - penalties[seat]) / (len(bots) - 1) - penalties[seat]
        for signs in reversed(trail):
            found.append((*signs, ahead - signs[0]))  # The first sign is the race's price.
            price = signs[0] + (experience.correction(signs) if experience else 0)
            ahead = LOOK_AHEAD * ahead + (1 - LOOK_AHEAD) * price
    return found


class Fit:
    """Adam on a network whose inputs are centred and scaled as in the first batch."""

    def __init__(self, experience, signs, random):
        self._mean, self._spread = signs.mean(0), np.maximum(signs.std(0), 0.02)
        if experience:
            rows = [np.array(layer.rows) for layer in experience.layers]
            biases = [np.array(layer.biases) for layer in experience.layers]
            rows[0], biases[0] = rows[0] * self._spread, biases[0] + rows[0] @ self._mean
            rows[-1], biases[-1] = rows[-1] / POINTS, biases[-1] / POINTS
        else:
            sizes = pairwise((len(self._mean), *HIDDEN, 1))
            rows = [random.normal(0, ins**-0.5, (outs, ins)) * (outs > 1) for ins, outs in sizes]
            biases = [np.zeros(len(layer)) for layer in rows]
        self._rows, self._biases = rows, biases
        self._moments = [np.zeros((2, *values.shape)) for values in rows + biases]
        self._steps = 0

    def step(self, signs, targets, rate):
        """Returns the errors, in points."""
        levels = [(signs - self._mean) / self._spread]
        for rows, biases in zip(self._rows, self._biases, strict=True):
            sums = levels[-1] @ rows.T + biases
            levels.append(np.maximum(sums, 0))
        blame = errors = sums - targets[:, None] / POINTS
        of_rows, of_biases = [], []
        for rows, level in zip(self._rows[::-1], levels[-2::-1], strict=True):
            of_rows.insert(0, blame.T @ level / len(signs))
            of_biases.insert(0, blame.mean(0))
            blame = blame @ rows * (level > 0)
        self._steps += 1
        everything = zip(self._rows + self._biases, of_rows + of_biases, self._moments, strict=True)
        for values, slope, (mean, square) in everything:
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            values -= rate * mean / (np.sqrt(square / (1 - 0.999**self._steps)) + 1e-6)
        return errors[:, 0] * POINTS

    def experience(self):
        rows, biases = list(self._rows), list(self._biases)
        rows[0] = rows[0] / self._spread
        biases[0] = biases[0] - rows[0] @ self._mean
        rows[-1], biases[-1] = rows[-1] * POINTS, biases[-1] * POINTS
        short = np.vectorize(lambda value: float(f"{value:.5g}"))
        layers = zip(rows, biases, strict=True)
        return Experience(tuple(Layer(short(r).tolist(), short(b).tolist()) for r, b in layers))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("save", type=Path)
    parser.add_argument("--batches", type=int, default=20)
    parser.add_argument("--rounds", type=int, default=10_000, help="in each batch")
    parser.add_argument("--fresh", action="store_true")
    args = parser.parse_args()
    experience, fit, random = None if args.fresh else learned(), None, np.random.default_rng(0)
    for batch in range(args.batches):
        seeds = [f"learn/{batch}/{number}" for number in range(args.rounds)]
        with ProcessPoolExecutor() as pool:
            rounds = pool.map(partial(lessons, experience), seeds, chunksize=20)
            table = np.array([lesson for found in rounds for lesson in found], float)
        fit = fit or Fit(experience, table[:, :-1], random)
        for _ in range(PASSES):
            parts = np.array_split(random.permutation(table), len(table) // MINIBATCH + 1)
            rate = RATE * (1 - batch / args.batches)
            errors = np.concatenate([fit.step(part[:, :-1], part[:, -1], rate) for part in parts])
        experience = fit.experience()
        args.save.write_bytes(msgspec.json.encode(experience))
        print(f"batch {batch + 1}: error {np.sqrt(np.mean(errors**2)):.1f}", flush=True)


if __name__ == "__main__":
    main()
