"""The saved games in a player's folder: found by the names that people give them."""

from contextlib import suppress
from pathlib import Path

from hand_p2p.home import (
    can_resume,
    first_lobbies,
    game_id,
    lobby_path,
    log_paths,
    seat_path,
    table_id_in,
)
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain, quote

_ID_CHARS_MIN = 3


def find_game(home: Path, text: str) -> Path:
    """The file that a path, an id or the start of one, or the word "last" names."""
    return _named(home, text)[0]


def find_unfinished(home: Path, text: str | None = None) -> Path:
    """The game to resume: the one named, or else the latest.

    Two players may share a folder, so a seat that no other process is using comes first.
    """
    from hand_p2p.disk import lock_seat

    logs = log_paths(home) if text is None else _named(home, text)
    if text is None and (lobbies := first_lobbies(home)):
        paused = [log for log in logs if can_resume(home, log) and log.exists()]
        is_latest = not paused or _changed_at(lobby_path(home, lobbies[0])) > _changed_at(paused[0])
        logs = [*lobbies, *logs] if is_latest else logs
    if text is not None and not any(can_resume(home, log) for log in logs):
        id = table_id_in(logs[0])  # It may have been renamed.
        logs = [
            log for log in log_paths(home) if game_id(log) == id and can_resume(home, log)
        ] or logs
    unfinished = [log for log in logs if can_resume(home, log)]
    unfinished.sort(key=lambda log: has_left(home, log))
    if text is None and not unfinished:
        raise Refusal("no_unfinished_game")
    for log in unfinished:
        is_lobby = log.stem.startswith("table_") and unfinished[0].stem.startswith("table_")
        if is_lobby or game_id(log) == game_id(unfinished[0]):
            with suppress(Refusal, OSError):
                lock_seat(seat_path(home, log)).release()
                return log
    return (unfinished or logs)[0]  # Resuming it will say what is in the way.


def find_pad(home: Path, text: str | None) -> Path | None:
    """The score pad that is named, or else one that was the last thing played and is still open."""
    for file in log_paths(home)[:1] if text is None else _named(home, text)[:1]:
        if file.suffix == ".json":
            from hand_cli.saved.pad_file import is_pad_file, notes_path

            is_open = text is not None or notes_path(home, file).exists()
            return file if is_open and is_pad_file(home, file) else None
    return None


def _changed_at(path: Path) -> float:
    return path.stat().st_mtime


def _named(home: Path, text: str) -> list[Path]:
    # Windows' "Copy as path" and a drag onto a terminal both add quotes.
    for path in (Path(text), Path(text.strip().strip("\"'"))):
        with suppress(OSError, RuntimeError):
            if path.expanduser().exists() and not path.expanduser().is_dir():
                return [path.expanduser()]
    word, logs = plain(text).lower(), log_paths(home)
    if word == "last":
        if not logs:
            raise Refusal("no_saved_games")
        return logs[:1]
    found = [log for log in logs if game_id(log).lower().startswith(word)]
    if not found or len(word) < _ID_CHARS_MIN:
        raise Refusal("game_not_found", text=quote(text, 200))
    ids = sorted({game_id(log) for log in found})
    if len(ids) > 1:
        raise Refusal("game_id_ambiguous", text=word, ids=ids[:5])
    return found


def has_left(home: Path, log: Path) -> bool:
    from hand_p2p.peer.play.seat_file import SeatNotes

    try:
        return SeatNotes.decode(seat_path(home, log).with_suffix(".notes").read_bytes()).has_left
    except OSError:
        return False
