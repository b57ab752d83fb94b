"""The plain table: lines out and lines in, for screen readers and for any terminal at all."""

from pathlib import Path

from hand_cli.launch import Launch, run_until_stopped
from hand_cli.ui.plain.printer import printing_behind
from hand_p2p.peer.options import Entrance


def play(launch: Launch, start: Entrance | None) -> None:
    from hand_cli.ui.plain.console import with_console
    from hand_cli.ui.plain.lobby import lobby
    from hand_cli.ui.plain.table import sit

    with printing_behind():
        run_until_stopped(with_console, launch, *([lobby] if start is None else [sit, start]))


def replay(launch: Launch, game: Path) -> None:
    from hand_cli.ui.plain.console import with_console
    from hand_cli.ui.plain.viewer import view_game

    run_until_stopped(with_console, launch, view_game, game)
