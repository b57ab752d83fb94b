"""Does what an exchange of books asks of a player's folder."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json
from msgspec.structs import replace

from hand_p2p.game.audit import SavedGame
from hand_p2p.game.continuing import id_of, score_so_far
from hand_p2p.game.names import name_key
from hand_p2p.group import exchange
from hand_p2p.group.book import GAMES_MAX, Book, Group, Joined, Played, read_records
from hand_p2p.group.exchange import PARCEL_BYTES_MAX, Catalogue, Job, Result
from hand_p2p.library.books import Books
from hand_p2p.library.copies import Copies, Copy
from hand_p2p.library.renamed import read_renamed
from hand_p2p.rules.refusal import Refusal
from hand_p2p.saved import open_game


class Librarian:
    def __init__(self, home: Path, check: Callable[[bytes], SavedGame] = open_game) -> None:
        self.books, self.copies = Books(home), Copies(home)
        self._home = home
        self._check = check
        self._dates: dict[str, int] = {}

    def do(self, job: Job) -> Result:
        try:
            return self._do(job)
        except OSError as error:
            refusal = Refusal("cannot_save", path=str(self._home), reason=error.strerror or "?")
        except Refusal as refused:
            refusal = refused
        if isinstance(job, exchange.ReadGame):
            return exchange.GameRead(job.game, b"")
        is_stock = isinstance(job, exchange.TakeStock)
        return exchange.Stock(False) if is_stock else exchange.GameKept(refusal=refusal)

    def holdings(self, group: str, in_play: str = "") -> tuple[Book, dict[str, Copy]]:
        """The book, with what was played here written into it, and the games that may be sent."""
        released = self.books.released(group)
        ours = {
            game: copy
            for game, copy in self.copies.best().items()
            if game != in_play and (copy.group == group or game in released)
        }
        played = [Played(game=game, at=c.began) for game, c in ours.items() if c.group == group]
        listed = self.books.read(group).games
        new = [record for record in played if record.game not in listed]
        book = self.books.merge(group, [*new, *self._renames(ours)])
        return book, {game: copy for game, copy in ours.items() if game in book.games}

    def put_in(self, group: Group, by: str, games: set[str]) -> None:
        copies = [copy for game, copy in self.copies.best().items() if game in games]
        self.books.release(group.id, (copy.game for copy in copies))
        book = self.books.read(group.id)
        known = {record for record in book.records if isinstance(record, Played)}
        records = [
            Played(game=c.game, at=c.began, by=by) for c in copies if c.game not in book.games
        ]
        # One that was put in and taken out before must be another record, or it stays undone.
        while again := [record for record in records if record in known]:
            records = [replace(r, at=r.at + 1) if r in again else r for r in records]
        self.books.merge(group.id, records)

    def _do(self, job: Job) -> Result:
        match job:
            case exchange.TakeStock():
                return self._take_stock(job)
            case exchange.ReadGame(game):
                copy = self.copies.best_of(game)
                fits = copy is not None and copy.path.stat().st_size <= PARCEL_BYTES_MAX
                return exchange.GameRead(game, copy.path.read_bytes() if copy and fits else b"")
            case exchange.Compare():
                return self._compare(job)
        return self._keep(job)

    def _take_stock(self, job: exchange.TakeStock) -> exchange.Stock:
        if job.answer is not None:
            self.books.answer(job.group, keeps=job.answer)
        if not (is_kept := self.books.is_kept(job.group.id)):
            return exchange.Stock(is_kept)
        book, copies = self.holdings(job.group.id, job.in_play)
        marks = {game: copies[game].mark for game in sorted(copies)[:GAMES_MAX]}
        catalogue = json.encode(Catalogue(book.encode().decode(), marks))
        return exchange.Stock(True, catalogue, frozenset(marks))

    def _compare(self, job: exchange.Compare) -> exchange.Lacking:
        try:
            theirs = json.decode(job.catalogue, type=Catalogue)
        except (DecodeError, UnicodeError, RecursionError):
            raise Refusal("book_unreadable") from None
        records, unknown = read_records(theirs.book.encode())
        self._dates = self.books.merge(job.group.id, records).games
        ours = {game: copy.mark for game, copy in self.copies.best().items()}
        offered = {g: m for g, m in theirs.games.items() if g in self._dates and g != job.in_play}
        self.books.release(job.group.id, (g for g, mark in offered.items() if ours.get(g) == mark))
        # Of a game that is not the group's here, we fetch theirs to see that they really have it.
        shared = self.holdings(job.group.id, job.in_play)[1]
        lacking = [
            game for game, mark in offered.items() if game not in shared or mark > ours[game]
        ]
        lacking.sort(key=lambda game: -self._dates[game])
        refusal = Refusal("book_records_refused", count=len(unknown)) if unknown else None
        return exchange.Lacking(tuple(lacking), refusal)

    def _keep(self, job: exchange.KeepGame) -> exchange.GameKept:
        saved = self._check(job.data)
        if id_of(saved) != job.game:
            raise Refusal("game_is_another")
        outcome = self.copies.keep(job.data, saved, self._dates.get(job.game, 0))
        if job.group:
            self.books.release(job.group.id, [job.game])
            return exchange.GameKept()
        if outcome == "known" and (best := self.copies.best_of(job.game)):
            saved = open_game(best.path, verify=False)
        return exchange.GameKept(score_so_far(saved))

    def _renames(self, games: dict[str, Copy]) -> list[Joined]:
        """Someone who took a new name between two games is one person in the league."""
        joins, renamed = [], read_renamed(self._home)
        for copy in (copy for game, copy in games.items() if game[:16] in renamed):
            with suppress(Refusal, IndexError):
                players = open_game(copy.path, verify=False).players
                for seat, name in renamed[copy.game[:16]].items():
                    if name_key(name) != name_key(players[seat].name):
                        joins.append(Joined(name=players[seat].name, under=name, at=copy.began))
        return joins
