"""Taking over the terminal, and giving it back whatever happens."""

import logging
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from logging.handlers import MemoryHandler

from hand_cli.ui.terminal.shell import Shell
from hand_p2p.rules.refusal import Refusal

RECORDS_HELD_MAX = 100_000


def run(app: Shell, *beside: AbstractContextManager[object]) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("terminal_needed")
    with ExitStack() as stack:
        for context in (_signals_stop(app), _screen_to_ourselves(), *beside, app.leftovers):
            stack.enter_context(context)
        app.run()
    if app.failure:
        raise app.failure
    if status := (app.interrupted_by and 128 + app.interrupted_by) or app.return_code:
        sys.exit(status)


@contextmanager
def _signals_stop(app: Shell) -> Iterator[None]:
    """An exception raised by a handler could land in the middle of restoring the terminal."""
    before = {
        number: signal.signal(number, lambda number, _: app.interrupt(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _screen_to_ourselves() -> Iterator[None]:
    """Textual draws on standard error, where --verbose writes too.

    If that is the screen, the diagnostics wait until the end. If it is a file, we draw elsewhere.
    """
    root, errors = logging.getLogger(), sys.__stderr__
    handlers = root.handlers
    if sys.stderr.isatty():
        never = logging.CRITICAL + 1
        root.handlers = [MemoryHandler(RECORDS_HELD_MAX, never, target) for target in handlers]
    else:
        sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
    try:
        yield
    finally:
        sys.__stderr__ = errors  # type: ignore[misc]
        held, root.handlers = root.handlers, handlers
        for handler in held:
            handler.flush()
