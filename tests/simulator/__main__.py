"""Runs the simulator over a range of seeds, and prints what they exercised."""

import argparse
import os
import sys
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.simulator.curves import real_curve, toy_curve
from tests.simulator.world import World


def simulate(seed, toy, adversary=False):
    """On failure, the error carries the command that repeats it."""
    try:
        with toy_curve() if toy else real_curve():
            return World(seed, adversary=adversary).run()
    except Exception as error:
        flags = f"--first {seed} --seeds 1" + " --toy-curve" * toy + " --adversary" * adversary
        error.add_note(f"Repeat with: uv run python -m tests.simulator {flags}")
        raise


def _attempt(seed, toy, adversary):
    try:
        return simulate(seed, toy, adversary) + Counter(passed=1)
    except Exception:
        traceback.print_exc()
        return Counter(failed=1)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.simulator", description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=1000)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--toy-curve", action="store_true", help="faster, with no real secrecy")
    parser.add_argument("--adversary", action="store_true", help="a coalition at every table")
    flags = parser.parse_args()
    seeds = range(flags.first, flags.first + flags.seeds)
    with ProcessPoolExecutor(flags.workers) as pool:
        runs = list(
            pool.map(partial(_attempt, toy=flags.toy_curve, adversary=flags.adversary), seeds)
        )
    counts = sum(runs, Counter())
    for name in counts:
        if name.startswith("most "):
            counts[name] = max(run[name] for run in runs)
    for name, count in sorted(counts.items()):
        print(f"{count:9,}  {name}")
    return bool(counts["failed"])


if __name__ == "__main__":
    sys.exit(main())
