"""The saved games as CSV: a line for each player of each game."""

import csv
import io
from collections.abc import Sequence

from hand_cli.present.league import is_among_friends
from hand_cli.present.listing import Listed

_HEADS = "game date variant friends finished checked rounds player bot total points hands won"


def games_csv(games: Sequence[Listed]) -> bytes:
    """With a byte order mark, without which Excel takes Arabic for Latin letters."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(_HEADS.split())
    for game in sorted(games, key=lambda game: game.date):
        if game.summary is None:
            continue
        sheet = game.summary.sheet
        # A bare id such as 12e45678 would be read as a number.
        facts = [f"#{game.id}", f"{game.date:%Y-%m-%d %H:%M}", sheet.rules.variant]
        flags = [int(is_among_friends(game)), int(sheet.over), int(game.is_checked)]
        for seat, player in enumerate(game.summary.players):
            hands = sum(row.hand and row.winner == seat for row in sheet.rows)
            points = sheet.points[seat] if sheet.points else ""
            score = [sheet.totals[seat], points, hands, int(seat in sheet.winners)]
            who = [_as_text(player.name), player.level]
            writer.writerow([*facts, *flags, len(sheet.rows), *who, *score])
    return text.getvalue().encode("utf-8-sig", "replace")


def _as_text(name: str) -> str:
    return f"'{name}" if name.lstrip().startswith(tuple("=+-@＝＋－＠")) else name
