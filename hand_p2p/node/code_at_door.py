"""The code that a browser must give, at a table or at a score pad."""

from functools import partial

import trio

from hand_p2p.game.errors import as_refusal
from hand_p2p.node.world import World
from hand_p2p.rules.typed import parse_code
from hand_protocol.sync.guessing import GuardedCode, random_code


def guarded_code(code: str, tries: int, world: World) -> GuardedCode:
    draw_code = partial(random_code, world.random_below)
    return GuardedCode(code or draw_code(), draw_code, tries)


def check_code(guard: GuardedCode, typed: str, address: str) -> None:
    """A browser's guesses count as a computer's do."""
    with as_refusal():
        guard.check(parse_code(typed), address, trio.current_time())
