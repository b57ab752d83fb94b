"""The league, as the plain table prints it, with keys to choose the period and the company."""

from datetime import datetime

from rich.text import Text

from hand_cli.present.league import league_of
from hand_cli.ui.list_lines import league_lines
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.dialogs import Reader
from hand_cli.ui.terminal.keys import Key
from hand_p2p.league.leagues import FRIENDS, PERIODS, SOLO, Period, played_in
from hand_p2p.library.library import Library
from hand_p2p.library.snapshot import Snapshot


class LeagueReader(Reader):
    def __init__(self, library: Library) -> None:
        super().__init__("", self._draw_league)
        self._library = library
        self._scope = FRIENDS if self._snapshot.has_friends else SOLO
        self._period: Period = "all"
        self._drawn: tuple[object, list[str]] = (None, [])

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
        self._period = PERIODS[(PERIODS.index(self._period) + 1) % len(PERIODS)]

    def _other_scope(self) -> None:
        self._scope = SOLO if self._scope == FRIENDS else FRIENDS

    def _draw_league(self, width: int) -> list[Text]:
        snapshot, scope, period, words = asked = (
            self._snapshot,
            self._scope,
            self._period,
            self.words,
        )
        if self._drawn[0] != asked:
            leagues, signs = snapshot.leagues, self.shell.launch.settings.score_signs
            games = played_in(leagues.counted_in(scope), period, datetime.now().astimezone())
            table = league_of(snapshot, leagues.standings(scope, games), signs, words)
            self._drawn = asked, list(league_lines(table, words))
        title = " · ".join(self.say(f"league_{key}") for key in ("title", scope, period))
        return [ink.said(title, ink.GOLD), Text(), *map(ink.said, self._drawn[1])]
