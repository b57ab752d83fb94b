"""Finding the score that an unfinished game should go on from."""

from pathlib import Path

from hand_cli.saved.shelf import read_collection
from hand_p2p.game.continuing import id_of, score_so_far
from hand_p2p.group.book import Group
from hand_p2p.group.score_so_far import ScoreSoFar
from hand_p2p.home import date_in
from hand_p2p.library.copies import Copies
from hand_p2p.saved import open_game


def latest_score(home: Path, file: Path) -> tuple[ScoreSoFar, Group | None]:
    """By its longest copy and its last table. A file from elsewhere is kept, to send to guests."""
    saved, copies, named = open_game(file), Copies(home), date_in(file.name)
    score_so_far(saved)
    copies.keep(file.read_bytes(), saved, int(named.timestamp()) if named else 0)
    collection, id = read_collection(home), id_of(saved)
    game = next((game for game in collection.games if id in game.ids), None)
    best = copies.best_of(game.ids[0] if game else id)
    if best and best.path != file:
        saved = open_game(best.path)
    ours = (group for group in collection.groups if game and group.id in collection.groups_of(game))
    return score_so_far(saved), next(ours, saved.group)
