"""The evening's games won. Every computer passes on the results that it knows, so all agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta

from hand_p2p.game.players import Player
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Packed, pack, unpack
from hand_protocol.log.roster import is_clean_name
from hand_protocol.sync.messages import Few

RESULTS_MAX = 32

Names = Annotated[tuple[str, ...], Meta(max_length=5)]


class GameResult(Packed, frozen=True):
    table: Annotated[bytes, Meta(max_length=8)]
    people: Names
    winners: Names  # Bots too.


class Tally:
    def __init__(self) -> None:
        self._results: dict[bytes, GameResult] = {}

    @property
    def results(self) -> tuple[GameResult, ...]:
        return tuple(self._results.values())

    def add(self, results: Iterable[GameResult]) -> None:
        for result in results:
            is_sound = all(map(is_clean_name, result.people + result.winners))
            if is_sound and len(self._results) < RESULTS_MAX:
                self._results.setdefault(result.table, result)

    def among(self, players: Sequence[Player | None]) -> tuple[int, tuple[tuple[str, int], ...]]:
        """How many games this company has played, and each name's wins, the most first."""
        here = people_among(players)
        ours = [r for r in self.results if len(set(r.people) & set(here)) > 1 or r.people == here]
        wins = Counter(dict.fromkeys(here, 0))
        wins.update(name for result in ours for name in result.winners)
        return len(ours), tuple(sorted(wins.items(), key=lambda w: (-w[1], w[0]))) if ours else ()

    def encode(self) -> bytes:
        return pack(self.results)

    def recall(self, data: bytes) -> None:
        try:
            self.add(unpack(data, Few[GameResult]))
        except Invalid:
            return  # It was only a tally.


def people_among(players: Sequence[Player | None]) -> tuple[str, ...]:
    return tuple(sorted(p.name for p in players if p and p.is_human))
