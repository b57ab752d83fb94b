"""The first screen's model: the tables on this network, and the saved games."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Literal

from msgspec import Struct

from hand_cli.present.collection import Collection, is_among_friends
from hand_cli.present.league import Circle, League, Period, league
from hand_cli.present.listing import Listed, is_found_by
from hand_cli.present.words import Words
from hand_p2p.group.book import Book
from hand_p2p.peer.addresses import Address
from hand_p2p.peer.lobby.advert import Advert, Nearby
from hand_p2p.peer.options import Join, Watch
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import parse_code, quote

GAMES_A_PAGE = 100

Role = Literal["join", "watch", "take_seat"]


class NearbyTable(Struct, frozen=True):
    id: str  # Stays the same while the table's seats fill.
    advert: Advert
    names: tuple[str, ...]  # Of the players who announce it: the host, or in play everyone.
    addresses: tuple[Address, ...]

    def told(self, words: Words) -> str:
        return words.say(
            "nearby_started" if self.advert.started else "nearby_open",
            names=self.names,
            variant=words.say(f"variant_{self.advert.variant}"),
            taken=self.advert.taken,
            seats=self.advert.seats,
        )


class Sighting(Struct, frozen=True):
    """What a search has found so far."""

    tables: tuple[NearbyTable, ...] = ()
    trouble: Refusal | None = None
    has_waited: bool = False  # Long enough that a table should have answered.

    @property
    def remark(self) -> Refusal | None:
        """What is wrong with the network, or else what may be hiding the tables."""
        is_empty = self.has_waited and not self.tables
        return self.trouble or (Refusal("nearby_none_why") if is_empty else None)


class HomeModel:
    def __init__(self) -> None:
        self.sighting = Sighting()
        self.games: Sequence[Listed] | None = None  # None until they have been read.
        self.shown = GAMES_A_PAGE
        self.joined: Mapping[str, str] = {}
        self.books: Mapping[str, Book] = {}
        self.search = ""
        self._members: tuple[object, list[str]] = (None, [])
        self.league_of: tuple[Circle, Period, datetime] | None = None  # While the league is open.
        self._league: tuple[object, League] | None = None

    @property
    def unshown(self) -> int:
        return max(len(self.games or ()) - self.shown, 0)

    @property
    def collection(self) -> Collection:
        return Collection(self.games or (), self.books, self.joined)

    def members(self, group: str) -> list[str]:
        if self._members[0] != (asked := (self.collection, group)):
            self._members = asked, self.collection.members(group)
        return self._members[1]

    def found(self, words: Words) -> Sequence[Listed]:
        games = self.games or ()
        return (
            [game for game in games if is_found_by(self.search, game, words)]
            if self.search
            else games
        )

    def show_more(self) -> None:
        self.shown += GAMES_A_PAGE

    def open_league(
        self, now: datetime, circle: Circle | None = None, period: Period = "all"
    ) -> None:
        has_friends = any(map(is_among_friends, self.games or ()))
        self.league_of = (circle or ("friends" if has_friends else "solo"), period, now)

    def league(self, signs: str, words: Words) -> League | None:
        if self.league_of is None:
            return None
        games = self.collection.counted_in(self.league_of[0])
        asked = (games, self.joined, self.league_of, signs, words.lang)
        if self._league is None or self._league[0] != asked:
            self._league = (
                asked,
                league(games, self.joined, signs, words, *self.league_of),
            )
        return self._league[1]

    def table(self, id: str) -> NearbyTable:
        for table in self.sighting.tables:
            if table.id == id:
                return table
        raise Refusal("table_gone")

    def game(self, file_name: str) -> Listed:
        for game in self.games or ():
            if game.path.name == file_name:
                return game
        raise Refusal("game_not_found", text=quote(file_name))


def tables_among(nearby: Iterable[Nearby]) -> tuple[NearbyTable, ...]:
    """Each table once, however many of its players announce it, and open ones first."""
    groups: dict[str, list[Nearby]] = {}
    for node in nearby:
        groups.setdefault(node.advert.table or str(node.addresses), []).append(node)
    tables = [
        NearbyTable(
            id,
            nodes[0].advert,
            tuple(node.advert.name for node in nodes),
            tuple(address for node in nodes for address in node.addresses),
        )
        for id, nodes in groups.items()
    ]
    return tuple(sorted(tables, key=lambda table: table.advert.started))


def roles_at(table: NearbyTable | None) -> tuple[Role, ...]:
    """The likeliest first. None is a table that is known only by its address."""
    if table is None:
        return "join", "watch", "take_seat"
    return ("watch", "take_seat") if table.advert.started else ("join", "watch")


def way_in(role: Role, typed_code: str, addresses: tuple[Address, ...]) -> Join | Watch:
    code = parse_code(typed_code)
    return Watch(code, addresses) if role == "watch" else Join(code, addresses, role == "take_seat")
