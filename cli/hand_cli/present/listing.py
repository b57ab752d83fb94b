"""The list of saved games."""

from datetime import datetime
from pathlib import Path

from msgspec import Struct

from hand_cli.present.replay.verdict import Fault
from hand_cli.present.seats import names_of
from hand_cli.present.words import Words
from hand_p2p.game.players import Player, ReseatNote
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.sheet import Sheet


class Summary(Struct, frozen=True):
    players: tuple[Player, ...]  # As they sat at the end.
    sheet: Sheet
    reseats: tuple[ReseatNote, ...]
    carried: int  # How many of the sheet's rows were played at an earlier table.
    table: str = ""
    steps: int = 0
    is_cut: bool = False


class Listed(Struct, frozen=True):
    """A saved game has a summary, or else the error that its file gives."""

    path: Path
    id: str
    date: datetime
    summary: Summary | None
    error: Refusal | None = None
    resumable: bool = False
    has_left: bool = False  # Its player left for good. Resuming asks for the seat back.
    is_lost: bool = False  # Only the seat file is left, and the summary is of the start.
    is_checked: bool = False  # Its signatures and proofs have been, and hold.
    fault: Fault | None = None
    is_lobby: bool = False  # No game yet: a table that was gathering, and can be resumed.
    renamed: dict[int, str] = {}  # By seat, the names that its players took later that evening.


class GameRow(Struct, frozen=True):
    id: str
    date: str
    players: str
    variant: str
    result: str  # Who won, how far it got and whether it can be resumed, or what is wrong with it.


def game_row(game: Listed, words: Words) -> GameRow:
    date = f"{game.date:%Y-%m-%d %H:%M}"
    if game.summary is None:
        told = [game.fault and game.fault.headline, game.error]
        result = " ".join(dict.fromkeys(words.error(each) for each in told if each))
        return GameRow(game.id, date, "", "", result)
    sheet, names = game.summary.sheet, names_of(game.summary.players, words)
    if sheet.over and not sheet.winners:
        result = words.say("result_stopped_unplayed")
    elif sheet.over:
        result = words.say("games_won", names=[names[seat] for seat in sheet.winners])
    elif game.is_lost:
        result = words.say("games_lobby" if game.is_lobby else "games_log_lost")
    else:
        key = "games_resumable" if game.resumable else "games_unfinished"
        key = "games_left" if game.has_left else key
        result = words.say(key, number=len(sheet.rows) + 1)
    if game.summary.carried:
        result += " " + words.say("proofs_carried", count=game.summary.carried)
    if game.summary.is_cut:
        result += " " + words.say("games_cut")
    if not (game.is_checked or game.resumable):  # A paused game claims no result.
        result = words.say("games_unchecked", result=result)
    variant = words.say(f"variant_{sheet.rules.variant}")
    return GameRow(game.id, date, words.listing(names), variant, result)
