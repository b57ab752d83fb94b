"""What the owner does to their saved games and leagues. Each can be undone."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path

from hand_cli.present.collection import FRIENDS, SOLO, Collection, is_among_friends
from hand_cli.present.listing import Listed
from hand_cli.saved.joined_names import join_names
from hand_cli.saved.shelf import Shelf
from hand_p2p.game.names import name_key
from hand_p2p.group.book import Group, Joined, Played, Record, Season, Struck, Undone, id_of
from hand_p2p.library.books import OWN, Books
from hand_p2p.peer.typed import cut_name, player_name
from hand_p2p.rules.refusal import Refusal


class Tidying:
    def __init__(self, home: Path, collection: Collection, owner: str) -> None:
        self._home = home
        self._collection = collection
        self._books = Books(home)
        self._by = cut_name(owner)

    def make_group(self, typed: str, *, with_earlier: bool) -> Group:
        group, collection = self._books.make(player_name(typed), self._by), self._collection
        if with_earlier:
            loose = (
                g for g in collection.games if is_among_friends(g) and not collection.groups_of(g)
            )
            self.put_in(group, loose)
            joins = (Joined(name=name, under=under) for name, under in collection.joined.items())
            self._books.write(group.id, self._by, *joins)
        return group

    def put_in(self, group: Group, games: Iterable[Listed]) -> None:
        from hand_p2p.library.librarian import Librarian

        Librarian(self._home).put_in(group, self._by, {id for game in games for id in game.ids})

    def take_out(self, group: Group, game: Listed) -> None:
        if game.summary and game.summary.group == group.id:
            raise Refusal("game_names_its_group")
        records = self._books.read(group.id).in_force
        self._undo(group.id, (r for r in records if isinstance(r, Played) and r.game in game.ids))

    def strike(self, game: Listed, *, is_struck: bool) -> None:
        groups = self._collection.groups_of(game)
        for book in (groups or [OWN]) if is_struck and game.ids else ():
            self._books.write(book, self._by, Struck(game=game.ids[-1]))
        for book in () if is_struck else (OWN, *groups):
            records = self._books.read(book).in_force
            self._undo(book, (r for r in records if isinstance(r, Struck) and r.game in game.ids))

    def join(self, circle: str, name: str, under: str) -> None:
        """With `under` empty, the name stands alone again."""
        if under:
            self._collection.check_join(circle, name, under)
        if circle in (FRIENDS, SOLO):
            join_names(self._home, name, under)
        elif under:
            self._books.write(circle, self._by, Joined(name=cut_name(name), under=cut_name(under)))
        else:
            joins = self._books.read(circle).joins
            self._undo(circle, (each for each in joins if name_key(each.name) == name_key(name)))

    def set_season(self, circle: str, typed: str, days: tuple[date, date] | None) -> None:
        """With no days, it is taken away."""
        book, name = OWN if circle in (FRIENDS, SOLO) else circle, player_name(typed)
        if days is None:
            records = self._books.read(book).in_force
            self._undo(book, (r for r in records if isinstance(r, Season) and r.name == name))
        elif days[0] > days[1]:
            raise Refusal("season_ends_first")
        else:
            self._books.write(book, self._by, Season(name=name, first=days[0], last=days[1]))

    def delete(self, game: Listed) -> list[Path]:
        """Its files go to the folder `deleted`. Returns where they were."""
        files = Shelf(self._home).games()
        paths = [f.path for f in files if f.path == game.path or set(f.ids) & set(game.ids)]
        (folder := self._home / "deleted").mkdir(exist_ok=True)
        for path in filter(Path.exists, paths):
            path.replace(folder / path.name)
        return paths

    def bring_back(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if (deleted := self._home / "deleted" / path.name).exists() and not path.exists():
                deleted.replace(path)

    def _undo(self, book: str, records: Iterable[Record]) -> None:
        self._books.write(book, self._by, *(Undone(record=id_of(record)) for record in records))
