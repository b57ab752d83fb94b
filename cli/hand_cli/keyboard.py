"""Lines from standard input, whether a person types them or a script sends them."""

import sys
from functools import cache
from typing import BinaryIO

from hand_p2p.rules.refusal import Unreadable

LINE_BYTES_MAX = 64 * 1024


def read_line() -> str | None:
    """The next line, or None once there are no more. One that is too long is refused whole."""
    try:
        line = rest = _stream().readline(LINE_BYTES_MAX + 1)
        while len(rest) > LINE_BYTES_MAX and not rest.endswith(b"\n"):
            rest = _stream().readline(LINE_BYTES_MAX + 1)
    except OSError:  # The terminal hung up, or `nohup` left nothing to read from.
        return None
    if len(line) > LINE_BYTES_MAX:
        raise Unreadable("line_too_long", high=LINE_BYTES_MAX)
    if not line:
        return None
    try:
        return line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return line.decode(sys.stdin.encoding, "replace").strip()


async def next_line() -> str | None:
    """`read_line` for trio. A call that is cancelled loses its line, so keep one task reading."""
    import trio

    return await trio.to_thread.run_sync(read_line, abandon_on_cancel=True)


@cache
def _stream() -> BinaryIO:
    # Python aborts at exit if a thread is still waiting inside `sys.stdin`, so we use our own.
    if sys.stdin is None:
        raise OSError
    return open(sys.stdin.fileno(), "rb", closefd=False)
