"""`hand-p2p games`."""

import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from msgspec import structs
from typer import Argument, Option

from hand_cli import output
from hand_cli.commands.flags import Json, SettingsFlags, WordsFlags, WrongUsage, usage
from hand_cli.present.words import Words
from hand_p2p.home import default_home

if TYPE_CHECKING:
    from hand_cli.present.listing import Listed


def games(
    settings: SettingsFlags,
    words: WordsFlags,
    file: Annotated[
        Path | None, Argument(help="Where --xlsx or --csv writes. A CSV may go to standard output.")
    ] = None,
    friends: Annotated[
        bool, Option("--friends", help="Leave out games against bots alone.")
    ] = False,
    group: Annotated[str | None, Option(metavar="NAME", help="Only this group's games.")] = None,
    since: Annotated[
        str | None, Option(metavar="DATE", help="Only games from this day on.")
    ] = None,
    check: Annotated[bool, Option("--check", help="First check any unchecked games.")] = False,
    join: Annotated[
        str | None, Option(metavar="NAME=NAME", help="Count the first name under the second.")
    ] = None,
    csv: Annotated[bool, Option("--csv", help="Write them as comma-separated values.")] = False,
    xlsx: Annotated[bool, Option("--xlsx", help="Write them as an Excel workbook.")] = False,
    json: Json = False,
) -> None:
    """List your saved games, with a league among the players.

    \b
    hand-p2p games
    hand-p2p games --group Thursday
    hand-p2p games --friends --since "1 Dec"
    hand-p2p games --xlsx games.xlsx
    """
    from hand_cli.present.collection import FRIENDS, is_among_friends
    from hand_cli.present.dates import read_date
    from hand_cli.present.league import league_of
    from hand_cli.present.standings import Standings
    from hand_cli.saved.shelf import read_collection
    from hand_cli.saved.tidying import Tidying
    from hand_cli.ui.shelf_lines import games_lines, league_lines, leagues_lines
    from hand_p2p.library.books import Books

    if csv + xlsx + json > 1 or (file and not (csv or xlsx)) or (xlsx and not file):
        raise WrongUsage("games_csv_how")
    with usage():
        first_day = date.min if since is None else read_date(since, date.today())
    home = default_home()
    circle = FRIENDS if group is None else Books(home).named(group).id
    files = _listed(home, words, check=check)
    if join is not None:
        name, equals, under = map(str.strip, join.partition("="))
        if not (name and equals):
            raise WrongUsage("games_join_how")
        Tidying(home, read_collection(home, files), settings.name).join(circle, name, under)
    collection = read_collection(home, files)
    listed = list(collection.games if group is None else collection.of_group(circle))
    listed = [game for game in listed if game.date.date() >= first_day]
    listed = list(filter(is_among_friends, listed)) if friends else listed
    struck = {
        game.path for game in listed if collection.is_struck(game, [circle] if group else None)
    }
    counted = [game for game in listed if game.path not in struck]
    joined, signs = collection.joins_in(circle), settings.score_signs
    if csv or xlsx:
        _write_spreadsheet(counted, ".csv" if csv else ".xlsx", file, words)
    elif json:
        saved = [_as_json(game, words) | {"struck": game.path in struck} for game in listed]
        table = Standings(counted, joined).ranked().values()
        output.show_json({"games": saved, "standings": list(map(structs.asdict, table))})
    elif not listed and (friends or since or group):
        output.show(words.say("league_empty"))
    elif group is None:
        output.show(*games_lines(listed, words, struck))
        output.show(*leagues_lines(counted, joined, signs, words))
    else:
        output.show(*games_lines(listed, words, struck), "", collection.book_of(circle).name)
        output.show(*league_lines(league_of(Standings(counted, joined), signs, words), words))


def _listed(home: Path, words: Words, *, check: bool) -> "list[Listed]":
    from hand_cli.saved.shelf import Shelf, is_unchecked

    shelf = Shelf(home)
    with output.progress(words.say("games_reading")) as advance:
        listed = shelf.games(advance)
        due = list(filter(is_unchecked, listed)) if check else []
        for done, game in enumerate(due):
            advance(done, len(due))
            shelf.check(game)
    return shelf.games() if due else listed


def _write_spreadsheet(listed: "list[Listed]", kind: str, file: Path | None, words: Words) -> None:
    from hand_cli.present.spreadsheet import games_csv, games_xlsx

    data = games_csv(listed) if kind == ".csv" else games_xlsx(listed)
    if file is None:
        sys.stdout.buffer.write(data)
    elif file.exists() and file.suffix.lower() != kind:
        raise WrongUsage("games_csv_how")
    else:
        file.write_bytes(data)
        output.show(words.say("export_done", file=file))


def _as_json(game: "Listed", words: Words) -> dict[str, object]:
    from hand_cli.present.listing import UNDATED
    from hand_cli.ui.json.events import explained, reseat_to_json
    from hand_p2p.rules.record_json import standing

    date = None if game.date == UNDATED else f"{game.date:%Y-%m-%dT%H:%M}"
    file = {"id": game.id, "file": str(game.path), "date": date}
    if game.summary is None:
        assert game.error is not None
        return {**file, "ok": False, "error": explained(game.error, words)}
    sheet, players = game.summary.sheet, game.summary.players
    return {
        **file,
        "ok": True,
        "players": [player.name for player in players],
        "variant": sheet.rules.variant,
        "rounds_played": len(sheet.rows),
        **standing(sheet),
        "carried": game.summary.carried,
        "seated_later": [seat for seat, player in enumerate(players) if not player.in_charter],
        "checked": game.is_checked and game.summary.kind == "log",
        "real_cards": game.summary.kind == "pad",
        "resumable": game.resumable,
        "you_left": game.has_left,
        "log_lost": game.is_lost,
        "reseats": list(map(reseat_to_json, game.summary.reseats)),
    }
