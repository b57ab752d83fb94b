"""The plain table: lines out and lines in, for screen readers and for any terminal at all."""

from pathlib import Path

from hand_cli.launch import Launch, run_until_stopped
from hand_p2p.peer.options import Entrance


def play(launch: Launch, start: Entrance | None) -> None:
    from hand_cli.ui.plain.console import with_console
    from hand_cli.ui.plain.lobby import lobby
    from hand_cli.ui.plain.table import sit

    if start is None:
        run_until_stopped(with_console, launch, lobby)
    else:
        run_until_stopped(with_console, launch, sit, start)


def replay(launch: Launch, game: Path) -> None:
    from hand_cli.ui.plain.console import with_console
    from hand_cli.ui.plain.viewer import view_game

    run_until_stopped(with_console, launch, view_game, game)
