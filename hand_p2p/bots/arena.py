"""Duplicate matches: each deal is played once for each rotation of the seats, so luck cancels.

Rounds on the same cards are not independent. So results are averaged over a block, which is one
deal in all its rotations, and the intervals come from the spread between blocks.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import ceil, sqrt
from statistics import NormalDist, fmean, stdev

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.bots.dealer import Bot, play_round
from hand_p2p.bots.levels import BOTS
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import ROUNDS_MAX, Rules
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.scoring import partner
from hand_p2p.rules.sheet import Sheet

# Hareega's burns need a sheet that runs on, so its block is several deals.
_HAREEGA_DEALS = 10
_BLOCKS_MIN = 2
_Z = NormalDist().inv_cdf(0.975)

Block = dict[str, dict[str, float]]  # By level and then by measure: the mean for a seat in a round.


class Estimate(Struct, frozen=True):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class Pairing(Struct, frozen=True):
    rules: Rules
    lineup: tuple[str, ...]  # The level in each seat.
    seed: int

    @property
    def rotations(self) -> list[tuple[str, ...]]:
        lineup = self.lineup
        return list(dict.fromkeys(lineup[seat:] + lineup[:seat] for seat in range(len(lineup))))

    @property
    def block_deals(self) -> int:
        return _HAREEGA_DEALS if self.rules.variant == "hareega" else 1

    @property
    def block_rounds(self) -> int:
        return self.block_deals * len(self.rotations)

    def blocks_for(self, rounds: int) -> int:
        return max(ceil(rounds / self.block_rounds), _BLOCKS_MIN)

    def play(self, block: int, bots: Mapping[str, Bot] = BOTS) -> Block:
        """One block. It depends on the seed and its own number alone, so any core may play it."""
        found: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in self.lineup}
        for lineup in self.rotations:
            for before, after in self._rounds(lineup, bots, block):
                for seat, level in enumerate(lineup):
                    for measure, value in _measures(before, after, seat, lineup):
                        found[level][measure].append(value)
        return {
            level: {measure: fmean(values) for measure, values in measures.items()}
            for level, measures in found.items()
        }

    def _rounds(
        self, lineup: Sequence[str], bots: Mapping[str, Bot], block: int
    ) -> Iterator[tuple[Sheet, Sheet]]:
        sheet = blank = Game.new(replace(self.rules, rounds=ROUNDS_MAX), len(lineup)).sheet
        for deal in range(self.block_deals):
            # With no last round the seed picks the dealer, so the rotations stay duplicates.
            seed = f"{self.seed}/{block}/{deal}"
            try:
                game, _ = play_round(Game(sheet), [bots[level] for level in lineup], seed)
            except Refusal as failure:
                facts = {"seed": self.seed, "deal": seed, "lineup": lineup}
                raise Refusal("arena_bot_failed", cause=failure, **facts) from None
            yield sheet, game.sheet
            sheet = blank if game.sheet.over else game.sheet


def _measures(
    before: Sheet, after: Sheet, seat: int, lineup: tuple[str, ...]
) -> Iterator[tuple[str, float]]:
    row = after.rows[-1]
    team = (seat, partner(seat)) if after.rules.variant == "partners" else (seat,)
    penalty = fmean(row.penalties[member] for member in team)
    rivals = [
        other for other, level in enumerate(lineup) if level != lineup[seat] and other not in team
    ]
    yield "win_rate", row.winner in team
    yield "hand_rate", row.winner in team and row.hand
    yield "penalty", penalty
    if rivals:
        yield "gain", fmean(row.penalties[other] for other in rivals) - penalty
    if before.points is not None and after.points is not None:
        won = [now - then for now, then in zip(after.points, before.points, strict=True)]
        yield "points", won[seat]
        if rivals:
            yield "points_gain", won[seat] - fmean(won[other] for other in rivals)


def standings(blocks: Sequence[Block]) -> dict[str, dict[str, Estimate]]:
    return {
        level: {name: estimate([block[level][name] for block in blocks]) for name in measures}
        for level, measures in blocks[0].items()
    }


def estimate(samples: Sequence[float]) -> Estimate:
    mean = fmean(samples)
    margin = _student(len(samples) - 1) * stdev(samples) / sqrt(len(samples))
    return Estimate(mean, mean - margin, mean + margin)


def _student(freedom: int) -> float:
    """Student's t at 97.5%: from a table while it is steep, then by Cornish-Fisher."""
    steep = (12.706, 4.303, 3.182, 2.776, 2.571)
    if freedom <= len(steep):
        return steep[freedom - 1]
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    return _Z + first / freedom + second / freedom**2
