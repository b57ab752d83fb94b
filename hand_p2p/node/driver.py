"""Runs a match on a real clock and disk. All of it happens in a worker thread, one job at a time,
so that proofs and syncs never hold up the event loop."""

import time
from collections import deque
from collections.abc import Callable
from typing import TypeVar

import trio

from hand_p2p.node.store.game_files import GameFiles
from hand_p2p.peer.match import Match
from hand_protocol.sync.effects import Effect, Send

_T = TypeVar("_T")


class Paused(Exception):
    """The job was not done, because the disk takes no more just now or the match has stopped."""


class Driver:
    def __init__(
        self,
        match: Match,
        files: GameFiles,
        post: Callable[[int, bytes], None],
        look: Callable[[], Callable[[], None]],
    ) -> None:
        """`look` runs in the worker after each change. What it returns runs in the event loop."""
        self.disk_error: OSError | None = None
        self._match = match
        self._files = files
        self._post = post
        self._look = look
        self._is_stopped = False
        self._todo: deque[Effect] = deque()
        self._lock = trio.StrictFIFOLock()
        self._loop = trio.lowlevel.current_trio_token()

    async def run(self, job: Callable[[], _T], *, even_if_paused: bool = False) -> _T:
        """Do a job on the match, and then all the work that follows from it."""
        async with self._lock:
            return await trio.to_thread.run_sync(self._run, job, even_if_paused)

    async def receive(self, link: int, frame: bytes) -> float | None:
        """The seconds of CPU that a frame wasted, or None if it moved the game on."""

        def take() -> float | None:
            started = time.thread_time()
            return None if replica.receive(link, frame) else time.thread_time() - started

        replica = self._match.replica
        async with self._lock:
            if replica.is_echo(frame):
                return 0  # Not worth waking the worker for.
            return await trio.to_thread.run_sync(self._run, take, False)

    async def stop(self) -> None:
        """Wait for the job in hand and take no more, so that the files can be closed."""
        self._is_stopped = True
        async with self._lock:
            pass

    def _run(self, job: Callable[[], _T], even_if_paused: bool) -> _T:
        if self._is_stopped:
            raise Paused
        if not self._flush() and not even_if_paused:
            raise Paused
        self._match.replica.presence.tick(time.monotonic())
        try:
            return job()
        finally:
            busy = True
            while busy and self._flush():
                busy = self._match.work(time.monotonic())
                # A screen shows only what is on the disk.
                if self._flush():
                    self._loop.run_sync_soon(self._look())

    def _flush(self) -> bool:
        """False if a write failed. It and all that follows it, sends too, wait for the next try."""
        self._todo.extend(self._match.replica.effects())
        while self._todo:
            effect = self._todo[0]
            if isinstance(effect, Send):
                self._loop.run_sync_soon(self._post, effect.link, effect.frame)
            else:
                try:
                    self._files.carry_out(effect)
                except OSError as error:
                    self.disk_error = error
                    return False
            self._todo.popleft()
        self.disk_error = None
        return True
