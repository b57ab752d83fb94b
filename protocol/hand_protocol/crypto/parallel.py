"""Shares long runs of curve arithmetic among cores. libsodium releases the GIL, so threads do."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol, TypeVar

_ITEMS_PER_PART = 8
_JOBS_WORTH_A_THREAD = 3

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Job(Protocol):
    def result(self) -> None: ...


class Pool(Protocol):
    """Threads that the caller owns, such as a `ThreadPoolExecutor`."""

    def submit(self, work: Callable[[], None], /) -> Job: ...


_threads: ContextVar[tuple[Pool, int] | None] = ContextVar("threads", default=None)


@contextmanager
def use_cores(pool: Pool, count: int) -> Iterator[None]:
    """Outside this, everything runs in the calling thread. The results are the same."""
    token = _threads.set((pool, count))
    try:
        yield
    finally:
        _threads.reset(token)


def parts_of(items: Sequence[_Item]) -> list[Sequence[_Item]]:
    return [items[at : at + _ITEMS_PER_PART] for at in range(0, len(items), _ITEMS_PER_PART)]


def share_out(work: Callable[[_Item], _Result], jobs: Sequence[_Item]) -> list[_Result]:
    """Each thread takes the next job when it is free, so one that starts late delays nothing."""
    pool, cores = _threads.get() or (None, 1)
    if pool is None or len(jobs) < _JOBS_WORTH_A_THREAD:
        return [work(job) for job in jobs]
    waiting, done = deque(enumerate(jobs)), {}

    def take_jobs() -> None:
        while True:
            try:
                index, job = waiting.popleft()
            except IndexError:
                return
            done[index] = work(job)

    helpers = [pool.submit(take_jobs) for _ in range(cores - 1)]
    take_jobs()
    for helper in helpers:
        helper.result()
    return [done[index] for index in range(len(jobs))]


def map_in_parts(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> tuple[_Result, ...]:
    parts = share_out(lambda part: [work(item) for item in part], parts_of(items))
    return tuple(result for part in parts for result in part)
