"""The league on a page: its table for a group and a period, and a page for each person."""

from datetime import datetime
from typing import cast

from msgspec import Struct

from hand_cli.present.coach.trend import Losses, Trend, trend_of
from hand_cli.present.collection import FRIENDS, SOLO, Collection
from hand_cli.present.dates import NIGHT
from hand_cli.present.league import (
    PERIODS,
    League,
    Period,
    label_of,
    league_of,
    sign_in,
    within,
)
from hand_cli.present.listing import UNDATED, GameRow, Listed, game_row, scores_of
from hand_cli.present.sharing import GameOutcome, Placing
from hand_cli.present.standings import Identity, Standings
from hand_cli.present.words import Words
from hand_p2p.group.book import Season

FORM_GAMES = 10
GAMES_SHOWN = 30
_SEASON = "season "  # Then its name.


class LeagueChoice(Struct, frozen=True):
    circle: str = ""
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
    circles: list[tuple[str, str]]
    periods: list[tuple[str, str]]
    has_real_cards: bool
    champion: str
    table: League
    person: PersonPage | None
    result: GameOutcome  # To share.
    joined: list[tuple[str, str]]
    seasons: list[str]


def league_page(
    collection: Collection,
    choice: LeagueChoice,
    circles: list[str],
    now: datetime,
    signs: str,
    words: Words,
    losses: Losses | None = None,
) -> LeaguePage:
    """`circles` are those that this screen may see, the likeliest first."""
    circle = choice.circle if choice.circle in circles else circles[0]
    seasons = {_SEASON + each.name: each for each in collection.book_of(circle).seasons}
    periods: list[tuple[str, str]] = [(each, words.say(f"league_{each}")) for each in PERIODS]
    periods += [(key, season.name) for key, season in seasons.items()]
    period = choice.period if choice.period in dict(periods) else "all"
    everything = collection.counted_in(circle)
    games = [game for game in everything if choice.with_real_cards or not _has_real_cards(game)]
    season, usual = seasons.get(period), cast(Period, period)
    games = [g for g in games if _is_in(season, g)] if season else within(games, usual, now)
    standings = Standings(games, collection.joins_in(circle))
    table = league_of(standings, signs, words)
    labels = {label_of(each, words): who for who, each in standings.ranked().items()}
    named = [(each, _name_of(each, collection, words)) for each in circles]
    title, champion = dict(named)[circle], _champion(season, table, now, words)
    return LeaguePage(
        title,
        LeagueChoice(circle, period, choice.person, choice.rival, choice.with_real_cards),
        named,
        periods,
        any(map(_has_real_cards, everything)),
        champion,
        table,
        _person(standings, labels, choice, losses or {}, signs, words)
        if choice.person in labels
        else None,
        _to_share(title, champion or dict(periods)[period], table, words),
        sorted(collection.joins_in(circle).items()),
        [season.name for season in seasons.values()],
    )


def _name_of(circle: str, collection: Collection, words: Words) -> str:
    is_group = circle not in (FRIENDS, SOLO)
    return collection.book_of(circle).name if is_group else words.say(f"league_{circle}")


def _has_real_cards(game: Listed) -> bool:
    return game.summary is not None and game.summary.kind == "pad"


def _is_in(season: Season, game: Listed) -> bool:
    return game.date != UNDATED and season.first <= (game.date - NIGHT).date() <= season.last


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
    text = [words.line(line) for line in (title, period, *lines, *table.notes[1:])]
    return GameOutcome(title, period, caption, placings, text)


def _person(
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
            date = game_row(round_played[1], words).date.partition(" ")[0]
            date = words.say("games_undated") if round_played[1].date == UNDATED else date
            facts.append((key, words.say("person_round", score=sign * round_played[0], date=date)))
    if counts["by_bot"]:
        facts.append(("person_by_bot", str(counts["by_bot"])))
    duels = [(name, standings.ahead[who, o], standings.ahead[o, who]) for name, o in labels.items()]
    theirs = {game.path for game in standings.careers[rival or who].games}
    games = [game for game in reversed(career.games) if game.path in theirs][:GAMES_SHOWN]
    return PersonPage(
        choice.person,
        [(result, words.say(f"person_{result}")) for result in career.form[-FORM_GAMES:]],
        [(words.say(key), value) for key, value in facts],
        [duel for duel in duels if duel[1] or duel[2]],
        [PlayedGame(game_row(game, words), scores_of(game, signs, words)) for game in games],
        None if each.bot else trend_of(career, losses, words),
    )
