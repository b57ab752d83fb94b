"""How many turns a hand needs to go out, from its shape alone.

The hand is reduced to a count of loose cards, its prospects and its jokers. A small Markov chain
over such shapes then gives the time to finish.
"""

from functools import lru_cache
from math import log

# A prospect is a pair, or one card a gap away from a run: (outs, cards held). Best first.
Prospects = tuple[tuple[int, int], ...]

PROSPECTS_MAX = 4
_UNSEEN = 75
SURVIVAL = 0.88  # The chance that a round lasts another turn. Late finishes count for less.
_WITH_FIRE = 1.6  # An out is likelier for a player who may also take it from the fire.
_ENDS_MAX = 16
_NEW_ENDS = 2
_NEW_PAIR = (3, 2)
_PAIRING_OUTS = 8


def turns_to_finish(
    loose: int, prospects: Prospects, ends: int, jokers: int, opened: bool
) -> float:
    """`ends` counts the unseen cards that would extend a meld."""
    chance = _chance(loose, _fitting(prospects, loose), min(ends, _ENDS_MAX), jokers, opened)
    return log(chance, SURVIVAL)


@lru_cache(maxsize=50_000)
def _chance(loose: int, prospects: Prospects, ends: int, jokers: int, opened: bool) -> float:
    """The chance of going out before the round ends."""
    if _is_complete(loose, prospects, jokers):
        return SURVIVAL
    # Each useful draw: its outs, whether anyone would throw it, and the shape that it leaves.
    draws = [(max(ends, 1), True, loose - 1, prospects, max(ends - 1, 0), jokers)]
    if jokers < 2:
        draws.append((1, False, loose - 1, prospects, ends, jokers + 1))
    for place, (outs, held) in enumerate(prospects):
        if loose > held:
            others = prospects[:place] + prospects[place + 1 :]
            more_ends = min(ends + _NEW_ENDS * (held - 1), _ENDS_MAX)
            draws.append((outs, True, loose - held - 1, others, more_ends, jokers))
    singles = loose - sum(held for _, held in prospects)
    if singles >= 2 and len(prospects) < PROSPECTS_MAX:
        paired = tuple(sorted((*prospects, _NEW_PAIR), reverse=True))
        draws.append((_PAIRING_OUTS * min(singles, 4), False, loose, paired, ends, jokers))

    moving = gain = 0.0
    for outs, thrown, left, kept, open_ends, wild in draws:
        kept = _fitting(kept, left)
        done = _is_complete(left, kept, wild)
        odds = outs / _UNSEEN * (_WITH_FIRE if thrown and (opened or done) else 1)
        moving += odds
        gain += odds * (1 if done else _chance(left, kept, open_ends, wild, opened))
    return SURVIVAL * gain / (max(moving, 1) - SURVIVAL * max(1 - moving, 0))


def _fitting(prospects: Prospects, loose: int) -> Prospects:
    """The best prospects that so many loose cards have room for."""
    kept = []
    for prospect in prospects[:PROSPECTS_MAX]:
        if prospect[1] <= loose:
            kept.append(prospect)
            loose -= prospect[1]
    return tuple(kept)


def _is_complete(loose: int, prospects: Prospects, jokers: int) -> bool:
    if loose > 2 * jokers:
        return False
    covered = sum(sorted((held for _, held in prospects), reverse=True)[:jokers])
    return loose <= max(covered, jokers - 1)
