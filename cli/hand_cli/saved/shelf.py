"""The list of saved games. Each file is read once and checked once, and that is remembered."""

import logging
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hand_cli.present.collection import Collection, whole_games
from hand_cli.present.listing import UNDATED, Listed, Summary
from hand_cli.present.replay.verdict import Fault
from hand_cli.saved.finding import has_left
from hand_cli.saved.joined_names import joined_names
from hand_p2p.disk import write_whole
from hand_p2p.game.continuing import id_of
from hand_p2p.group.book import Book
from hand_p2p.group.pad import UNOPENED
from hand_p2p.home import (
    date_in,
    dated_logs,
    first_lobbies,
    game_id,
    is_from_this_evening,
    lobby_path,
    seat_path,
)
from hand_p2p.library.books import OWN, Books
from hand_p2p.library.renamed import read_renamed
from hand_p2p.rules.refusal import Refusal

if TYPE_CHECKING:
    from hand_p2p.game.audit import SavedGame

_CACHE_NAME = "summaries.cache"
_CACHE_VERSION = 4  # Raise it whenever the same log would get another summary.
_FIRST_READS = 8  # Each later batch is twice the last, up to the next.
_READS_MAX = 64

Progress = Callable[[int, int], object]


class _Known(Struct, frozen=True, array_like=True):
    summary: Summary
    is_checked: bool = False
    fault: Fault | None = None


class Shelf:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._known: dict[str, _Known] | None = None
        self._keys: dict[Path, str] = {}
        self._errors: dict[str, Refusal] = {}
        self._is_whole = True

    def games(self, progress: Progress | None = None, reads_max: float = math.inf) -> list[Listed]:
        """Newest first. No proof is checked, and a file is read again only if it has changed.
        Past `reads_max` such files, the rest of them are left for a later call."""
        if self._known is None:
            self._known = self._read_cache()
        cached, kept, games = self._known, dict[str, _Known](), []
        logs, seats = dated_logs(self._home), {seat.stem for seat in self._seat_files()}
        renamed, self._is_whole = read_renamed(self._home), True
        try:
            for done, (log, stat) in enumerate(logs.items(), 1):
                key = f"{_CACHE_VERSION} {log.name!a} {stat.st_size} {stat.st_mtime_ns}"
                key = self._keys[log] = f"{key} {stat.st_ctime_ns}"
                if (
                    key not in cached
                    and key not in self._errors
                    and (reads_max := reads_max - 1) < 0
                ):
                    self._is_whole = False
                    continue
                if known := cached.get(key) or self._read(log, key):
                    kept[key] = known
                game = self._listed(log, known, has_seat=log.stem in seats)
                names = renamed.get(game.summary.table[:16]) if game.summary else None
                games.append(replace(game, renamed=names) if names else game)
                if progress:
                    progress(done, len(logs))
        except BaseException:
            kept |= cached  # A long first listing that is interrupted need not start again.
            raise
        finally:
            self._known = kept
            if kept.keys() != cached.keys():
                self._write_cache()
        return games

    def check(self, game: Listed, progress: Progress | None = None) -> None:
        """Slow. The next listing has the result."""
        from hand_p2p.saved import open_game

        assert self._known is not None
        known = self._known[key := self._keys[game.path]]
        try:
            open_game(game.path, progress=progress)
            self._known[key] = replace(known, is_checked=True)
        except Refusal as refusal:
            self._known[key] = replace(known, fault=Fault.behind(refusal))
        self._write_cache()

    def watch(
        self, is_wanted: Callable[[], bool], may_check: Callable[[], bool] = lambda: True
    ) -> Iterator[tuple[list[Listed], bool]]:
        """The list, again and again, with one more game checked each time. True once all are."""

        def go_on(*_: int) -> None:
            if not is_wanted():
                raise InterruptedError

        with suppress(InterruptedError):
            reads = _FIRST_READS
            while is_wanted():
                games, reads = self.games(go_on, reads), min(2 * reads, _READS_MAX)
                due = next(filter(is_unchecked, games), None) if self._is_whole else None
                due = due if may_check() else None
                yield [*_lobbies(self._home), *whole_games(games)], due is None and self._is_whole
                if due:
                    self.check(due, go_on)

    def _listed(self, log: Path, known: _Known | None, *, has_seat: bool) -> Listed:
        id, began = game_id(log), known.summary.began if known else 0
        date = datetime.fromtimestamp(began) if began else date_in(log.name) or UNDATED
        if known and not known.fault:
            resumable = has_seat and (not known.summary.sheet.over or is_from_this_evening(log))
            resumable |= known.summary.kind == "pad" and not known.summary.sheet.over
            left = resumable and has_left(self._home, log)
            return Listed(
                log, id, date, known.summary, None, resumable, left, False, known.is_checked
            )
        if has_seat and (at_start := _summarise_seat(seat_path(self._home, log))):
            return Listed(log, id, date, at_start, resumable=True, is_lost=True)
        if known and known.fault:
            return Listed(log, id, date, None, known.fault.headline, fault=known.fault)
        error = self._errors[self._keys[log]]
        return Listed(log, id, date, None, error, fault=Fault.behind(error))

    def _read(self, log: Path, key: str) -> _Known | None:
        from hand_p2p.saved import open_game  # Slow to import, and seldom needed.

        if key in self._errors:
            return None
        try:
            saved = open_game(log, verify=False)
            data = log.read_bytes()
        except (Refusal, OSError) as error:
            gone = Refusal("cannot_read_file", reason=str(error))
            self._errors[key] = error if isinstance(error, Refusal) else gone
            return None
        return _Known(_summarise(saved, data), is_checked=not saved.signed)

    def _seat_files(self) -> Iterator[Path]:
        return (self._home / "seats").glob("*.seat")

    def _read_cache(self) -> dict[str, _Known]:
        try:
            data = (self._home / _CACHE_NAME).read_bytes()
            return msgspec.json.decode(data, type=dict[str, _Known])
        except (OSError, ValueError, msgspec.DecodeError):
            return {}

    def _write_cache(self) -> None:
        # A cache that is torn or missing costs only time, so it needs no care.
        try:
            write_whole(self._home / _CACHE_NAME, msgspec.json.encode(self._known), is_synced=False)
        except OSError as error:
            logging.getLogger(__name__).info("The summaries were not saved: %s", error)


