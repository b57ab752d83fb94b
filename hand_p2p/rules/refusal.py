"""The error for everything that a player can get wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Refusal(Exception):
    """A code and its facts. The words, English or Arabic, are chosen at the edge."""

    def __init__(self, code: str, /, **facts: Any) -> None:
        super().__init__(code)
        self.code = code
        self.facts = facts

    def __reduce__(self) -> tuple[Any, ...]:
        """Whatever its class takes, it can be handed to another process."""
        return Exception.__new__, (type(self), self.code), self.__dict__

    def __str__(self) -> str:
        return f"{self.code} {self.facts}" if self.facts else self.code


class Unreadable(Refusal):
    """The input cannot be understood, so the rules never saw it."""


class Illegal(Refusal):
    """The move is understood, and the rules forbid it."""


class Ambiguous(Refusal):
    """The move can be legal in several ways, and the player must say which."""


class BadGame(Refusal):
    """A saved game is refused: why, and where. Each place counts from 0, or does not apply."""

    def __init__(
        self,
        cause: Refusal,
        *,
        round: int | None = None,
        turn: int | None = None,
        step: int | None = None,
        seat: int | None = None,
    ) -> None:
        super().__init__(cause.code, **cause.facts)
        self.round = round
        self.turn = turn
        self.step = step
        self.seat = seat
        self.signer = ""  # The name on that seat, where its own signature is on the fault.
        self.is_signer_later = False  # They were not there at the start, whatever their name.
        self.is_in_deal = False


@contextmanager
def as_bad_game() -> Iterator[None]:
    """Refuse the whole game for any refusal. One that already names its place keeps it."""
    try:
        yield
    except BadGame:
        raise
    except Refusal as refusal:
        raise BadGame(refusal) from None
