"""The one thread that touches the peer and its files, so that proofs and syncs never hold up the
event loop."""

import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import trio
from msgspec.structs import replace

from hand_p2p.node.store.game_files import Shelf
from hand_p2p.peer.driver import Driver
from hand_p2p.peer.effects import Action, FrameRead
from hand_p2p.peer.events import Event, Quit
from hand_p2p.peer.peer import Peer
from hand_protocol.crypto.parallel import use_cores
from hand_protocol.sync.presence import HEARTBEAT_SECONDS

CORES_MAX = 4


class Worker:
    def __init__(self, peer: Peer, shelf: Shelf, on_output: Callable[[Action], None]) -> None:
        """`on_output` is called in the event loop."""
        self.store = shelf.store
        self._driver = Driver(peer, self)
        self._on_output = on_output
        self._loop = trio.lowlevel.current_trio_token()
        self._posted = threading.Event()
        self._step_began = 0.0

    def post(self, event: Event) -> None:
        self._driver.post(event, time.monotonic())
        self._posted.set()

    def start(self, action: Action) -> None:
        if isinstance(action, FrameRead):
            action = replace(action, cpu_seconds=time.thread_time() - self._step_began)
        self._loop.run_sync_soon(self._on_output, action)

    async def run(self) -> None:
        """Only `Quit` ends it, and not cancellation, so that no write is cut short."""
        with trio.CancelScope(shield=True):
            await trio.to_thread.run_sync(self._work, limiter=trio.CapacityLimiter(1))

    async def keep_alive(self) -> None:
        while True:
            await trio.sleep(HEARTBEAT_SECONDS)
            for send in self._driver.keep_alive(time.monotonic()):
                self._on_output(send)

    def _work(self) -> None:
        cores = min(os.cpu_count() or 1, CORES_MAX)
        with ThreadPoolExecutor(max(cores - 1, 1), "curve") as pool, use_cores(pool, cores):
            while True:
                self._posted.clear()
                self._step_began = time.thread_time()
                match self._driver.step(time.monotonic()):
                    case Quit():
                        return
                    case None:
                        idle = self._driver.wake_at - time.monotonic()
                        self._posted.wait(None if idle == math.inf else idle)
