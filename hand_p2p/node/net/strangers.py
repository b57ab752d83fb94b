"""Connections that have yet to say who they are."""

from collections import Counter
from typing import Generic, TypeVar

_T = TypeVar("_T")


class Strangers(Generic[_T]):
    """When there are too many, the address with the most loses its oldest. Turning the newest away
    would let anyone lock the players out by holding connections open."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._waiting: dict[_T, tuple[str, float]] = {}

    def add(self, stranger: _T, address: str, since: float) -> _T | None:
        """The one that must be hung up on to make room, if any."""
        self._waiting[stranger] = (address, since)
        if len(self._waiting) <= self._most:
            return None
        ((worst, _),) = Counter(at for at, _ in self._waiting.values()).most_common(1)
        theirs = (each for each, (at, _) in self._waiting.items() if at == worst)
        oldest = min(theirs, key=lambda each: self._waiting[each][1])
        self.remove(oldest)
        return oldest

    def remove(self, stranger: _T) -> None:
        self._waiting.pop(stranger, None)
