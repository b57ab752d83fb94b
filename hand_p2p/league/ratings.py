"""Ratings by OpenSkill's Plackett-Luce model. Beating three counts for more than beating one, and
winning with a strong partner for less."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import lcm
from statistics import fmean
from typing import TypeVar

from openskill.models import PlackettLuce

FIRST_RATING = 1000
_SCALE = 40

_Who = TypeVar("_Who", bound=Hashable)
Placing = tuple[float, Sequence[_Who | None]]  # A team's cost and its players. None is a bot.


def ratings_after(games: Iterable[Sequence[Placing[_Who]]]) -> dict[_Who, int]:
    """A bot fills its place as a newcomer would. Without it, its partner would seem to have won
    alone against two."""

    model = PlackettLuce()
    first, skills = (model.mu, model.sigma), dict[_Who | None, tuple[float, float]]()
    for placings in games:
        outcomes = defaultdict(list)
        for teams in _orders(placings):
            before = [[model.rating(*skills.get(who, first)) for who in team] for team in teams]
            for team, ratings in zip(teams, model.rate(before), strict=True):
                for who, rating in zip(team, ratings, strict=True):
                    outcomes[who].append(rating)
        outcomes.pop(None, None)
        for who, ratings in outcomes.items():
            skills[who] = fmean(r.mu for r in ratings), fmean(r.sigma for r in ratings)
    gains = {who: _SCALE * (mu - model.mu) for who, (mu, _) in skills.items() if who is not None}
    return {who: FIRST_RATING + round(gain) for who, gain in gains.items()}


def _orders(placings: Sequence[Placing[_Who]]) -> Iterator[list[Sequence[_Who | None]]]:
    """The model's own rule for ties rates two winners no higher than third place. So teams that
    tie take turns at the places that they share, and get the mean."""
    costs = sorted({cost for cost, _ in placings})
    ties = [[team for cost, team in placings if cost == each] for each in costs]
    for turn in range(lcm(*map(len, ties)) if len(placings) > 1 else 0):
        yield [tie[(at + turn) % len(tie)] for tie in ties for at in range(len(tie))]
