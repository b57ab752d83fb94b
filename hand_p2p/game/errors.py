"""The rules and the protocol each have their own errors. Here one becomes the other."""

from collections.abc import Iterator
from contextlib import contextmanager

from hand_p2p.rules.refusal import Refusal
from hand_protocol.errors import Invalid


def refusal_for(invalid: Invalid) -> Refusal:
    return Refusal(invalid.code, **invalid.facts)


@contextmanager
def as_refusal() -> Iterator[None]:
    """For a player, who sees one kind of error whatever went wrong."""
    try:
        yield
    except Invalid as invalid:
        raise refusal_for(invalid) from None


@contextmanager
def as_invalid() -> Iterator[None]:
    """For the log, where a move against the rules is one more invalid entry."""
    try:
        yield
    except Refusal as refusal:
        raise Invalid(refusal.code, **refusal.facts) from None
