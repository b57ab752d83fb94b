"""Rung whenever a page may need a new picture. Nothing polls, so an idle table does no work."""

from collections.abc import Callable

import trio


class Bell:
    def __init__(self) -> None:
        self.next_ring = trio.Event()

    def ring(self) -> None:
        self.next_ring.set()
        self.next_ring = trio.Event()

    async def until(self, wanted: Callable[[], object]) -> None:
        while not wanted():
            await self.next_ring.wait()
