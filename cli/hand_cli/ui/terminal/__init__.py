"""The full-screen terminal table, drawn with Textual."""

from pathlib import Path

from hand_cli.launch import Launch
from hand_cli.ui.terminal.glyphs import terminal_encoding
from hand_cli.ui.terminal.running import run
from hand_p2p.peer.options import Entrance


def play(launch: Launch, start: Entrance | None) -> None:
    from hand_cli.ui.terminal.app import TableApp  # A replay starts sooner without the network.

    app = TableApp(launch, start, terminal_encoding())
    run(app, app.node)


def replay(launch: Launch, game: Path) -> None:
    from hand_cli.ui.terminal.replay import ReplayApp

    run(ReplayApp(launch, game, terminal_encoding()))
