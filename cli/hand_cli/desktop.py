"""The downloaded program's start: a double-click opens the page, and a dropped file its replay."""

import io
import multiprocessing
import sys
from contextlib import redirect_stderr, suppress
from pathlib import Path


def main() -> None:
    multiprocessing.freeze_support()  # The arena's workers are this same program.
    from hand_cli import main as command

    given = sys.argv[1:]
    is_dropped = len(given) == 1 and Path(given[0]).is_file()
    if given and not is_dropped:
        command.main()
    sys.argv[1:] = [*(["replay", *given] if given else ["lobby", "--single"]), "--ui", "browser"]
    with redirect_stderr(said := io.StringIO()):
        try:
            command.main()
        except SystemExit as exit:
            status = exit.code
    if status in (1, 2):
        keep_on_screen(said.getvalue())
    sys.exit(status)


def keep_on_screen(failure: str) -> None:
    """The window of a double-clicked program closes as it ends, and on Linux there may be none."""
    from hand_cli import output
    from hand_cli.ui.opening import show_in_browser

    output.warn(failure)
    if sys.stdin.isatty():
        with suppress(EOFError, KeyboardInterrupt):
            input(output.spoken().say("desktop_press_enter"))
    else:
        show_in_browser(failure)


if __name__ == "__main__":
    main()
