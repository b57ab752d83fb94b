"""The saved games in a player's folder: found by the names that people give them."""

from contextlib import suppress
from pathlib import Path

from hand_cli.saved.pad_file import is_pad_file, notes_path
from hand_p2p.disk import lock_seat
from hand_p2p.home import (
    can_resume,
    first_lobbies,
    game_id,
    is_from_this_evening,
    last_played,
    lobby_path,
    log_paths,
    played_path,
    seat_path,
    table_id_in,
)
from hand_p2p.library.library import Library
from hand_p2p.library.listing import has_left
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain, quote

_ID_CHARS_MIN = 3


def find_game(library: Library, text: str) -> Path:
    """The file that a path, an id or the start of one, or the word "last" names."""
    found = _named(library, text)
    if len(found) == 1:
        return found[0]
    listed = library.refresh().by_file  # Of a game's copies, the one that counts.
    return next(
        (log for log in found if log.name in listed and listed[log.name].path == log), found[0]
    )


def find_unfinished(library: Library, text: str | None = None) -> Path:
    """The game to resume: the one named, or else the latest that was not finished elsewhere.

    Two players may share a folder, so a seat that no other process is using comes first.
    """
    home = library.home
    logs = _still_open(library) if text is None else _named(library, text)
    if text is None and (lobbies := first_lobbies(home)):
        paused = [log for log in logs if log.exists()]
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


def find_pad(library: Library, text: str | None) -> Path | None:
    """The score pad that is named, or else one that was the last thing played and is still open."""
    home = library.home
    for file in log_paths(home)[:1] if text is None else _named(library, text)[:1]:
        if file.suffix == ".json":
            is_open = text is not None or (
                notes_path(home, file).exists() and not library.refresh().has_ended_without(file)
            )
            return file if is_open and is_pad_file(home, file) else None
    return None


def _still_open(library: Library) -> list[Path]:
    logs = [log for log in log_paths(library.home) if can_resume(library.home, log)]
    snapshot = library.refresh() if logs else None
    return [log for log in logs if snapshot and not snapshot.has_ended_without(log)]


def _changed_at(path: Path) -> float:
    return path.stat().st_mtime


def _last(library: Library) -> Path:
    """What was played here tonight, even if it began weeks ago. Otherwise the top of the list."""
    home = library.home
    latest = log_paths(home)[:1]
    if latest and latest[0].name in last_played(home) and is_from_this_evening(played_path(home)):
        return latest[0]
    for entry in library.refresh().entries:
        if not entry.is_lobby:
            return entry.path
    raise Refusal("no_saved_games")


def _named(library: Library, text: str) -> list[Path]:
    # Windows' "Copy as path" and a drag onto a terminal both add quotes.
    for path in (Path(text), Path(text.strip().strip("\"'"))):
        with suppress(OSError, RuntimeError):
            if path.expanduser().exists() and not path.expanduser().is_dir():
                return [path.expanduser()]
    if (word := plain(text).lower()) == "last":
        return [_last(library)]
    found = [log for log in log_paths(library.home) if game_id(log).lower().startswith(word)]
    if not found or len(word) < _ID_CHARS_MIN:
        raise Refusal("game_not_found", text=quote(text, 200))
    ids = sorted({game_id(log) for log in found})
    if len(ids) > 1:
        raise Refusal("game_id_ambiguous", text=word, ids=ids[:5])
    return found
