"""Textual needs the main thread and asyncio, so the node and its trio run in a second thread."""

import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial

import trio

Job = Callable[[], Awaitable[object]]


class NodeThread:
    """Leaving the block cancels every job and waits, so that the game is put away properly."""

    def __init__(self, on_crash: Callable[[BaseException], object]) -> None:
        self._on_crash = on_crash
        self._thread = threading.Thread(target=trio.run, args=(self._run,), name="node")
        self._running: Future[tuple[trio.lowlevel.TrioToken, trio.Nursery]] = Future()

    def __enter__(self) -> "NodeThread":
        self._thread.start()
        self._token, self._nursery = self._running.result()
        return self

    def __exit__(self, *_: object) -> None:
        self.call(self._nursery.cancel_scope.cancel)
        self._thread.join()

    def call(self, action: Callable[[], object]) -> None:
        """Calls are made in the order asked for."""
        self._token.run_sync_soon(action)

    def start(self, job: Job) -> Callable[[], None]:
        """Returns what cancels the job."""
        scope = trio.CancelScope()

        async def run() -> None:
            try:
                with scope:
                    await job()
            except Exception as error:
                self._on_crash(error)

        self.call(partial(self._nursery.start_soon, run))
        return partial(self.call, scope.cancel)

    async def _run(self) -> None:
        async with trio.open_nursery() as nursery:
            self._running.set_result((trio.lowlevel.current_trio_token(), nursery))
            await trio.sleep_forever()
