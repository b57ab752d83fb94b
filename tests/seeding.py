"""Each test has a seed, from which every node that it starts draws its secrets.

Run as a module, this is `hand-p2p` with a seed for its first argument.
"""

import itertools
import os
import sys
from functools import partial
from random import Random

from hand_cli import main
from hand_cli.commands import seat_flags
from hand_cli.launch import Launch
from hand_p2p.node.world import World

RUN_SEED = os.environ.get("HAND_P2P_TEST_SEED", "0")

_seeds = (f"{RUN_SEED} {number}" for number in itertools.count())


def begin(test):
    """A test's deals must not depend on which tests ran before it."""
    global _seeds
    _seeds = (f"{RUN_SEED} {test} {number}" for number in itertools.count())


def seeded_world(seed=None):
    random = Random(seed or next(_seeds))
    return World(random_bytes=random.randbytes, random_below=random.randrange)


def seeded_command(name=None):
    return sys.executable, "-P", __file__, f"{RUN_SEED} {name}" if name else next(_seeds)


if __name__ == "__main__":
    seat_flags.Launch = partial(Launch, world=seeded_world(sys.argv.pop(1)))
    main.main()
