"""Printing from a thread. A click in a Windows console holds up whoever prints, until a key."""

import io
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from queue import SimpleQueue
from typing import TextIO


class _Printer(io.StringIO):
    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self.waiting = SimpleQueue[str | None]()
        self.failure: OSError | None = None
        self._stream, self._is_terminal = stream, stream.isatty()

    def isatty(self) -> bool:
        return self._is_terminal

    def write(self, text: str) -> int:
        if self.failure:
            raise self.failure
        self.waiting.put(text)
        return len(text)

    def print_all(self) -> None:
        try:
            while (text := self.waiting.get()) is not None:
                self._stream.write(text)
                if self.waiting.empty():
                    self._stream.flush()
            self._stream.flush()
        except OSError as error:
            self.failure = error


@contextmanager
def printing_behind() -> Iterator[None]:
    """Everything has been printed by the time that this ends."""
    printer = _Printer(sys.stdout)
    (thread := threading.Thread(target=printer.print_all, daemon=True)).start()
    try:
        with redirect_stdout(printer):
            yield
    finally:
        printer.waiting.put(None)
        thread.join()
    if printer.failure:
        raise printer.failure
