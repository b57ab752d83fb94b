"""The list of saved games."""

from datetime import datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from hand_cli.present.replay.verdict import Fault
from hand_cli.present.score_sheet import is_highest_best
from hand_cli.present.seats import name_of, names_of
from hand_cli.present.words import Words
from hand_p2p.game.players import Player, ReseatNote
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.sheet import Sheet
from hand_p2p.rules.typed import folded

UNDATED = datetime.min


class Summary(Struct, frozen=True):
    players: tuple[Player, ...]  # As they sat at the end.
    sheet: Sheet
    reseats: tuple[ReseatNote, ...]
    carried: int  # How many of the sheet's rows were played at an earlier table.
    table: str = ""
    steps: int = 0
    is_cut: bool = False
    kind: Literal["log", "record", "pad"] = "log"
    mark: tuple[int, str] = (0, "")  # Of two copies, the greater counts.
    began: int = 0
    group: str = ""
    continues: str = ""
    opened: tuple[tuple[bool, ...], ...] = ()  # For each row, who had. Empty where nobody knows.


class Listed(Struct, frozen=True):
    """A saved game has a summary, or else the error that its file gives."""

    path: Path
    id: str
    date: datetime  # `UNDATED` if it has none.
    summary: Summary | None
    error: Refusal | None = None
    resumable: bool = False
    has_left: bool = False  # Its player left for good. Resuming asks for the seat back.
    is_lost: bool = False  # Only the seat file is left, and the summary is of the start.
    is_checked: bool = False  # Its signatures and proofs have been, and hold.
    fault: Fault | None = None
    is_lobby: bool = False  # No game yet: a table that was gathering, and can be resumed.
    renamed: dict[int, str] = {}  # By seat, the names that its players took later that evening.
    earlier: tuple[str, ...] = ()  # The ids of the tables that it went on from.

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.summary.table, *self.earlier) if self.summary else ()

    @property
    def is_pad(self) -> bool:
        """Its last table was, whatever its earlier ones were."""
        return bool(self.summary and self.summary.kind == "pad" and self.path.suffix == ".json")

    @property
    def may_go_on(self) -> bool:
        """From its score, at a new table."""
        is_whole = self.summary is not None and not self.is_lost
        return is_whole and bool(self.summary and not self.summary.sheet.over)


class GameRow(Struct, frozen=True):
    id: str
    date: str
    players: str
    variant: str
    result: str  # Who won, how far it got and whether it can be resumed, or what is wrong with it.


def game_row(game: Listed, words: Words) -> GameRow:
    date = words.say("games_undated") if game.date == UNDATED else f"{game.date:%Y-%m-%d %H:%M}"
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
    if game.summary.kind != "log":
        result += " " + words.say(f"games_{game.summary.kind}")
    elif not (game.is_checked or game.resumable):  # A paused game claims no result.
        result = words.say("games_unchecked", result=result)
    variant = words.say(f"variant_{sheet.rules.variant}")
    return GameRow(game.id, date, words.listing(names), variant, result)


def scores_of(game: Listed, signs: str, words: Words) -> str:
    if game.summary is None or not game.summary.sheet.rows:
        return ""
    sheet = game.summary.sheet
    sign = -1 if is_highest_best(sheet.rules.variant, signs) else 1
    scores = sheet.points or [sign * total for total in sheet.totals]
    named = zip(names_of(game.summary.players, words), scores, strict=True)
    scored = (words.say("share_line", name=name, score=score) for name, score in named)
    return words.line(words.listing(scored))


def is_found_by(text: str, game: Listed, words: Words) -> bool:
    """Every word must be in a player's name, the variant or the date."""
    summary = game.summary
    before = [c.before for note in summary.reseats for c in note.changes] if summary else []
    facts = [name_of(player, words) for player in (*summary.players, *before)] if summary else []
    if summary:
        facts += [variant := summary.sheet.rules.variant, words.say(f"variant_{variant}")]
    if (day := game.date) != UNDATED:
        facts += [f"{day:%Y-%m-%d %d/%m/%Y} {day.day}/{day.month}/{day.year}"]
        facts.append(words.say("month_names").split()[day.month - 1])
    told = folded(" ".join([*facts, game.id]))
    return all(word in told for word in folded(text).replace(",", " ").replace("،", " ").split())
