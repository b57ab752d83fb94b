"""The turn clock: the table's, which the peer enforces, or one that a player sets themselves."""

import math

from hand_cli.present.seat.presence import has_company
from hand_p2p.peer.play.turn_clock import allowance
from hand_p2p.peer.scene import Scene


def may_set_own(scene: Scene) -> bool:
    """A clock of one's own has a bot move unseen, which without hints would be an adviser."""
    return scene.hints and not scene.turn_seconds


class TurnClock:
    def __init__(self) -> None:
        self.seconds = 0  # The player's own. 0 is off.
        self.seconds_left: int | None = None
        self._deadline = math.inf
        self._timed_turn: object = None

    def set(self, seconds: int) -> None:
        self.seconds, self._timed_turn = seconds, None

    def tick(self, scene: Scene, now: float, *, is_reading_score: bool = False) -> float:
        """For how long `seconds_left` will stay as it now is. It is 0 once the time is up."""
        view, seconds = scene.view, self._seconds_for(scene)
        is_held = is_reading_score and (may_set_own(scene) or not has_company(scene))
        if view is None or not seconds or is_held:
            self.seconds_left = self._timed_turn = None
            return math.inf
        # One allowance covers the draw and the play.
        turn = (scene.table, view.round, len(view.history), len(scene.reseats))
        if turn != self._timed_turn:
            self._timed_turn = turn
            self._deadline = now + allowance(seconds, view.history)
        left = max(self._deadline - now, 0)
        self.seconds_left = math.ceil(left)
        return (left % 1 or 1) if left else math.inf

    def _seconds_for(self, scene: Scene) -> int:
        view = scene.view
        if view is None or scene.seat_to_move is None:
            return 0
        mover = scene.players[view.turn]
        if scene.missing or not mover or not mover.is_human or view.turn in scene.covered:
            return 0
        is_ours = view.turn == scene.seat and not scene.autoplay
        return self.seconds if is_ours and may_set_own(scene) else scene.turn_seconds
