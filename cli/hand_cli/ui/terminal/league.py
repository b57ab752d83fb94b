"""The league, as the plain table prints it, with keys to choose the period and the company."""

from datetime import datetime
from functools import partial

from rich.text import Text

from hand_cli.present.home import HomeModel
from hand_cli.present.league import PERIODS
from hand_cli.ui.shelf_lines import league_lines
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.dialogs import Reader
from hand_cli.ui.terminal.keys import Key


class LeaguePage(Reader):
    def __init__(self, model: HomeModel) -> None:
        super().__init__("", self._draw_league)
        self._model = model
        model.open_league(datetime.now())

    def keys(self) -> list[Key]:
        assert self._model.league_of is not None
        circle, period, _ = self._model.league_of
        show = partial(self._model.open_league, datetime.now())
        following = PERIODS[(PERIODS.index(period) + 1) % len(PERIODS)]
        return [
            Key("p", lambda: show(circle, following), "period"),
            Key("f", lambda: show("solo" if circle == "friends" else "friends", period), "circle"),
            *super().keys(),
        ]

    def _draw_league(self, width: int) -> list[Text]:
        table = self._model.league(self.shell.launch.settings.score_signs, self.words)
        assert table is not None
        assert self._model.league_of is not None
        title = " · ".join(self.say(f"league_{k}") for k in ("title", *self._model.league_of[:2]))
        return [ink.said(title, ink.GOLD), Text(), *map(ink.said, league_lines(table, self.words))]
