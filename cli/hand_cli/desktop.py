"""The downloaded program's start: a double-click opens the page, and a dropped file its replay."""

import html
import io
import multiprocessing
import sys
import tempfile
import webbrowser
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

    output.warn(failure)
    if sys.stdin.isatty():
        with suppress(EOFError, KeyboardInterrupt):
            input(output.spoken().say("desktop_press_enter"))
        return
    page = (
        f'<meta charset="utf-8"><h2 dir="auto" style="white-space:pre-line">{html.escape(failure)}'
    )
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".html", delete=False) as file:
        file.write(page)
    webbrowser.open(Path(file.name).as_uri())


if __name__ == "__main__":
    main()
