"""A player's place at a node: scenes come out, intents go in. All that a table ever touches."""

import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import trio

from hand_p2p.peer.scene import Scene
from hand_p2p.rules.intents import Intent


class SeatChannel:
    def __init__(
        self, scene: Scene, act: Callable[["SeatChannel", Intent], Awaitable[None]]
    ) -> None:
        self.scene = scene
        self._act = act
        self._followers: list[trio.MemorySendChannel[Scene]] = []
        self._changed = trio.Event()

    async def send(self, intent: Intent) -> None:
        """Do this, or raise a `Refusal` and change nothing."""
        await self._act(self, intent)

    @contextmanager
    def scenes(self) -> Iterator[trio.MemoryReceiveChannel[Scene]]:
        """The scene now and then every later one, for a table that must not skip any."""
        send, receive = trio.open_memory_channel[Scene](math.inf)
        send.send_nowait(self.scene)
        self._followers.append(send)
        try:
            yield receive
        finally:
            self._followers.remove(send)

    async def until(self, wanted: Callable[[Scene], object]) -> Scene:
        """The latest scene, once it is as wanted. Scenes in between may be skipped."""
        while not wanted(self.scene):
            await self._changed.wait()
        return self.scene

    def show(self, scene: Scene) -> None:
        """For the node alone."""
        if scene == self.scene:
            return
        self.scene = scene
        for follower in self._followers:
            follower.send_nowait(scene)
        self._changed.set()
        self._changed = trio.Event()
