"""Saved games and standings as lines of text."""

from collections.abc import Iterator, Sequence

from hand_cli.output import columns
from hand_cli.present.listing import Listed, Standing, game_row
from hand_cli.present.score_sheet import reseat_notes
from hand_cli.present.words import Words


def games_lines(games: Sequence[Listed], words: Words) -> Iterator[str]:
    """Oldest first, so that the latest game ends up next to the prompt."""
    if not games:
        yield words.say("no_saved_games")
    for game in reversed(games):
        row = game_row(game, words)
        yield "  ".join(filter(None, (row.id, row.date, row.variant, row.players)))
        yield f"  {row.result}"
        if game.summary is not None:
            for note in reseat_notes(game.summary.reseats, game.summary.players, words):
                yield f"  {note}"


def standings_lines(standings: Sequence[Standing], words: Words) -> list[str]:
    if not standings:
        return []
    heads = ("player", "games", "wins", "rounds", "hands", "penalty")
    rows = [[words.say(f"standings_{head}") for head in heads]]
    for each in standings:
        name = words.say("seat_later", name=each.name) if each.seated_later else each.name
        if each.bot:
            name = words.say("seat_bot", name=name, level=words.say(f"level_{each.bot}"))
        figures = (each.games, each.wins, each.rounds, each.hands, each.average_penalty)
        rows.append([name, *(words.listing([figure]) for figure in figures)])
    return ["", *columns(rows)]
