"""Runs the librarian's jobs, one at a time, where they hold up no move."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import trio

from hand_p2p.group.exchange import Job, Result
from hand_p2p.library.librarian import Librarian

NICENESS = 19


async def serve_jobs(
    home: Path, jobs: trio.MemoryReceiveChannel[Job], answer: Callable[[Job, Result], None]
) -> None:
    """Checking a game takes seconds, and in this process would take them from the game in play."""
    job = await jobs.receive()
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_work, args=(home, theirs), daemon=True)
    process.start()
    theirs.close()
    try:
        while True:
            ask = partial(_ask, ours, job)
            answer(job, await trio.to_thread.run_sync(ask, abandon_on_cancel=True))
            job = await jobs.receive()
    finally:
        process.kill()  # Each of its writes is whole or not at all.


def _ask(line: Connection, job: Job) -> Result:
    line.send(job)
    result: Result = line.recv()
    return result


def _work(home: Path, line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(NICENESS)
    librarian = Librarian(home)
    with suppress(EOFError, ConnectionError):
        while True:
            line.send(librarian.do(line.recv()))
