"""Compares networks on the same deals, one `hard` against three `normal`, faster than the arena.

uv run python -m tests.benchmarks.trainer.compare hand_p2p/bots/experience.json other.json
"""

import argparse
import tempfile
from pathlib import Path

import msgspec
import numpy as np

from hand_p2p.bots.arena import estimate
from hand_p2p.bots.experience import Experience
from hand_p2p.rules.house import make_rules
from tests.benchmarks.trainer.fast import FastTable, build


def gains(table: FastTable, variant: str, rounds: int, seed: int) -> np.ndarray:
    house, learners = make_rules(variant).house, [True, False, False, False]
    seeds = (f"compare/{seed}/{number}" for number in range(rounds))
    penalties = np.array([table.play(house, learners, each)[1] for each in seeds])
    return penalties[:, 1:].mean(1) - penalties[:, 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("networks", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        library = build(Path(folder))
        for variant in ("classic", "saudi"):
            first = None
            for path in args.networks:
                table = FastTable(library, msgspec.json.decode(path.read_bytes(), type=Experience))
                found = gains(table, variant, args.rounds, args.seed)
                first = found if first is None else first
                gain, lead = estimate(found.tolist()), estimate((found - first).tolist())
                print(
                    f"{variant} {path}: gains {gain.mean:.1f} ± {gain.high - gain.mean:.1f}, "
                    f"{lead.mean:+.1f} ± {lead.high - lead.mean:.1f} on the first"
                )


if __name__ == "__main__":
    main()
