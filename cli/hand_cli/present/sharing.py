"""A game's result, for a chat."""

from collections.abc import Sequence

from msgspec import Struct

from hand_cli.present.score_sheet import score_sheet
from hand_cli.present.words import Words
from hand_p2p.game.players import Player
from hand_p2p.rules.sheet import Sheet


class Placing(Struct, frozen=True):
    seat: int
    name: str
    score: int  # In Hareega, the points.
    is_winner: bool


class GameOutcome(Struct, frozen=True):
    title: str
    outcome: str
    placings: list[Placing]  # The best first.
    lines: list[str]  # All of it as text.


def result_of(
    sheet: Sheet, players: Sequence[Player | None], signs: str, words: Words
) -> GameOutcome:
    shown, variant = score_sheet(sheet, players, (), signs, words), sheet.rules.variant
    title = words.say("share_title", variant=words.say(f"variant_{variant}"), count=len(sheet.rows))
    outcome = shown.result or words.say("verify_unfinished", number=len(sheet.rows) + 1)
    placings = [
        Placing(
            seat, shown.names[seat], (shown.points or shown.totals)[seat], seat in sheet.winners
        )
        for seat in sorted(sheet.playing, key=sheet.costs.__getitem__)
    ]
    lines = [title, outcome]
    for each in placings:
        hands = sum(row.hand and row.winner == each.seat for row in sheet.rows)
        key = "share_line_hands" if hands else "share_line"
        lines.append(words.say(key, name=each.name, score=each.score, count=hands))
    return GameOutcome(title, outcome, placings, lines)
