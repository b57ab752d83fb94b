"""The league's table: wins, ratings, Hands, averages, head to head, and wins over time."""

from msgspec import Struct

from hand_cli.present.score_sheet import is_highest_best
from hand_cli.present.seats import bot_name
from hand_cli.present.words import Words
from hand_p2p.league.standings import Finish, Identity, Standings, StandingsRow
from hand_p2p.library.snapshot import Snapshot, shown_date

CHARTED_PLAYERS = 5
CHART_MOMENTS = 40


class LeagueRow(Struct, frozen=True):
    name: str
    figures: tuple[int, int, int, int, int, float]  # As `League.heads` names them.
    duels: list[tuple[int, int] | None]  # Games ended ahead of each row's player, and behind.


class League(Struct, frozen=True):
    heads: list[str]
    rows: list[LeagueRow]
    wins: list[tuple[int, ...]]  # At each moment, each charted player's wins so far.
    span: str
    notes: list[str]
    people: list[str]  # The names that can be joined.
    arriving: str  # That more games are on their way.


def league_of(snapshot: Snapshot, standings: Standings, signs: str, words: Words) -> League:
    ranked, counted, sign = standings.ranked(), standings.games, sign_in(standings, signs)
    rows = []
    for who, each in ranked.items():
        duels = [(standings.ahead[who, other], standings.ahead[other, who]) for other in ranked]
        average = sign * each.average_penalty + 0.0
        figures = (each.games, each.wins, each.rating, each.rounds, each.hands, average)
        met = [duel if other != who else None for other, duel in zip(ranked, duels, strict=True)]
        rows.append(LeagueRow(label_of(each, words), figures, met))
    notes = [words.say("league_higher_better" if sign < 0 else "league_lower_better")]
    logs = [game for game in counted if game.score.kind == "log"]
    if unchecked := sum(snapshot.entry_of(game).is_unchecked for game in counted):
        notes.append(words.say("league_unchecked", count=unchecked))
    if len(counted) > len(logs):
        notes.append(words.say("league_unsigned", number=len(counted) - len(logs)))
    if by_bots := sum(career.counts["by_bot"] for career in standings.careers.values()):
        notes.append(words.say("league_bot_rounds", number=by_bots))
    heads = ("player", "games", "wins", "rating", "rounds", "hands", "average")
    dates = [shown_date(game.date) for game in counted if game.date]
    return League(
        [words.say(f"standings_{head}") for head in heads],
        rows,
        _wins_over_time(standings.finishes, list(ranked)[:CHARTED_PLAYERS]),
        f"{dates[0]:%Y-%m-%d} – {dates[-1]:%Y-%m-%d}" if dates else "",
        notes if rows else [words.say("league_empty")],
        [each.name for each in ranked.values() if not each.bot and not each.seated_later],
        words.say("games_arriving") if snapshot.is_arriving else "",
    )


def sign_in(standings: Standings, signs: str) -> int:
    """What turns a penalty into a score, as the latest game's sheet was written."""
    latest = standings.games[-1].score if standings.games else None
    return -1 if latest and is_highest_best(latest.sheet.rules.variant, signs) else 1


def label_of(each: StandingsRow, words: Words) -> str:
    if each.bot:
        level = words.say(f"level_{each.bot}")
        return words.say("seat_bot", name=bot_name(each.name, words), level=level)
    return words.say("seat_later", name=each.name) if each.seated_later else each.name


def _wins_over_time(games: list[list[Finish]], charted: list[Identity]) -> list[tuple[int, ...]]:
    moments = [(0,) * len(charted)]
    for finishes in games:
        won = {who for finish in finishes if finish.has_won for who in finish.who}
        moments.append(tuple(n + (who in won) for n, who in zip(moments[-1], charted, strict=True)))
    steps = min(len(games), CHART_MOMENTS)
    return [moments[len(games) * step // max(steps, 1)] for step in range(steps + 1)]
