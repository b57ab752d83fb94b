"""Runs simulated years over a range of seeds, and prints what they exercised."""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.simulator.seeds import attempt
from tests.year.year import simulate


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.year", description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=300)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    flags = parser.parse_args()
    with ProcessPoolExecutor(flags.workers) as pool:
        seeds = range(flags.first, flags.first + flags.seeds)
        counts = sum(pool.map(partial(attempt, simulate), seeds), Counter())
    for name, count in sorted(counts.items()):
        print(f"{count:9,}  {name}")
    return bool(counts["failed"])


if __name__ == "__main__":
    sys.exit(main())