def is_unchecked(game: Listed) -> bool:
    return game.summary is not None and not (game.is_checked or game.is_lost)


def read_books(home: Path) -> dict[str, Book]:
    books = Books(home)
    return {id: books.read(id) for id in (*(group.id for group in books.groups()), OWN)}


def read_collection(home: Path, files: Sequence[Listed] | None = None) -> Collection:
    games = whole_games(Shelf(home).games() if files is None else files)
    return Collection(games, read_books(home), joined_names(home))


def _summarise(saved: "SavedGame", data: bytes) -> Summary:
    from hand_p2p.library.copies import mark_of

    record, pad, sheet = saved.replay.record, saved.pad, saved.replay.game.sheet
    opened: list[tuple[bool, ...]] = [()] * len(record.carried)
    for round in record.rounds[: len(sheet.rows) - len(record.carried)]:
        laid = {turn.seat for turn in round.turns if turn.play.actions}
        opened.append(tuple(seat in laid for seat in range(sheet.seats)))
    for entered in pad.rounds if pad else ():
        is_asked = sheet.rules.house.unopened_penalty > 0
        opened.append(tuple(held != UNOPENED for held in entered.held) * is_asked)
    return Summary(
        saved.players,
        sheet,
        saved.reseats,
        len(record.carried),
        id_of(saved),
        saved.steps,
        saved.cut,
        kind="pad" if pad else "log" if saved.signed else "record",
        mark=mark_of(data, saved),
        began=saved.began,
        group=saved.group.id if saved.group else "",
        continues=saved.continues,
        opened=tuple(opened),
    )


def _lobbies(home: Path) -> Iterator[Listed]:
    for log in first_lobbies(home):
        from hand_p2p.peer.lobby.kept_lobby import KeptLobby  # Slow to import, and seldom needed.

        path = lobby_path(home, log)
        with suppress(OSError, Refusal):
            scene = KeptLobby.decode(path.read_bytes(), path).lobby.scene(())
            players = tuple(
                replace(p, served_by=at) for at, p in enumerate(filter(None, scene.players))
            )
            summary, date = (
                Summary(players, scene.sheet, (), 0),
                datetime.fromtimestamp(path.stat().st_mtime),
            )
            yield Listed(log, "", date, summary, resumable=True, is_lost=True, is_lobby=True)


def _summarise_seat(path: Path) -> Summary | None:
    from hand_p2p.game.errors import as_refusal
    from hand_p2p.game.fold import start_chain
    from hand_p2p.game.naming import marked_players
    from hand_p2p.peer.play.seat_file import SeatFile

    try:
        with as_refusal():
            chain = start_chain(SeatFile.decode(path.read_bytes(), path).charter)
    except Refusal:
        return None
    sheet = chain.fold.game.sheet
    return Summary(marked_players(chain.roster, chain.charter), sheet, (), len(sheet.rows))
