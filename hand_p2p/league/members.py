"""Who a name is. Only a Join in the ledger makes two names one member."""

from collections.abc import Iterable, Sequence

from hand_p2p.league.ledger import Joined, Ledger, Record, undoing
from hand_p2p.league.names import name_key
from hand_p2p.league.whole_game import WholeGame
from hand_p2p.rules.refusal import Refusal


class Members:
    def __init__(self, ledger: Ledger) -> None:
        self._joins = ledger.every(Joined)
        self._under: dict[str, tuple[str, str]] = {}  # By `name_key`: the name, and the member's.
        self._in_one_game = {(j.only_in, name_key(j.name)): j for j in self._joins if j.only_in}
        for join in self._joins:
            if not join.only_in:
                self._take(join)

    @property
    def joined(self) -> list[tuple[str, str]]:
        """Each name that counts under another."""
        in_one_game = ((join.name, join.under) for join in self._in_one_game.values())
        return sorted({*self._under.values(), *in_one_game})

    def member(self, name: str, game: WholeGame | None = None) -> str:
        for id in game.ids if game and self._in_one_game else ():
            if join := self._in_one_game.get((id, name_key(name))):
                name = join.under
                break
        return self._under.get(name_key(name), (name, name))[1]

    def spelled(self, games: Iterable[WholeGame]) -> dict[str, str]:
        """By `name_key`, for games that are in order. A Join's spelling stays, or else the first
        that was used."""
        spellings = {name_key(under): under for _, under in self._under.values()}
        for game in games:
            for table in self._tables_of(game):
                for name in table:
                    spellings.setdefault(name_key(name), name)
        return spellings

    def latest_first(self, games: Sequence[WholeGame]) -> list[str]:
        spellings = self.spelled(games)
        tables = (table for game in reversed(games) for table in self._tables_of(game))
        return list(dict.fromkeys(spellings[name_key(name)] for names in tables for name in names))

    def joining(self, name: str, under: str, games: Iterable[WholeGame]) -> list[Record]:
        """What to write, or a `Refusal`."""
        both = {name_key(self.member(name)), name_key(self.member(under))}
        if len(both) == 1:
            raise Refusal("league_same_name")
        for game in games:
            if any(both <= set(map(name_key, table)) for table in self._tables_of(game)):
                id = game.score.last.id[:8]
                raise Refusal("league_sat_together", name=name, other=under, id=id)
        return [Joined(name=name, under=under)]

    def parting(self, name: str) -> list[Record]:
        """What to write so that the name stands alone, whichever way its joins were made. The
        others stay as they are, even if they were joined by way of it."""
        key = name_key(name)
        own = [join for join in self._joins if name_key(join.name) == key]
        if key not in self._under:
            return undoing(own)
        member = self._under[key][1]
        onto = [j for j in self._joins if name_key(j.under) == key and not j.only_in]
        others = (j.name for j in onto if name_key(j.name) != name_key(member))
        kept = [other for other in others if name_key(self.member(other)) == name_key(member)]
        return [*undoing(own + onto), *(Joined(name=other, under=member) for other in kept)]

    def _take(self, join: Joined) -> None:
        key, under = name_key(join.name), self.member(join.under)
        if name_key(under) == key:  # They have gone back to an old name.
            under = join.under
        moved = [join.name, *(one for one, to in self._under.values() if name_key(to) == key)]
        self._under |= {name_key(name): (name, under) for name in moved}
        self._under.pop(name_key(under), None)

    def _tables_of(self, game: WholeGame) -> list[list[str]]:
        """Who sat together, at the start and after each change of seats."""
        return [
            [self.member(player.name, game) for player in players if player.is_human]
            for players in game.score.seatings
        ]
