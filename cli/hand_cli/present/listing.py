"""The list of saved games, and the standings across them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from msgspec import Struct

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


class GameRow(Struct, frozen=True):
    id: str
    date: str
    players: str
    variant: str
    result: str  # Who won, how far it got and whether it can be resumed, or what is wrong with it.


class Standing(Struct, frozen=True):
    name: str
    bot: str | None  # A bot's level.
    games: int  # Finished ones.
    wins: int
    rounds: int
    hands: int
    average_penalty: float  # A round.
    seated_later: bool = False  # Under the name of someone else who was at that table.


def game_row(game: Listed, words: Words) -> GameRow:
    date = f"{game.date:%Y-%m-%d %H:%M}"
    if game.summary is None:
        return GameRow(game.id, date, "", "", words.say("games_damaged", cause=game.error))
    sheet, names = game.summary.sheet, names_of(game.summary.players, words)
    if sheet.over:
        result = words.say("games_won", names=[names[seat] for seat in sheet.winners])
    elif game.is_lost:
        result = words.say("games_log_lost")
    else:
        key = "games_resumable" if game.resumable else "games_unfinished"
        key = "games_left" if game.has_left else key
        result = words.say(key, number=len(sheet.rows) + 1)
    if game.summary.carried:
        result += " " + words.say("proofs_carried", count=game.summary.carried)
    variant = words.say(f"variant_{sheet.rules.variant}")
    return GameRow(game.id, date, words.listing(names), variant, result)


def standings(games: Sequence[Listed]) -> list[Standing]:
    """By name, the most wins first. A round counts for whoever held the seat as it ended."""
    counts: dict[tuple[str, str, bool], Counter[str]] = defaultdict(Counter)
    # Two players who share a folder each keep a log of their game. The latest one counts.
    for summary in {game.id: game.summary for game in reversed(games) if game.summary}.values():
        sheet, played = summary.sheet, set()
        identity = partial(_identity, _first_names(summary))
        for number, players in _holders_by_round(summary):
            row = sheet.rows[number]
            for seat, player in enumerate(players):
                if player.kind != "closed":
                    hand = int(row.hand and row.winner == seat)
                    counts[identity(player)].update(
                        rounds=1, hands=hand, penalty=row.penalties[seat]
                    )
                    played.add(identity(player))
        for who in played if sheet.over else ():
            counts[who]["games"] += 1
        for who in played & {identity(summary.players[seat]) for seat in sheet.winners}:
            counts[who]["wins"] += 1
    table = [
        Standing(
            name,
            level or None,
            games=count["games"],
            wins=count["wins"],
            rounds=count["rounds"],
            hands=count["hands"],
            average_penalty=round(count["penalty"] / count["rounds"], 1),
            seated_later=seated_later,
        )
        for (name, level, seated_later), count in counts.items()
    ]
    return sorted(table, key=lambda standing: (-standing.wins, standing.average_penalty))


def _holders_by_round(summary: Summary) -> Iterator[tuple[int, list[Player]]]:
    players, notes = list(summary.players), list(summary.reseats)
    for number in reversed(range(summary.carried, len(summary.sheet.rows))):
        while notes and notes[-1].round > number:
            for change in notes.pop().changes:
                players[change.seat] = change.before
        yield number, players


def _first_names(summary: Summary) -> set[str]:
    before = (change.before for note in summary.reseats for change in note.changes)
    return {player.name for player in (*summary.players, *before) if player.in_charter}


def _identity(first_names: set[str], player: Player) -> tuple[str, str, bool]:
    """A newcomer counts under their own name, but takes nothing from a player whose name it was."""
    is_namesake = not player.in_charter and not player.level and player.name in first_names
    return player.name, player.level, is_namesake
