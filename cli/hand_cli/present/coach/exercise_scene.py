"""The scene of a table that is there to learn at. It has no log, and nothing at it is counted."""

from typing import Literal

from hand_cli.present.words import Said
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.moves import Move

ExerciseKind = Literal["practice", "puzzle", "lesson"]
Way = Literal["again", "next", "show"]  # Each is sent as a `Vote` about it.


class ExerciseScene(Scene, frozen=True, kw_only=True):
    kind: ExerciseKind
    title: Said
    told: Said | None = None  # In place of the usual prompt, or at the end with the result.
    ways: tuple[Way, ...] = ()  # What the player can do besides moving, the likeliest first.
    shown: Move | None = None  # The move to light.
    sentences: tuple[Said, ...] = ()  # One for each of its steps, if it must be followed.
