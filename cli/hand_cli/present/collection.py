"""A player's saved games as games and not as files, with the groups that they belong to."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from hand_cli.present.listing import Listed
from hand_p2p.game.continuing import follows, seam, seated_before
from hand_p2p.game.names import counted_under, name_key, with_join
from hand_p2p.game.players import Player
from hand_p2p.group.book import Book, Group
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.sheet import Sheet

FRIENDS, SOLO = "friends", "solo"  # Any other circle is a group's id.
OWN_BOOK = ""
_A_YEAR = 365 * 24 * 3600  # Since 1970. Anything less is no date.


class Collection(Struct, frozen=True):
    games: Sequence[Listed] = ()
    books: Mapping[str, Book] = {}
    joined: Mapping[str, str] = {}  # The owner's own, which no group's league goes by.

    @property
    def groups(self) -> list[Group]:
        return [Group(id, book.name) for id, book in self.books.items() if id != OWN_BOOK]

    def book_of(self, circle: str) -> Book:
        return self.books.get(OWN_BOOK if circle in (FRIENDS, SOLO) else circle) or Book()

    def groups_of(self, game: Listed) -> list[str]:
        own = game.summary.group if game.summary else None
        return [
            id
            for id, book in self.books.items()
            if id != OWN_BOOK
            and (id == own or any(i in book.games and i in book.released for i in game.ids))
        ]

    def is_struck(self, game: Listed, books: Sequence[str] | None = None) -> bool:
        books = [OWN_BOOK, *self.groups_of(game)] if books is None else books
        return any(id in self.book_of(book).struck for book in books for id in game.ids)

    def joins_in(self, circle: str) -> Mapping[str, str]:
        if circle in (FRIENDS, SOLO):
            return self.joined
        joins = self.book_of(circle).joins
        return reduce(lambda joined, r: with_join(joined, r.name, r.under), joins, dict[str, str]())

    def counted_in(self, circle: str) -> list[Listed]:
        if circle in (FRIENDS, SOLO):
            ours = (game for game in self.games if is_among_friends(game) == (circle == FRIENDS))
            return [game for game in ours if not self.is_struck(game)]
        return [game for game in self.of_group(circle) if not self.is_struck(game, [circle])]

    def of_group(self, group: str) -> list[Listed]:
        """With nothing in them that only this laptop knows."""
        dates = self.book_of(group).games

        def as_all_see_it(game: Listed) -> Listed:
            began = game.summary and (game.summary.began or dates.get(game.summary.table))
            date = datetime.fromtimestamp(began) if began and began > _A_YEAR else game.date
            return replace(game, renamed={}, date=date)

        return [as_all_see_it(game) for game in self.games if group in self.groups_of(game)]

    def members(self, group: str) -> list[str]:
        """Whoever played last comes first."""
        joined, games = self.joins_in(group), self.counted_in(group)
        names: dict[str, str] = {}
        for game in sorted(games, key=lambda game: game.date, reverse=True):
            for name in (counted_under(joined, name) for name in people_in(game)):
                names.setdefault(name_key(name), name)
        return list(names.values())

    def check_join(self, circle: str, name: str, under: str) -> None:
        joined = self.joins_in(circle)
        both = {name_key(counted_under(joined, each)) for each in (name, under)}
        if len(both) == 1:
            raise Refusal("league_same_name")
        for game in self.counted_in(circle):
            for players in _tables_of(game):
                if both <= {name_key(counted_under(joined, each)) for each in players}:
                    raise Refusal("league_sat_together", name=name, other=under, id=game.id)


def people_in(game: Listed) -> list[str]:
    return list(dict.fromkeys(name for table in _tables_of(game) for name in table))


def is_among_friends(game: Listed) -> bool:
    if game.summary is None:
        return False
    changes = [change for note in game.summary.reseats for change in note.changes]
    people = {seat for seat, player in enumerate(game.summary.players) if player.is_human}
    return len(people | {change.seat for change in changes if change.before.is_human}) > 1


def whole_games(files: Sequence[Listed]) -> list[Listed]:
    """One for each game: its longest copy, joined to the tables that it went on from."""
    best: dict[str, Listed] = {}
    for file in sorted((f for f in files if f.ids and f.ids[0]), key=_length):
        shorter = best.get(file.ids[0])
        if shorter and shorter.resumable and not file.resumable and file.may_go_on:
            file = replace(file, resumable=True, path=shorter.path)  # Resuming fetches the rest.
        best[file.ids[0]] = file
    for record in [
        game for game in best.values() if game.summary and game.summary.kind == "record"
    ]:
        if record.summary and is_record_of_a_log(
            record.summary.players, record.summary.sheet, files
        ):
            del best[record.ids[0]]
    shown = {id: game.path for id, game in best.items()}
    sequels = [game for game in best.values() if game.summary and game.summary.continues]
    for later in sorted(sequels, key=_order_of_play):
        assert later.summary is not None
        earlier = best.get(later.summary.continues)
        if earlier and earlier.ids != later.ids and (whole := _joined_up(earlier, later)):
            best[later.ids[0]] = whole
            del best[earlier.ids[0]]
    whole_at = {shown[id]: game for id, game in best.items()}
    kept = (whole_at.get(f.path) if f.ids and f.ids[0] else f for f in files)
    return list(filter(None, kept))


def is_record_of_a_log(players: Sequence[Player], sheet: Sheet, files: Sequence[Listed]) -> bool:
    """A record has no id of its table, so it is known by its names and scores."""
    names, rows = [player.name for player in players], sheet.rows
    logs = (file.summary for file in files if file.summary and file.summary.kind == "log")
    return bool(rows) and any(
        log.sheet.rows[: len(rows)] == rows and [player.name for player in log.players] == names
        for log in logs
    )


def _length(game: Listed) -> tuple[object, ...]:
    return (game.summary.mark, game.summary.steps, game.resumable) if game.summary else ()


def _order_of_play(game: Listed) -> tuple[object, ...]:
    """Where a game went on twice, its earlier rounds go with the first to do so."""
    assert game.summary is not None
    summary = game.summary
    return summary.carried, summary.began, -len(summary.sheet.rows), summary.table


def _joined_up(earlier: Listed, later: Listed) -> Listed | None:
    old, new = earlier.summary, later.summary
    assert old is not None and new is not None
    if len(old.sheet.rows) != new.carried or not follows(new.sheet, new.carried, old.sheet):
        return None
    notes = tuple(note for note in old.reseats if note.round < new.carried)
    ended = seated_before(old.players, old.reseats, new.carried - 1)
    between = seam(ended, seated_before(new.players, new.reseats), new.carried)
    summary = replace(
        new,
        sheet=replace(new.sheet, bonuses=(*old.sheet.bonuses, *new.sheet.bonuses)),
        reseats=(*notes, *between, *new.reseats),
        carried=old.carried,
        opened=(*old.opened, *new.opened[new.carried :]),
        kind="pad" if "pad" in (old.kind, new.kind) else new.kind,
    )
    is_checked = earlier.is_checked and later.is_checked
    return replace(later, summary=summary, earlier=earlier.ids, is_checked=is_checked)


def _tables_of(game: Listed) -> list[list[str]]:
    """Who sat together, at the start and after each change of seats."""
    if game.summary is None:
        return []
    players, tables = list(game.summary.players), []
    for note in reversed(game.summary.reseats):
        tables.append([player.name for player in players if player.is_human])
        for change in note.changes:
            players[change.seat] = change.before
    return [*tables, [player.name for player in players if player.is_human]]
