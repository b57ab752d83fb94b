"""What a peer or a file can get wrong. Our own mistakes are assertions."""

from typing import Any


class Invalid(Exception):
    """Bytes from outside break the protocol. A code and its facts, put into words at the edge."""

    def __init__(self, code: str, /, **facts: Any) -> None:
        super().__init__(code)
        self.code = code
        self.facts = facts


class Misconduct(Exception):
    """An entry is invalid and its signature is good, so its author is known."""

    def __init__(self, seat: int, cause: Invalid) -> None:
        super().__init__(f"seat {seat}: {cause.code}")
        self.seat = seat
        self.cause = cause
