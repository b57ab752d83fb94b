"""A whole game as text to read."""

from collections.abc import Iterator

from hand_cli.present.replay.cursor import Cursor
from hand_cli.present.replay.verdict import verdict
from hand_cli.present.rules_text import rules_summary
from hand_cli.present.score_sheet import score_sheet
from hand_cli.present.seats import names_of, seat_label
from hand_cli.present.words import Words
from hand_cli.ui.plain.picture import open_hand_lines
from hand_cli.ui.plain.sheet import sheet_lines
from hand_p2p.league.saved_game import SavedGame


def heading(saved: SavedGame, words: Words) -> list[str]:
    players = [seat_label(player, saved.players, words) for player in saved.players]
    return [words.listing(players), *rules_summary(saved.replay.record.rules, words)]


def transcript(saved: SavedGame, signs: str, words: Words) -> Iterator[str]:
    yield from heading(saved, words)
    yield from verdict(saved, words).lines
    if saved.replay.record.rounds:
        yield from _rounds(Cursor(saved), words)
    sheet = score_sheet(saved.replay.game.sheet, saved.players, saved.reseats, signs, words)
    yield ""
    yield from sheet_lines(sheet, words)
    yield sheet.result or words.say("verify_unfinished", number=len(sheet.rows) + 1)


def _rounds(cursor: Cursor, words: Words) -> Iterator[str]:
    names = names_of(cursor.saved.players, words)
    while True:
        told = cursor.told(words)
        yield from (f"{cursor.index}. {told}",) if cursor.index else ("", told)
        if not cursor.index or cursor.cards.phase == "over":
            yield from open_hand_lines(cursor.cards, names, words)
        if not cursor.forward():
            return
