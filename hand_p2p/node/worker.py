"""The one thread that touches the peer and its files, so that proofs and syncs never hold up the
event loop."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import trio
from msgspec.structs import replace

from hand_p2p.node.store.game_files import FileStore
from hand_p2p.node.world import World
from hand_p2p.peer.driver import Driver
from hand_p2p.peer.effects import Action, FrameRead
from hand_p2p.peer.events import Event, Quit
from hand_p2p.peer.peer import Peer
from hand_protocol.crypto.parallel import use_cores
from hand_protocol.sync.presence import HEARTBEAT_SECONDS


class Worker:
    def __init__(
        self, peer: Peer, store: FileStore, world: World, hand_over: Callable[[list[Action]], None]
    ) -> None:
        """`hand_over` is called in the event loop, once for all that follows from an event."""
        self.store = store.store
        self._world = world
        self._driver = Driver(peer, self)
        self._hand_over = hand_over
        self._actions: list[Action] = []
        self._loop = trio.lowlevel.current_trio_token()
        self._posted = threading.Event()
        self._step_began = 0.0
        self.has_ended = trio.Event()

    def post(self, event: Event) -> None:
        self._driver.post(event, self._world.clock())
        self._posted.set()

    def start(self, action: Action) -> None:
        if isinstance(action, FrameRead):
            action = replace(action, cpu_seconds=time.thread_time() - self._step_began)
        self._actions.append(action)

    async def run(self) -> None:
        """Only `Quit` ends it, and not cancellation, so that no write is cut short."""
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(self._work, limiter=trio.CapacityLimiter(1))
        self.has_ended.set()

    async def keep_alive(self) -> None:
        while True:
            await trio.sleep(HEARTBEAT_SECONDS)
            self._hand_over([*self._driver.keep_alive(self._world.clock())])

    def _work(self) -> None:
        cores = self._world.threads
        with ThreadPoolExecutor(max(cores - 1, 1), "curve") as pool, use_cores(pool, cores):
            while True:
                self._posted.clear()
                self._step_began = time.thread_time()
                event = self._driver.step(self._world.clock())
                if self._actions:
                    self._loop.run_sync_soon(self._hand_over, self._actions)
                    self._actions = []
                if isinstance(event, Quit):
                    return
                if event is None:
                    idle = self._driver.wake_at - self._world.clock()
                    self._posted.wait(None if idle == math.inf else idle)
