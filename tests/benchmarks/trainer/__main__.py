"""Trains the hard bot's network from nothing, by playing, and writes it as bots/experience.json.

    uv run python -m tests.benchmarks.trainer hand_p2p/bots/experience.json

It needs g++. Its seeds are its own, and the result does not depend on the number of cores.
"""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import msgspec
import numpy as np

from hand_p2p.bots.experience import Experience
from hand_p2p.rules.house import House, make_rules
from tests.benchmarks.trainer.fast import FastTable, build
from tests.benchmarks.trainer.fitting import Fit

LOOK_AHEAD = 0.5  # The lambda of temporal-difference learning.
CURIOSITY = 1.0  # Noise on each price, in points, so that near misses get tried too.
BATCHES = 400
BATCH_ROUNDS = 5000
PARTS = 10  # Of a batch, to share among the cores.
RATE = 0.0005
MINIBATCH = 256
REMEMBERED_BATCHES = 3


def any_table(random: Random) -> tuple[House, list[bool]]:
    """The rules, and which seats learn. The others play as `normal`."""
    house: dict[str, object] = {}
    if random.random() < 0.12:
        house |= {"joker_in_hand": random.choice((15, 20)), "unopened_penalty": 100}
    if random.random() < 0.04:
        house["minimum"] = random.randint(30, 75)
    seats, share = random.choices((3, 4, 5), (15, 70, 15))[0], (random.random() < 0.2) * 2 / 3
    learners = [seat == 0 or random.random() < share for seat in range(seats)]
    return make_rules(random.choice(("classic", "saudi")), house).house, learners


def lessons(library: Path, experience: Experience | None, batch: int, part: int) -> np.ndarray:
    """A row for each choice: the correction that the rest of its round shows, and its signs."""
    table, found = FastTable(library, experience), []
    for number in range(part, BATCH_ROUNDS, PARTS):
        house, learners = any_table(Random(f"table/{batch}/{number}"))
        rows, penalties = table.play(house, learners, f"learn/{batch}/{number}", CURIOSITY)
        ahead = [(sum(penalties) - own) / (len(penalties) - 1) - own for own in penalties]
        for row in rows[::-1]:
            seat, price, race_price = int(row[0]), *row[1:3].tolist()
            row[1] = ahead[seat] - race_price
            ahead[seat] = LOOK_AHEAD * ahead[seat] + (1 - LOOK_AHEAD) * price
        found.append(rows[:, 1:])
    return np.concatenate(found)


def train(library: Path, save: Path, batches: int, jobs: int | None) -> None:
    experience, fit, random = None, None, np.random.default_rng(0)
    recent: list[np.ndarray] = []
    with ProcessPoolExecutor(jobs) as pool:
        for batch in range(batches):
            parts = pool.map(partial(lessons, library, experience, batch), range(PARTS))
            recent = [*recent, np.concatenate(list(parts))][-REMEMBERED_BATCHES:]
            table = random.permutation(np.concatenate(recent))
            fit = fit or Fit(table[:, 1:], random)
            for part in np.array_split(table, len(table) // MINIBATCH):
                fit.step(part[:, 1:], part[:, 0], RATE * (1 - batch / batches))
            experience = fit.experience()
            save.write_bytes(msgspec.json.encode(experience).replace(b"],", b"],\n") + b"\n")
            print(f"batch {batch + 1} of {batches}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("save", type=Path)
    parser.add_argument("--batches", type=int, default=BATCHES, help=f"of {BATCH_ROUNDS} rounds")
    parser.add_argument("--jobs", type=int, help="the cores to use; all if not given")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        train(build(Path(folder)), args.save, args.batches, args.jobs)


if __name__ == "__main__":
    main()
