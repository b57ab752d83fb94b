"""Opens whichever place the navigator is at: the first page, a table or a replay."""

from functools import partial

from hand_cli.launch import Launch
from hand_cli.present.navigator import Navigator
from hand_cli.present.places import HomePlace, ReplayPlace, TablePlace, first_place
from hand_cli.saved.checked import OpenReplay
from hand_cli.ui.terminal.dialogs import Busy
from hand_cli.ui.terminal.home import HomePage
from hand_cli.ui.terminal.lobby import LobbyPage
from hand_cli.ui.terminal.node_thread import NodeThread
from hand_cli.ui.terminal.replay import ReplayPage
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.stay import Stay
from hand_cli.ui.terminal.table import TablePage
from hand_p2p.peer.options import Entrance
from hand_p2p.rules.refusal import Refusal


class TableApp(Shell):
    """Run it inside `with app.node`. Given a start, it ends when the player gets up."""

    def __init__(self, launch: Launch, start: Entrance | None, encoding: str) -> None:
        super().__init__(launch, encoding)
        self.node = NodeThread(lambda error: self.soon(partial(self.fail, error)))
        self.stay: Stay | None = None
        self._navigator = Navigator(first_place(start), self._open_place)
        self._has_home = start is None

    def on_mount(self) -> None:
        self._open_place()

    def _open_place(self) -> None:
        navigator = self._navigator
        match navigator.place:
            case HomePlace(notices) if self._has_home:
                self._show_home(notices)
            case TablePlace(start):
                self.stay = Stay(self, self.node, start, self._show_scene, self._got_up)
                self.open(Busy(navigator.on_the_way(self.words), self.stay.end))
            case ReplayPlace(source):
                try:
                    replay = OpenReplay(source, library=self.launch.library)
                except Refusal as refusal:
                    navigator.come_home(refusal)
                else:
                    self.show_only(ReplayPage(replay, navigator.come_home))
            case _:
                self.failure = self.failure or next(iter(navigator.notices), None)
                self.exit()

    def _show_home(self, notices: tuple[Refusal, ...]) -> None:
        if not (self.pages and isinstance(self.pages[0], HomePage)):
            self.show_only(HomePage(self.node, self._navigator))
        elif len(self.pages) > 1:
            self.close(self.pages[1])
        for notice in notices:
            self.refuse(notice)

    def _show_scene(self, stay: Stay) -> None:
        page = LobbyPage if stay.model.is_gathering else TablePage
        if not isinstance(self.pages[0], page):
            self._navigator.arrive()
            self.show_only(page(stay))

    def _got_up(self, refusal: Refusal | None) -> None:
        self.stay = None
        self._navigator.come_home(*filter(None, [refusal]))
