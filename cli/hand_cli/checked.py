"""Opening a saved game for a command, with every proof checked before anything is printed."""

from pathlib import Path
from typing import TYPE_CHECKING

from hand_cli import output
from hand_cli.present.words import Words

if TYPE_CHECKING:
    from hand_p2p.game.audit import SavedGame


def open_checked(game: Path, words: Words) -> "SavedGame":
    from hand_p2p.node.store.saved import open_game

    with output.progress(game.name) as advance:
        saved = open_game(game, progress=advance)
    if saved.cut:
        output.warn(words.say("game_cut_short", file=game))
    return saved
