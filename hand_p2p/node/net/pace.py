"""A bound on how often work is done that anyone on the network can ask for."""

import trio


class Pace:
    """Each job books some time, and the next waits until little enough is booked ahead."""

    def __init__(self, ahead_seconds: float) -> None:
        self._ahead_seconds = ahead_seconds
        self._booked_until = trio.current_time()
        self._queue = trio.StrictFIFOLock()

    async def book(self, seconds: float) -> None:
        async with self._queue:
            await trio.sleep_until(self._booked_until - self._ahead_seconds)
            self._booked_until = max(self._booked_until, trio.current_time()) + seconds

    def forgive(self, seconds: float) -> None:
        self._booked_until -= seconds
