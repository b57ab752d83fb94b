"""A person's place at a node: scenes come out, and intents go in."""

import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import trio

from hand_p2p.peer.scene import Scene
from hand_p2p.rules.intents import Intent
from hand_p2p.tasks import Signal


class SeatChannel:
    def __init__(self, scene: Scene, send: Callable[[Intent], Awaitable[None]]) -> None:
        """`send` has the peer do something, or raises a `Refusal` and changes nothing."""
        self.scene = scene
        self.send = send
        self._followers: list[trio.MemorySendChannel[Scene]] = []
        self._changed = Signal()

    @contextmanager
    def scenes(self) -> Iterator[trio.MemoryReceiveChannel[Scene]]:
        """The scene now and then every later one, for a reader that must not skip any."""
        send, receive = trio.open_memory_channel[Scene](math.inf)
        send.send_nowait(self.scene)
        self._followers.append(send)
        try:
            yield receive
        finally:
            self._followers.remove(send)

    async def until(self, wanted: Callable[[Scene], object]) -> Scene:
        """The latest scene, once it is as wanted. Scenes in between may be skipped."""
        await self._changed.until(lambda: wanted(self.scene))
        return self.scene

    def show(self, scene: Scene) -> None:
        if scene != self.scene:
            self.scene = scene
            for follower in self._followers:
                follower.send_nowait(scene)
            self._changed.notify()
