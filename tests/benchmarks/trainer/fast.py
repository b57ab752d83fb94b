"""Rounds of Classic and Saudi between `hard` and `normal`, played by the C++ in this folder.

It is a port, kept only because training needs millions of rounds. `tests/bots/test_experience.py`
holds it to the same choices and prices as the Python.
"""

import ctypes
import subprocess
from pathlib import Path
from random import Random

import numpy as np
from msgspec import structs

from hand_p2p.bots.experience import Experience
from hand_p2p.bots.weights import WEIGHTS
from hand_p2p.rules.cards import DECK, FACES
from hand_p2p.rules.house import House

SIGNS = 74
_CHOICES_MAX = 2000
_FLAGS = ("-std=gnu++20", "-O3", "-march=native", "-ffp-contract=off", "-shared", "-fPIC")


def build(folder: Path) -> Path:
    source, library = Path(__file__).with_name("play.cpp"), folder / "play.so"
    subprocess.run(["g++", *_FLAGS, source, "-o", library], check=True)
    return library


class FastTable:
    def __init__(self, library: Path, experience: Experience | None) -> None:
        self._play = ctypes.CDLL(str(library)).play_round
        traits, *others = structs.astuple(WEIGHTS)
        self._weights = np.array([*traits, *others], np.float64)
        layers = experience.layers if experience else ()
        self._sizes = np.array([SIGNS, *(len(layer.rows) for layer in layers)], np.intc)
        parts = [np.append(layer.biases, np.transpose(layer.rows)) for layer in layers]
        self._numbers = np.concatenate([[], *parts]).astype(np.float32)
        self._rows = np.zeros((_CHOICES_MAX, 2 + SIGNS), np.float32)

    def play(
        self, house: House, learners: list[bool], seed: str, curiosity: float = 0
    ) -> tuple[np.ndarray, list[int]]:
        """A row for each choice (the seat, the price and the signs), and each seat's penalty.

        The cards are those that `dealer.play_round` deals for the seed, until a reshuffle.
        """
        random, seats = Random(seed), len(learners)
        deck = np.array(random.sample(range(len(DECK)), len(DECK)), np.intc) % len(FACES)
        rules = (house.minimum, house.rising_minimum, house.joker_in_hand, house.unopened_penalty)
        penalties = np.zeros(seats, np.intc)
        count = self._play(
            self._weights.ctypes,
            np.array(rules, np.intc).ctypes,
            seats,
            random.choice(range(seats)),
            deck.ctypes,
            sum(learns << seat for seat, learns in enumerate(learners)),
            len(self._sizes) - 1,
            self._sizes.ctypes,
            self._numbers.ctypes,
            ctypes.c_double(curiosity),
            ctypes.c_uint64(random.getrandbits(64)),
            self._rows.ctypes,
            _CHOICES_MAX,
            penalties.ctypes,
        )
        return self._rows[:count].copy(), penalties.tolist()
