"""A bound on how often something may happen: chat, wrong codes, handshakes, a page's requests."""

import heapq


class RateLimit:
    """There are `slots`, and each use holds one for a while.

    Holding each of ten slots for five seconds allows ten uses in any five seconds. A costlier use
    holds its slot for longer.
    """

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._held_until: list[float] = []

    def free_slots(self, now: float) -> int:
        while self._held_until and self._held_until[0] <= now:
            heapq.heappop(self._held_until)
        return self._slots - len(self._held_until)

    def wait_seconds(self, now: float) -> float:
        return 0 if self.free_slots(now) > 0 else self._held_until[0] - now

    def use(self, now: float, hold_seconds: float) -> bool:
        """False, with nothing used, if no slot is free."""
        if self.free_slots(now) <= 0:
            return False
        heapq.heappush(self._held_until, now + hold_seconds)
        return True

    def clear(self) -> None:
        self._held_until.clear()
