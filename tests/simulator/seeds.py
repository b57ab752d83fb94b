"""One seed of the simulator, where a worker process can import it."""

import traceback
from collections import Counter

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


def attempt(seed, toy, adversary):
    try:
        return simulate(seed, toy, adversary) + Counter(passed=1)
    except Exception:
        traceback.print_exc()
        return Counter(failed=1)
