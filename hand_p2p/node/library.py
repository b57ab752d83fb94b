"""The saved games in a player's folder, by the names that people give them."""

from pathlib import Path

from hand_p2p.node.home import can_resume, log_paths
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain, quote

_ID_CHARS_MIN = 3


def game_id(log: Path) -> str:
    """The start of the table's id, which ends a saved game's file name."""
    return log.stem.rpartition("_")[2]


def find_game(home: Path, text: str) -> Path:
    """The file that a path, an id or the start of one, or the word "last" names."""
    # Windows' "Copy as path" and a drag onto a terminal both add quotes.
    for path in (Path(text), Path(text.strip().strip("\"'"))):
        if path.name and path.exists():
            return path
    word, logs = plain(text).lower(), log_paths(home)
    if word == "last":
        if not logs:
            raise Refusal("no_saved_games")
        return logs[0]
    found = [log for log in logs if game_id(log).lower().startswith(word)]
    if not found or len(word) < _ID_CHARS_MIN:
        raise Refusal("game_not_found", text=quote(text, 200))
    ids = sorted({game_id(log) for log in found})
    if len(ids) > 1:
        raise Refusal("game_id_ambiguous", text=word, ids=ids[:5])
    return found[0]


def latest_unfinished(home: Path) -> Path:
    for log in log_paths(home):
        if can_resume(home, log):
            return log
    raise Refusal("no_unfinished_game")
