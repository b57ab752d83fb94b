"""Saved games and the league as lines of text."""

from collections.abc import Container, Iterator, Mapping, Sequence
from pathlib import Path

from hand_cli.output import columns
from hand_cli.present.league import League, league
from hand_cli.present.listing import Listed, game_row
from hand_cli.present.score_sheet import reseat_notes
from hand_cli.present.words import Words
from hand_cli.saved.shelf import is_unchecked

_BARS = "▁▂▃▄▅▆▇█"


def games_lines(
    games: Sequence[Listed], words: Words, struck: Container[Path] = ()
) -> Iterator[str]:
    """Oldest first, so that the latest game ends up next to the prompt."""
    if not games:
        yield words.say("no_saved_games")
    for game in reversed(games):
        row = game_row(game, words)
        yield "  ".join(filter(None, (row.id, row.date, row.variant, row.players)))
        yield f"  {row.result} {words.say('games_struck') * (game.path in struck)}".rstrip()
        if game.summary is not None:
            for note in reseat_notes(game.summary.reseats, game.summary.players, words):
                yield f"  {note}"


def leagues_lines(
    games: Sequence[Listed], joined: Mapping[str, str], signs: str, words: Words
) -> Iterator[str]:
    for circle in ("solo", "friends"):
        if (table := league(games, joined, signs, words, circle)).rows:
            yield from ("", words.say(f"league_{circle}"), *league_lines(table, words))
    if any(map(is_unchecked, games)):
        yield words.say("games_check_how")


def league_lines(table: League, words: Words) -> Iterator[str]:
    if table.rows:
        figures = ([row.name, *(words.listing([n]) for n in row.figures)] for row in table.rows)
        yield from columns([table.heads, *figures])
    yield from table.notes
    if len(table.wins) < 2:
        return
    charted = table.rows[: len(table.wins[0])]
    duels = (
        [
            row.name,
            *("" if duel is None else words.listing(["{}–{}".format(*duel)]) for duel in row.duels),
        ]
        for row in table.rows
    )
    yield from (
        "",
        words.say("league_duels"),
        *columns([["", *(row.name for row in table.rows)], *duels]),
    )
    most = max(*table.wins[-1], 1)
    bars = (
        [row.name, words.listing(["".join(_BARS[7 * wins // most] for wins in line)])]
        for row, line in zip(charted, zip(*table.wins, strict=True), strict=True)
    )
    yield from ("", f"{words.say('league_chart')} {words.listing([table.span])}", *columns([*bars]))
