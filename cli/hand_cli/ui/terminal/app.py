"""Which page is up: the first page, a gathering, the table or a replay."""

from functools import partial
from pathlib import Path

from hand_cli.launch import Launch
from hand_cli.present.coach.lesson import Lesson
from hand_cli.saved.checked import OpenReplay
from hand_cli.ui.terminal.dialogs import Busy
from hand_cli.ui.terminal.home import HomePage
from hand_cli.ui.terminal.lobby import LobbyPage
from hand_cli.ui.terminal.node_thread import NodeThread
from hand_cli.ui.terminal.replay import ReplayPage
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.stay import Stay
from hand_cli.ui.terminal.table import TablePage
from hand_p2p.peer.options import Entrance, Host, Solo
from hand_p2p.rules.refusal import Refusal


class TableApp(Shell):
    """Run it inside `with app.node`. Given a start, it ends when the player gets up."""

    def __init__(self, launch: Launch, start: Entrance | None, encoding: str) -> None:
        super().__init__(launch, encoding)
        self.node = NodeThread(lambda error: self.soon(partial(self.fail, error)))
        self.stay: Stay | None = None
        self._start = start

    def on_mount(self) -> None:
        if self._start is None:
            self._go_home()
        else:
            self._sit(self._start)

    def _go_home(self, replayed: Path | None = None) -> None:
        self.show_only(HomePage(self.node, self._sit, self._replay, replayed))

    def _sit(self, start: Entrance | Lesson) -> None:
        self.stay = Stay(self, self.node, start, self._show_scene, self._got_up)
        key = "label_starting" if isinstance(start, Host | Solo | Lesson) else "label_joining"
        self.open(Busy(self.words.say(key), self.stay.end))

    def _show_scene(self, stay: Stay) -> None:
        scene, shown = stay.scene, self.pages[0]
        gathering = scene.phase == "lobby" or (scene.phase == "closed" and not scene.table)
        if gathering and not isinstance(shown, LobbyPage):
            self.show_only(LobbyPage(stay))
        elif not gathering and not isinstance(shown, TablePage):
            self.show_only(TablePage(stay))

    def _got_up(self, refusal: Refusal | None) -> None:
        self.stay = None
        if self._start is not None:
            self.failure = refusal
            self.exit()
            return
        if not isinstance(self.pages[0], HomePage):
            self._go_home()
        elif self.top:
            self.close(self.top)
        self.changed()
        if refusal:
            self.refuse(refusal)

    def _replay(self, game: Path) -> None:
        self.show_only(
            ReplayPage(OpenReplay(game, library=self.launch.library), partial(self._go_home, game))
        )
