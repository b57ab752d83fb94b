"""The table's code, and the limits that make guessing it hopeless."""

import hmac
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hand_protocol.errors import Invalid
from hand_protocol.sync.rate_limit import RateLimit

WRONG_PER_ADDRESS_MAX = 5
WRONG_WINDOW_SECONDS = 60.0
WRONG_IN_ALL_MAX = 10  # Every computer at a table has the code, and five of them make this 50.
ADDRESSES_REMEMBERED = 1024


def random_code(random_below: Callable[[int], int]) -> str:
    return f"{random_below(10**6):06}"


class GuardedCode:
    """Each handshake with the code is a guess for the other end, whichever of us dialled.

    An attempt counts from its start, or many at once would all get in under the limit.
    """

    def __init__(self, code: str, draw_code: Callable[[], str], spent: int = 0) -> None:
        self.code = code
        self.was_replaced = False
        self._draw_code = draw_code
        self._open: Counter[str] = Counter()
        self._wrong_by: dict[str, RateLimit] = {}
        self._wrong_in_all = spent
        self._replace_if_spent()

    @property
    def spent(self) -> int:
        """The tries at this code, to be remembered across a restart."""
        return self._wrong_in_all + self._open.total()

    def adopt(self, code: str) -> None:
        """The next table's code, which its host has told us."""
        if code != self.code:
            self.code, self.was_replaced, self._wrong_in_all = code, False, 0

    def check(self, typed: str, address: str, now: float) -> None:
        """A guess that was sent as it is, as a phone's is. Raises `Invalid` unless it is right."""
        if not self.begin(address, now):
            raise Invalid("too_many_wrong_codes")
        with self.attempt(address, lambda: now):
            if not hmac.compare_digest(typed.encode(), self.code.encode()):
                raise Invalid("wrong_code")

    def begin(self, address: str, now: float) -> bool:
        """False if the attempt must wait for others to end. Raises `Invalid` past the limit."""
        left = self._wrong_by.get(address, RateLimit(WRONG_PER_ADDRESS_MAX)).free_slots(now)
        if not left:
            raise Invalid("too_many_wrong_codes")
        if self._open[address] >= left or self.spent >= WRONG_IN_ALL_MAX:
            return False
        self._open[address] += 1
        return True

    @contextmanager
    def attempt(self, address: str, clock: Callable[[], float]) -> Iterator[None]:
        """Around an attempt that has begun. It is wrong unless the block runs to its end."""
        confirmed = False
        try:
            yield
            confirmed = True
        finally:
            self.end(address, clock(), confirmed=confirmed)

    def end(self, address: str, now: float, *, confirmed: bool) -> None:
        self._open -= Counter([address])
        if confirmed:
            return
        self._wrong_by[address] = self._wrong_by.pop(address, RateLimit(WRONG_PER_ADDRESS_MAX))
        self._wrong_by[address].use(now, WRONG_WINDOW_SECONDS)
        if len(self._wrong_by) > ADDRESSES_REMEMBERED:
            del self._wrong_by[next(iter(self._wrong_by))]
        self._wrong_in_all += 1
        self._replace_if_spent()

    def _replace_if_spent(self) -> None:
        if self._wrong_in_all >= WRONG_IN_ALL_MAX:
            self.code, self.was_replaced, self._wrong_in_all = self._draw_code(), True, 0
