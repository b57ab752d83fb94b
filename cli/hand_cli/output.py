"""What commands print. Text from players and files never reaches the terminal as a command."""

import io
import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from rich.cells import cell_len

from hand_cli.present.words import Words
from hand_cli.settings import system_language
from hand_p2p.rules.refusal import Refusal

LANGUAGE: ContextVar[str | None] = ContextVar("language", default=None)

_PROSE_COLUMNS_MAX = 100
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e]")


class WrongUsage(Refusal):
    """The command line itself is wrong, so the status is 2."""


def spoken() -> Words:
    """The language that the running command chose, or the system's until it has."""
    return Words(LANGUAGE.get() or system_language())


def prepare_streams() -> None:
    """A terminal that cannot show a letter shows a "?", and pipes carry UTF-8 on every system."""
    # A closed stream's number would go to the next file opened, which could be a game's log.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")


def is_closed() -> bool:
    return sys.__stdout__ is None


def inert(text: str) -> str:
    return _CONTROLS.sub("", text)


def show(*lines: str) -> None:
    for line in lines:
        print(inert(line), flush=True)


def show_wrapped(*lines: str) -> None:
    """On a terminal, long lines break between words. A pipe gets them whole."""
    if not sys.stdout.isatty():
        show(*lines)
        return
    width = min(shutil.get_terminal_size().columns - 1, _PROSE_COLUMNS_MAX)
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    for line in lines:
        indent = " " * (len(line) - len(line.lstrip(" ")))
        wrapper.subsequent_indent = indent
        show(wrapper.fill(line))


def warn(text: str) -> None:
    print(inert(text), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    """One line of ASCII, so that a script reads it rightly whatever its own encoding."""
    print(json.dumps(value), flush=True)


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows as aligned lines, with no borders for a screen reader to spell out."""

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `advance(done, total)`, which moves a bar if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(inert(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
