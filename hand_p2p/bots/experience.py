"""What `hard` has learned about full tables: a small neural network that corrects its prices.

The race is a fair model of two players. With more, it misjudges how the others help and hinder each
other. The network gives the difference between the race's price and how such rounds really went.
"""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from operator import mul

import msgspec
from msgspec import Struct

from hand_p2p.rules.house import House
from hand_p2p.rules.view import View

_SEATS_MIN = 3
_MINIMUMS = range(30, 76)


class Layer(Struct, frozen=True):
    rows: list[list[float]]
    biases: list[float]

    def __call__(self, inputs: Sequence[float]) -> list[float]:
        units = zip(self.rows, self.biases, strict=True)
        return [sum(map(mul, row, inputs), bias) for row, bias in units]


class Experience(Struct, frozen=True):
    layers: tuple[Layer, ...]

    def correction(self, signs: Sequence[float]) -> float:
        """In penalty points, for a choice as `signs.py` describes it."""
        for layer in self.layers[:-1]:
            signs = [value if value > 0 else 0.0 for value in layer(signs)]
        return self.layers[-1](signs)[0]


@cache
def learned() -> Experience:
    data = files(__package__).joinpath("experience.json").read_bytes()
    return msgspec.json.decode(data, type=Experience)


def experience_for(view: View) -> Experience | None:
    return learned() if is_familiar(view) else None


def is_familiar(view: View) -> bool:
    """Whether this table is like those that it learned at. Elsewhere it would only guess."""
    house = view.house
    return (
        view.rules.variant in ("classic", "saudi")
        and sum(map(bool, view.counts)) >= _SEATS_MIN
        and house.minimum in _MINIMUMS
        and house.unopened_penalty in (0, 100)
        and 10 <= house.joker_in_hand <= 20
        and house.win_points == House().win_points
        and not (house.hand_without_lay_offs or house.take_must_meld)
    )
