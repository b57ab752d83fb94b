"""`hand-p2p games`."""

from typing import TYPE_CHECKING

from msgspec import structs

from hand_cli import output
from hand_cli.commands.flags import Json, WordsFlags
from hand_cli.present.words import Words
from hand_p2p.home import default_home

if TYPE_CHECKING:
    from hand_cli.present.listing import Listed


def games(words: WordsFlags, json: Json = False) -> None:
    """List your saved games, with standings among the players.

    \b
    hand-p2p games
    hand-p2p games --json
    """
    from hand_cli.library import list_games
    from hand_cli.present.listing import standings
    from hand_cli.ui.plain.shelf import games_lines, standings_lines

    with output.progress(words.say("games_reading")) as advance:
        listed = list_games(default_home(), advance)
    table = standings(listed)
    if json:
        saved = [_as_json(game, words) for game in listed]
        output.show_json({"games": saved, "standings": list(map(structs.asdict, table))})
    else:
        output.show(*games_lines(listed, words), *standings_lines(table, words))


def _as_json(game: "Listed", words: Words) -> dict[str, object]:
    from hand_cli.ui.json.events import explained, reseat_to_json
    from hand_p2p.rules.record_json import standing

    file = {"id": game.id, "file": str(game.path), "date": f"{game.date:%Y-%m-%dT%H:%M}"}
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
        "resumable": game.resumable,
        "you_left": game.has_left,
        "log_lost": game.is_lost,
        "reseats": list(map(reseat_to_json, game.summary.reseats)),
    }
