"""Standings across saved games: wins, Hands, averages, head to head, and wins over time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import permutations
from typing import Literal

from msgspec import Struct

from hand_cli.present.listing import Listed, Summary
from hand_cli.present.score_sheet import is_highest_best
from hand_cli.present.seats import bot_name
from hand_cli.present.words import Words
from hand_p2p.game.names import is_taken, name_key, told_apart
from hand_p2p.game.players import Player

Period = Literal["tonight", "month", "all"]
Circle = Literal["friends", "solo"]
Identity = tuple[str, str, bool]  # A name however it is spelled, a bot's level, and `seated_later`.

PERIODS: tuple[Period, ...] = ("tonight", "month", "all")
NIGHT_ENDS_HOUR = 6
CLOCKS_DIFFER = timedelta(hours=3)  # A game is dated by its host's clock.
CHARTED_PLAYERS = 5
CHART_MOMENTS = 40


class Standing(Struct, frozen=True):
    name: str
    bot: str | None  # A bot's level.
    games: int  # Finished ones.
    wins: int
    rounds: int
    hands: int
    average_penalty: float  # A round.
    seated_later: bool = False  # Under the name of someone else who was at that table.


class LeagueRow(Struct, frozen=True):
    name: str
    figures: tuple[int, int, int, int, float]  # As `League.heads` names them.
    duels: list[tuple[int, int] | None]  # Games ended ahead of each charted player, and behind.


class League(Struct, frozen=True):
    period: Period
    circle: Circle
    heads: list[str]
    rows: list[LeagueRow]
    wins: list[tuple[int, ...]]  # At each moment, each charted player's wins so far.
    span: str
    notes: list[str]
    people: list[str]  # The names that can be joined.
    joined: list[tuple[str, str]]


class Standings:
    """A round counts for whoever held the seat as it ended."""

    def __init__(self, games: Sequence[Listed], joined: Mapping[str, str]) -> None:
        """`joined` maps a name to the one that it counts under."""
        self._joined = {name_key(name): under for name, under in joined.items()}
        self._names: dict[Identity, str] = {}
        self._counts: dict[Identity, Counter[str]] = defaultdict(Counter)
        self.ahead: Counter[tuple[Identity, Identity]] = Counter()
        self.winners: list[set[Identity]] = []  # Of each finished game, the oldest first.
        # Two players who share a folder each keep a log of their game. The longer one counts.
        longest: dict[str, Listed] = {}
        for game in games:
            if game.summary and game.summary.steps >= _steps(longest.get(game.summary.table)):
                longest[game.summary.table] = game
        self.games = sorted(longest.values(), key=lambda game: game.date)
        for game in self.games:
            self._count(game)

    def ranked(self) -> dict[Identity, Standing]:
        """The most wins first."""
        table = {
            who: Standing(
                self._names[who],
                who[1] or None,
                games=count["games"],
                wins=count["wins"],
                rounds=count["rounds"],
                hands=count["hands"],
                average_penalty=round(count["penalty"] / count["rounds"], 1),
                seated_later=who[2],
            )
            for who, count in self._counts.items()
        }
        return dict(sorted(table.items(), key=lambda at: (-at[1].wins, at[1].average_penalty)))

    def _count(self, game: Listed) -> None:
        summary = game.summary
        assert summary is not None
        sheet, played = summary.sheet, set()
        for rounds, players in _stretches(summary):
            rows = sheet.rows[rounds]
            for seat, who in self._identify(players, game).items() if rows else ():
                played.add(who)
                count = self._counts[who]
                count["rounds"] += len(rows)
                count["hands"] += sum([row.hand for row in rows if row.winner == seat])
                count["penalty"] += sum([row.penalties[seat] for row in rows])
        if not (played and sheet.over):
            return
        seated = self._identify(summary.players, game)
        seated, costs = {seat: who for seat, who in seated.items() if who in played}, sheet.costs
        self.winners.append({seated[seat] for seat in sheet.winners if seat in seated})
        for who in played:
            self._counts[who]["games"] += 1
            self._counts[who]["wins"] += who in self.winners[-1]
        pairs = permutations(seated, 2)
        self.ahead.update([(seated[a], seated[b]) for a, b in pairs if costs[a] < costs[b]])

    def _identify(self, players: Sequence[Player], game: Listed) -> dict[int, Identity]:
        """Two who sat at one table are two people, whatever they were called. A newcomer counts
        under their own name, but takes nothing from one whose name it was."""
        assert game.summary is not None
        last, firsts = game.summary.players, _first_names(game.summary)
        people = {s: p for s, p in enumerate(players) if p.kind != "closed" and not p.level}
        own = told_apart(
            game.renamed.get(seat, player.name) if player.name == last[seat].name else player.name
            for seat, player in people.items()
        )
        names = [self._joined.get(name_key(name), name) for name in own]
        shown = {
            seat: own[at] if is_taken(names[at], names[:at] + names[at + 1 :]) else names[at]
            for at, seat in enumerate(people)
        }
        everyone = {}
        for seat, player in enumerate(players):
            if player.kind != "closed":
                name = shown.get(seat, player.name)
                is_later = (
                    seat in people and not player.in_charter and name_key(player.name) in firsts
                )
                everyone[seat] = (name_key(name), player.level, is_later)
                self._names[everyone[seat]] = name  # The latest spelling is shown.
        return everyone


def is_among_friends(game: Listed) -> bool:
    if game.summary is None:
        return False
    changes = [change for note in game.summary.reseats for change in note.changes]
    people = {seat for seat, player in enumerate(game.summary.players) if player.is_human}
    return len(people | {change.seat for change in changes if change.before.is_human}) > 1


def start_of(period: Period, now: datetime) -> datetime:
    """A game that began after midnight belongs to the evening before."""
    if period == "all":
        return datetime.min
    night = timedelta(hours=NIGHT_ENDS_HOUR)
    day = (now - night).replace(hour=0, minute=0, second=0, microsecond=0)
    return {"tonight": day + night, "month": day.replace(day=1)}[period]


def league(
    games: Sequence[Listed],
    joined: Mapping[str, str],
    signs: str,
    words: Words,
    circle: Circle,
    period: Period = "all",
    now: datetime = datetime.min,
) -> League:
    since, friends = start_of(period, now), circle == "friends"
    until = datetime.max if period == "all" else now + CLOCKS_DIFFER
    chosen = [g for g in games if since <= g.date <= until and is_among_friends(g) == friends]
    standings = Standings(chosen, joined)
    ranked, counted = standings.ranked(), standings.games
    latest = counted[-1].summary if counted else None
    is_plus = latest is not None and is_highest_best(latest.sheet.rules.variant, signs)
    charted = list(ranked)[:CHARTED_PLAYERS]
    rows = []
    for who, each in ranked.items():
        average = -each.average_penalty + 0.0 if is_plus else each.average_penalty
        duels = [(standings.ahead[who, other], standings.ahead[other, who]) for other in charted]
        figures = (each.games, each.wins, each.rounds, each.hands, average)
        met = [duel if other != who else None for other, duel in zip(charted, duels, strict=True)]
        rows.append(LeagueRow(_label(each, words), figures, met))
    notes = [words.say("league_higher_better" if is_plus else "league_lower_better")]
    if unchecked := sum(not game.is_checked for game in counted):
        notes.append(words.say("league_unchecked", count=unchecked))
    heads = ("player", "games", "wins", "rounds", "hands", "average")
    return League(
        period,
        circle,
        [words.say(f"standings_{head}") for head in heads],
        rows,
        _wins_over_time(standings.winners, charted),
        f"{counted[0].date:%Y-%m-%d} – {counted[-1].date:%Y-%m-%d}" if counted else "",
        notes if rows else [words.say("league_empty")],
        [each.name for each in ranked.values() if not each.bot and not each.seated_later],
        sorted(joined.items()),
    )


def _label(each: Standing, words: Words) -> str:
    if each.bot:
        level = words.say(f"level_{each.bot}")
        return words.say("seat_bot", name=bot_name(each.name, words), level=level)
    return words.say("seat_later", name=each.name) if each.seated_later else each.name


def _wins_over_time(winners: list[set[Identity]], charted: list[Identity]) -> list[tuple[int, ...]]:
    moments = [(0,) * len(charted)]
    for won in winners:
        moments.append(tuple(n + (who in won) for n, who in zip(moments[-1], charted, strict=True)))
    steps = min(len(winners), CHART_MOMENTS)
    return [moments[len(winners) * step // max(steps, 1)] for step in range(steps + 1)]


def _steps(game: Listed | None) -> int:
    return game.summary.steps if game and game.summary else 0


def _stretches(summary: Summary) -> Iterator[tuple[slice, Sequence[Player]]]:
    """The game's own rounds, in runs that the same players ended."""
    players, end = list(summary.players), len(summary.sheet.rows)
    for note in reversed(summary.reseats):
        yield slice(max(note.round, summary.carried), end), players
        end = min(end, note.round)
        for change in note.changes:
            players[change.seat] = change.before
    yield slice(summary.carried, end), players


def _first_names(summary: Summary) -> set[str]:
    before = (change.before for note in summary.reseats for change in note.changes)
    return {name_key(player.name) for player in (*summary.players, *before) if player.in_charter}
