"""The league, as the plain table prints it, with keys to choose the period and whose it is."""

from datetime import datetime

from msgspec.structs import replace
from rich.text import Text

from hand_cli.present.navigator import leagues_open_to
from hand_cli.present.pictures.league import LeagueChoice, LeaguePage, league_page
from hand_cli.ui.list_lines import league_lines
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.dialogs import Reader
from hand_cli.ui.terminal.keys import Key
from hand_p2p.library.library import Library
from hand_p2p.library.snapshot import Snapshot


class LeagueReader(Reader):
    def __init__(self, library: Library) -> None:
        super().__init__("", self._draw_league)
        self._library = library
        self._choice = LeagueChoice()
        self._drawn: tuple[object, LeaguePage] | None = None

    @property
    def _snapshot(self) -> Snapshot:
        return self._library.snapshot or Snapshot()

    def keys(self) -> list[Key]:
        return [
            Key("p", self._next_period, "period"),
            Key("f", self._other_scope, "scope"),
            *super().keys(),
        ]

    def _next_period(self) -> None:
        page = self._page()
        self._choice = replace(page.choice, period=_after(page.choice.period, page.periods))

    def _other_scope(self) -> None:
        page = self._page()
        self._choice = replace(page.choice, scope=_after(page.choice.scope, page.scopes))

    def _page(self) -> LeaguePage:
        """It is made again only when what it is made from has changed."""
        snapshot, signs = self._snapshot, self.shell.launch.settings.score_signs
        facts = (snapshot, self._choice, self.words)
        if self._drawn is None or self._drawn[0] != facts:
            scopes, now = leagues_open_to(snapshot, "", is_owner=True), datetime.now().astimezone()
            self._drawn = facts, league_page(snapshot, self._choice, scopes, now, signs, self.words)
        return self._drawn[1]

    def _draw_league(self, width: int) -> list[Text]:
        page = self._page()
        title = (self.say("league_title"), page.title, dict(page.periods)[page.choice.period])
        lines = league_lines(page.table, self.words)
        return [ink.said(" · ".join(title), ink.GOLD), Text(), *map(ink.said, lines)]


def _after(chosen: str, options: list[tuple[str, str]]) -> str:
    keys = [key for key, _ in options]
    return keys[(keys.index(chosen) + 1) % len(keys)]
