"""Shares long runs of curve arithmetic among cores. libsodium releases the GIL, so threads do."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_ITEMS_PER_PART_MIN = 8

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_threads: ContextVar[tuple[ThreadPoolExecutor, int] | None] = ContextVar("threads", default=None)


@contextmanager
def use_cores(count: int) -> Iterator[None]:
    """Outside this, everything runs in the calling thread. The results are the same."""
    with ThreadPoolExecutor(max(count - 1, 1), "curve") as pool:
        token = _threads.set((pool, count))
        try:
            yield
        finally:
            _threads.reset(token)


def in_parts(work: Callable[[Sequence[_Item]], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The results of `work` on consecutive parts of `items`."""
    pool, cores = _threads.get() or (None, 1)
    parts = min(cores, len(items) // _ITEMS_PER_PART_MIN)
    if pool is None or parts < 2:
        return [work(items)]
    size = -(-len(items) // parts)
    later = [pool.submit(work, items[at : at + size]) for at in range(size, len(items), size)]
    return [work(items[:size]), *(future.result() for future in later)]


def map_in_parts(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> tuple[_Result, ...]:
    parts = in_parts(lambda part: [work(item) for item in part], items)
    return tuple(result for part in parts for result in part)
