"""The saved games for a spreadsheet: a line for each player of each game."""

import csv
import io
from collections.abc import Iterator, Sequence

from hand_cli.present.collection import is_among_friends
from hand_cli.present.listing import UNDATED, Listed

_HEADS = "game date variant friends finished checked rounds player bot total points hands won"


def games_csv(games: Sequence[Listed]) -> bytes:
    """With a byte order mark, without which Excel takes Arabic for Latin letters."""
    writer = csv.writer(text := io.StringIO())
    writer.writerows(map(_as_text, line) for line in _lines(games))
    return text.getvalue().encode("utf-8-sig", "replace")


def games_xlsx(games: Sequence[Listed]) -> bytes:
    """Excel splits a CSV at the system's list separator, which in Arabic is not a comma."""
    from xlsxwriter import Workbook

    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(file := io.BytesIO(), options) as book:
        sheet = book.add_worksheet()
        for number, line in enumerate(_lines(games)):
            sheet.write_row(number, 0, line)
        sheet.freeze_panes(1, 0)
        sheet.autofit()
    return file.getvalue()


def _lines(games: Sequence[Listed]) -> Iterator[Sequence[object]]:
    yield _HEADS.split()
    for game in sorted(games, key=lambda game: game.date):
        if game.summary is None:
            continue
        sheet = game.summary.sheet
        date = "" if game.date == UNDATED else f"{game.date:%Y-%m-%d %H:%M}"
        # A bare id such as 12e45678 would be read as a number.
        facts = [f"#{game.id}", date, sheet.rules.variant]
        is_checked = game.is_checked and game.summary.kind == "log"
        flags = [int(is_among_friends(game)), int(sheet.over), int(is_checked)]
        for seat, player in enumerate(game.summary.players):
            hands = sum(row.hand and row.winner == seat for row in sheet.rows)
            points = sheet.points[seat] if sheet.points else ""
            score = [sheet.totals[seat], points, hands, int(seat in sheet.winners)]
            yield [*facts, *flags, len(sheet.rows), player.name, player.level, *score]


def _as_text(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if is_formula else cell
