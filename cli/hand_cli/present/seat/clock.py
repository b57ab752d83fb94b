"""A turn clock that a player sets for themselves."""

import math

from hand_p2p.peer.scene import Scene

SUMMARY_SECONDS = 20  # Added to a turn that begins behind the score sheet.


class TurnClock:
    def __init__(self) -> None:
        self.seconds = 0  # 0 is off.
        self.seconds_left: int | None = None
        self._deadline = math.inf
        self._timed_turn: object = None

    def set(self, seconds: int) -> None:
        self.seconds, self._timed_turn = seconds, None

    def tick(self, scene: Scene, now: float, *, is_behind_summary: bool) -> float:
        """For how long `seconds_left` will stay as it now is. It is 0 once the time is up."""
        view = scene.view
        if not self.seconds or scene.autoplay or view is None or view.ask is None:
            self.seconds_left = None
            return math.inf
        turn = (scene.table, view.round, len(view.history))  # Both the draw and the play.
        if turn != self._timed_turn:
            allowance = self.seconds + (SUMMARY_SECONDS if is_behind_summary else 0)
            self._timed_turn, self._deadline = turn, now + allowance
        left = max(self._deadline - now, 0)
        self.seconds_left = math.ceil(left)
        return (left % 1 or 1) if left else math.inf
