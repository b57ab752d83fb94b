"""The saved games in a player's folder: found by the names that people give them, and listed."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from hand_cli.present.listing import Listed, Summary
from hand_p2p.home import can_resume, game_id, log_paths, seat_path, table_id_in
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain, quote

_ID_CHARS_MIN = 3
_CACHE_NAME = "summaries.cache"
_CACHE_VERSION = 2  # Raise it whenever the same log would get another summary.


def find_game(home: Path, text: str) -> Path:
    """The file that a path, an id or the start of one, or the word "last" names."""
    return _named(home, text)[0]


def find_unfinished(home: Path, text: str | None = None) -> Path:
    """The game to resume: the one named, or else the latest.

    Two players may share a folder, so a seat that no other process is using comes first.
    """
    from hand_p2p.node.store.disk import lock_seat

    logs = log_paths(home) if text is None else _named(home, text)
    if text is not None and not any(can_resume(home, log) for log in logs):
        id = table_id_in(logs[0])  # It may have been renamed.
        logs = [
            log for log in log_paths(home) if game_id(log) == id and can_resume(home, log)
        ] or logs
    unfinished = [log for log in logs if can_resume(home, log)]
    unfinished.sort(key=lambda log: _has_left(home, log))
    if text is None and not unfinished:
        raise Refusal("no_unfinished_game")
    for log in unfinished:
        if game_id(log) == game_id(unfinished[0]):
            with suppress(Refusal, OSError):
                lock_seat(seat_path(home, log)).release()
                return log
    return (unfinished or logs)[0]  # Resuming it will say what is in the way.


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


def list_games(home: Path, progress: Callable[[int, int], object] | None = None) -> list[Listed]:
    """Newest first. No proof is checked, and a file is read again only if it has changed."""
    cached, kept, games = _read_cache(home), dict[str, Summary](), []
    logs = log_paths(home)
    try:
        for done, log in enumerate(logs, 1):
            with suppress(OSError):  # It was deleted meanwhile.
                games.append(_listed(home, log, cached, kept))
            if progress:
                progress(done, len(logs))
    except BaseException:
        kept |= cached  # A long first listing that is interrupted need not start again.
        raise
    finally:
        if kept != cached:
            _write_cache(home, kept)
    return games


def _listed(home: Path, log: Path, cached: dict[str, Summary], kept: dict[str, Summary]) -> Listed:
    has_seat = can_resume(home, log)
    stat = (log if log.exists() else seat_path(home, log)).stat()
    key = f"{_CACHE_VERSION} {log.name!a} {stat.st_size} {stat.st_mtime_ns}"
    listed = Listed(log, game_id(log), _date(log, stat), None)
    try:
        summary = kept[key] = cached.get(key) or _summarise(log)
    except Refusal as refusal:
        if has_seat and (summary_at_start := _summarise_seat(seat_path(home, log))):
            return replace(listed, summary=summary_at_start, resumable=True, is_lost=True)
        return replace(listed, error=refusal)
    resumable = has_seat and not summary.sheet.over
    has_left = resumable and _has_left(home, log)
    return replace(listed, summary=summary, resumable=resumable, has_left=has_left)


def _has_left(home: Path, log: Path) -> bool:
    from hand_p2p.peer.seat_file import SeatNotes

    try:
        return SeatNotes.decode(seat_path(home, log).with_suffix(".notes").read_bytes()).has_left
    except OSError:
        return False


def _summarise_seat(path: Path) -> Summary | None:
    from hand_p2p.game.errors import as_refusal
    from hand_p2p.game.fold import start_chain
    from hand_p2p.game.naming import marked_players
    from hand_p2p.peer.seat_file import SeatFile

    try:
        with as_refusal():
            chain = start_chain(SeatFile.decode(path.read_bytes(), path).charter)
    except Refusal:
        return None
    sheet = chain.fold.game.sheet
    return Summary(marked_players(chain.roster, chain.charter), sheet, (), len(sheet.rows))


def _summarise(log: Path) -> Summary:
    from hand_p2p.saved import open_game  # Slow to import, and seldom needed.

    saved = open_game(log, verify=False)
    replay = saved.replay
    return Summary(saved.players, replay.game.sheet, saved.reseats, len(replay.record.carried))


def _date(log: Path, stat: os.stat_result) -> datetime:
    try:
        return datetime.strptime(log.stem[: len("2000-01-01_0000")], "%Y-%m-%d_%H%M")
    except ValueError:
        return datetime.fromtimestamp(stat.st_mtime)


def _read_cache(home: Path) -> dict[str, Summary]:
    try:
        return msgspec.json.decode((home / _CACHE_NAME).read_bytes(), type=dict[str, Summary])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def _write_cache(home: Path, summaries: dict[str, Summary]) -> None:
    # A cache that is torn or missing costs only time, so it needs no care.
    try:
        (home / _CACHE_NAME).write_bytes(msgspec.json.encode(summaries))
    except OSError as error:
        logging.getLogger(__name__).info("The summaries were not saved: %s", error)
