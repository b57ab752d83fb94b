"""The score sheet, with the hands that the last round left."""

from collections.abc import Callable, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from hand_cli.present.score_sheet import ScoreRow, ScoreSheet
from hand_cli.present.seats import shown_hand
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.dialogs import Leaf
from hand_cli.ui.terminal.ink import cell, name_text, said, wrapped
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.widgets import Canvas, Pane
from hand_p2p.rules.round import Round

_LABEL_CELLS = 8
_NAME_CELLS = 14


class SheetPage(Leaf):
    """The names stay in view while the rounds scroll, and it opens at the totals."""

    def __init__(self, sheet: Callable[[], ScoreSheet]) -> None:
        super().__init__()
        self._sheet = sheet

    def last_round(self) -> Round | None:
        return None

    def remarks(self, width: int) -> list[Text]:
        return []

    def compose(self) -> ComposeResult:
        yield Canvas(self._draw_head)
        yield Pane(self._draw_rows)
        yield Canvas(self.remarks)
        yield Canvas(self.draw_refused)
        yield Canvas(self.draw_keys, id="keys")

    def on_mount(self) -> None:
        self.query_one(Pane).scroll_end(animate=False)

    def keys(self) -> list[Key]:
        return [
            Key("enter escape tab q", partial(self.shell.close, self), "table"),
            Key("f", lambda: self.shell.launch.remember(score_signs=self._sheet().flipped), "flip"),
            *self.scroll_keys(),
        ]

    def _draw_head(self, width: int) -> list[Text]:
        sheet, round, lines = self._sheet(), self.last_round(), []
        if round is not None and sheet.rows:
            lines += wrapped(sheet.rows[-1].result, width, ink.GOLD)
            for seat, hand in enumerate(round.hands):
                if hand:
                    name = cell(name_text(sheet.names[seat], _NAME_CELLS - 1), _NAME_CELLS)
                    lines.append(name + said(self.words.cards(shown_hand(hand))))
        each = _column_cells(sheet, width)
        names = [name_text(name, each - 1, ink.BOLD) for name in sheet.names]
        title = ink.rule(width, self.say("sheet_title"), said(sheet.caption, ink.SOFT))
        return [*lines, title, _columns(self.say("sheet_round"), names, each)]

    def _draw_rows(self, width: int) -> list[Text]:
        sheet = self._sheet()
        each = _column_cells(sheet, self.query_one(Pane).size.width)
        rows = [
            _columns(str(row.number), [self._score(row, at) for at in range(len(row.scores))], each)
            for row in sheet.rows
        ]
        notes = [line for note in sheet.notes for line in wrapped(note, width, ink.SOFT)]
        return [*rows, *self._draw_totals(sheet, each, width), *notes]

    def _score(self, row: ScoreRow, seat: int) -> Text:
        if row.notes[seat]:
            return said(f"{row.scores[seat]} → {row.totals[seat]}", ink.ALERT)
        if seat == row.winner:
            how = row.hand_name or self.say("terminal_won")
            return said(f"{how} {row.scores[seat]}", ink.GOOD)
        return Text(str(row.scores[seat]))

    def _draw_totals(self, sheet: ScoreSheet, each: int, width: int) -> list[Text]:
        def standing(label: str, numbers: Sequence[int], leaders: Sequence[int]) -> Text:
            cells = [
                self._standing(n, at in leaders, at in sheet.left) for at, n in enumerate(numbers)
            ]
            return _columns(self.say(label), cells, each)

        lines = [ink.rule(width)]
        lines.append(standing("sheet_total", sheet.totals, () if sheet.points else sheet.leaders))
        if sheet.points:
            lines.append(standing("sheet_points", sheet.points, sheet.leaders))
            lines.append(said(self.say("sheet_pot", pot=sheet.pot)))
        for team in sheet.teams:
            names = [sheet.names[seat] for seat in team.seats]
            lines += wrapped(self.say("sheet_team", names=names, total=team.total), width)
        return lines + (wrapped(sheet.result, width, ink.GOLD) if sheet.result else [])

    def _standing(self, number: int, leads: bool, left: bool) -> Text:
        mark = self.say("label_left") if left else "▸" * leads
        style = ink.SOFT if left else ink.GOLD if leads else ink.BOLD
        return said(f"{mark} {number}", style)


def _column_cells(sheet: ScoreSheet, width: int) -> int:
    return min((width - _LABEL_CELLS - 1) // len(sheet.names), 18)


def _columns(label: str, cells: Sequence[Text], each: int) -> Text:
    first = cell(said(label, ink.SOFT), _LABEL_CELLS)
    return Text.assemble(first, *(cell(text, each, right=True) for text in cells))
