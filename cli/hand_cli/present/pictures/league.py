"""The league on a page: its table for a group and a period, and a page for each person."""

from datetime import datetime
from typing import cast

from msgspec import Struct

from hand_cli.present.coach.trend import Losses, Trend, trend_of
from hand_cli.present.league import League, label_of, league_of, sign_in
from hand_cli.present.ledger_lines import ledger_lines
from hand_cli.present.listing import GameRow, game_row, scores_of
from hand_cli.present.sharing import GameOutcome, Placing
from hand_cli.present.words import Words
from hand_p2p.league.dates import NIGHT
from hand_p2p.league.leagues import PERIODS, LeagueScope, Period, played_in
from hand_p2p.league.ledger import Season
from hand_p2p.league.standings import Identity, Standings
from hand_p2p.library.snapshot import Snapshot, shown_date

FORM_GAMES = 10
GAMES_SHOWN = 30
_SEASON = "season "  # Then its name.


class LeagueChoice(Struct, frozen=True):
    scope: str = ""
    period: str = "all"
    person: str = ""  # As their row is labelled.
    rival: str = ""  # With one, only the games of the two are listed.
    with_real_cards: bool = True


class PlayedGame(Struct, frozen=True):
    row: GameRow
    scores: str


class PersonPage(Struct, frozen=True):
    name: str
    form: list[tuple[str, str]]  # How each of their last games ended, and that in words.
    facts: list[tuple[str, str]]
    rivals: list[tuple[str, int, int]]  # Games ended ahead of them, and behind.
    games: list[PlayedGame]
    trend: Trend | None


class LeaguePage(Struct, frozen=True):
    title: str
    choice: LeagueChoice
    scopes: list[tuple[str, str]]
    periods: list[tuple[str, str]]
    has_real_cards: bool
    champion: str
    table: League
    person: PersonPage | None
    result: GameOutcome  # To share.
    joined: list[tuple[str, str]]
    seasons: list[str]
    group_name: str  # Empty unless it is a group's league.
    changes: list[str]


def league_page(
    snapshot: Snapshot,
    choice: LeagueChoice,
    scopes: list[LeagueScope],
    now: datetime,
    signs: str,
    words: Words,
    losses: Losses | None = None,
) -> LeaguePage:
    """`scopes` are those that this screen may see, the likeliest first."""
    leagues, scope = snapshot.leagues, choice.scope if choice.scope in scopes else scopes[0]
    seasons = {_SEASON + each.name: each for each in leagues.ledger_of(scope).seasons}
    periods: list[tuple[str, str]] = [(each, words.say(f"league_{each}")) for each in PERIODS]
    periods += [(key, season.name) for key, season in seasons.items()]
    period = choice.period if choice.period in dict(periods) else "all"
    everything, season = leagues.counted_in(scope), seasons.get(period)
    games = [game for game in everything if choice.with_real_cards or game.score.kind != "pad"]
    standings = leagues.standings(scope, played_in(games, season or cast(Period, period), now))
    table = league_of(snapshot, standings, signs, words)
    if leagues.lacks_games(scope) and not snapshot.is_arriving:
        table.notes.append(words.say("league_lacks_games"))
    groups = {each.group.id: each for each in snapshot.groups}
    labels = {label_of(each, words): who for who, each in standings.ranked().items()}
    named = [
        (each, groups[each].label if each in groups else words.say(f"league_{each}"))
        for each in scopes
    ]
    title, champion = dict(named)[scope], _champion(season, table, now, words)
    return LeaguePage(
        title,
        LeagueChoice(scope, period, choice.person, choice.rival, choice.with_real_cards),
        named,
        periods,
        any(game.score.kind == "pad" for game in everything),
        champion,
        table,
        _person(snapshot, standings, labels, choice, losses or {}, signs, words)
        if choice.person in labels
        else None,
        _to_share(title, champion or dict(periods)[period], table, words),
        leagues.members(scope).joined,
        [season.name for season in seasons.values()],
        groups[scope].group.name if scope in groups else "",
        ledger_lines(leagues, scope, words),
    )


def _champion(season: Season | None, table: League, now: datetime, words: Words) -> str:
    most = table.rows[0].figures[1] if table.rows else 0
    if season is None or not most:
        return ""
    names = [row.name for row in table.rows if row.figures[1] == most]
    key = "season_champion" if (now - NIGHT).date() > season.last else "season_leader"
    return words.say(key, season=season.name, names=names)


def _to_share(title: str, period: str, table: League, words: Words) -> GameOutcome:
    most = max([row.figures[1] for row in table.rows], default=0)
    placings = [
        Placing(place, row.name, row.figures[1], is_winner=0 < row.figures[1] == most)
        for place, row in enumerate(table.rows)
    ]
    lines = [
        words.say("league_line", name=r.name, games=r.figures[0], wins=r.figures[1], n=r.figures[2])
        for r in table.rows
    ]
    caption = words.say("standings_wins")
    text = [
        words.line(line)
        for line in (title, period, *lines, *table.notes[1:], table.arriving)
        if line
    ]
    return GameOutcome(title, period, caption, placings, text)


def _person(
    snapshot: Snapshot,
    standings: Standings,
    labels: dict[str, Identity],
    choice: LeagueChoice,
    losses: Losses,
    signs: str,
    words: Words,
) -> PersonPage:
    who, rival = labels[choice.person], labels.get(choice.rival)
    career, sign, each = standings.careers[who], sign_in(standings, signs), standings.ranked()[who]
    counts = career.counts
    signs = "highest_wins" if sign < 0 else "lowest_wins"  # Every game is written the same way up.

    def share(count: int, of: int) -> str:
        return words.say(
            "person_share", number=count, of=of, percent=round(100 * count / (of or 1))
        )

    facts = [
        ("standings_rating", str(each.rating)),
        ("standings_wins", share(each.wins, each.games)),
        ("standings_hands", share(each.hands, each.rounds)),
    ]
    if known := counts["known"]:
        facts += [(f"person_{key}", share(counts[key], known)) for key in ("opened", "caught")]
    for key, round_played in (("person_best", career.best), ("person_worst", career.worst)):
        if round_played:
            began = round_played[1].date
            date = f"{shown_date(began):%Y-%m-%d}" if began else words.say("games_undated")
            facts.append((key, words.say("person_round", score=sign * round_played[0], date=date)))
    if counts["by_bot"]:
        facts.append(("person_by_bot", str(counts["by_bot"])))
    duels = [(name, standings.ahead[who, o], standings.ahead[o, who]) for name, o in labels.items()]
    theirs = {game.ids for game in standings.careers[rival or who].games}
    games = [game for game in reversed(career.games) if game.ids in theirs][:GAMES_SHOWN]
    return PersonPage(
        choice.person,
        [(result, words.say(f"person_{result}")) for result in career.form[-FORM_GAMES:]],
        [(words.say(key), value) for key, value in facts],
        [duel for duel in duels if duel[1] or duel[2]],
        [
            PlayedGame(
                game_row(snapshot.entry_of(game), words), scores_of(game.score, signs, words)
            )
            for game in games
        ],
        None if each.bot else trend_of(career, losses, words),
    )
