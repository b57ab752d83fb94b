"""Counts saved games by person: results, rounds, ratings, and who ended ahead of whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations

from msgspec import Struct

from hand_cli.present.collection import is_among_friends
from hand_cli.present.listing import Listed, Summary
from hand_p2p.game.continuing import is_own_bot
from hand_p2p.game.names import is_taken, name_key, told_apart
from hand_p2p.game.players import Player
from hand_p2p.rules.scoring import partner

Identity = tuple[str, str, bool]  # A name however it is spelled, a bot's level, and `seated_later`.
FIRST_RATING = 1000
_RATING_SCALE = 40
_LAST = float("inf")


class Standing(Struct, frozen=True):
    name: str
    bot: str | None  # A bot's level.
    games: int  # Finished ones.
    wins: int
    rounds: int
    hands: int
    average_penalty: float  # A round.
    seated_later: bool = False  # Under the name of someone else who was at that table.
    rating: int = FIRST_RATING


class Finish(Struct, frozen=True):
    """Of one team, or of one who played alone."""

    who: tuple[Identity, ...]  # Empty for a bot that has no row.
    cost: float  # The lowest won. Whoever left is last.
    has_won: bool


@dataclass
class Career:
    counts: Counter[str] = field(default_factory=Counter)
    games: list[Listed] = field(default_factory=list)
    form: list[str] = field(default_factory=list)  # "won", "lost" or "left", the oldest first.
    stretches: list[tuple[Listed, int, range]] = field(default_factory=list)  # Seats and rounds.
    best: tuple[int, Listed] | None = None  # A round's penalty, and its game.
    worst: tuple[int, Listed] | None = None


class Standings:
    """A round counts for whoever held the seat as it ended."""

    def __init__(self, games: Sequence[Listed], joined: Mapping[str, str]) -> None:
        """`joined` maps a name to the one that it counts under."""
        self._joined = {name_key(name): under for name, under in joined.items()}
        self._names: dict[Identity, str] = {}
        self.careers: dict[Identity, Career] = defaultdict(Career)
        self.ahead: Counter[tuple[Identity, Identity]] = Counter()
        self.finishes: list[list[Finish]] = []  # Of each finished game, the oldest first.
        self.games = sorted((g for g in games if g.summary), key=lambda game: (game.date, game.ids))
        for game in self.games:
            self._count(game)

    def ranked(self) -> dict[Identity, Standing]:
        """The most wins first."""
        table = {
            who: Standing(
                self._names[who],
                who[1] or None,
                games=career.counts["games"],
                wins=career.counts["wins"],
                rounds=career.counts["rounds"],
                hands=career.counts["hands"],
                average_penalty=round(career.counts["penalty"] / (career.counts["rounds"] or 1), 1),
                seated_later=who[2],
                rating=self._ratings.get(who, FIRST_RATING),
            )
            for who, career in self.careers.items()
            if career.counts["rounds"] or career.counts["games"]
        }
        order = sorted(table.items(), key=lambda at: (-at[1].wins, at[1].average_penalty, at[0]))
        return dict(order)

    @cached_property
    def _ratings(self) -> dict[Identity, int]:
        """Beating three counts for more than beating one, and a strong partner for less."""
        from openskill.models import PlackettLuce

        model = PlackettLuce()
        rated = defaultdict(model.rating, {who: model.rating() for who in self.careers})
        for finishes in self.finishes:
            teams = [finish for finish in finishes if finish.who]
            if len(teams) > 1:
                costs = sorted({team.cost for team in teams})
                ranks = [float(costs.index(team.cost)) for team in teams]
                after = model.rate([[rated[who] for who in team.who] for team in teams], ranks)
                for team, ratings in zip(teams, after, strict=True):
                    rated.update(zip(team.who, ratings, strict=True))
        gains = {who: _RATING_SCALE * (each.mu - model.mu) for who, each in rated.items()}
        return {who: FIRST_RATING + round(gain) for who, gain in gains.items()}

    def _count(self, game: Listed) -> None:
        summary = game.summary
        assert summary is not None
        held: dict[Identity, int] = {}  # Everyone who had a seat in it, and their last.
        for rounds, players in reversed([*_stretches(summary)]):
            for seat, who in self._identify(players, game).items():
                if rounds or players[seat].in_charter:
                    held[who] = seat
                self._count_rounds(self.careers[who], game, seat, rounds)
            for who, seat in held.items():
                self.careers[who].counts["by_bot"] += len(rounds) * _stands_in(players[seat])
        for who in held:
            self.careers[who].games.append(game)
        if summary.sheet.over and len(summary.sheet.rows) > summary.carried:
            seated = self._identify(summary.players, game)
            self._count_result(summary, {s: who for s, who in seated.items() if who in held}, held)

    def _count_rounds(self, career: Career, game: Listed, seat: int, rounds: range) -> None:
        assert game.summary is not None
        rows, opened = game.summary.sheet.rows, game.summary.opened
        career.stretches.append((game, seat, rounds))
        for number in rounds:
            row, counts = rows[number], career.counts
            penalty = row.penalties[seat]
            counts["rounds"] += 1
            counts["hands"] += row.hand and row.winner == seat
            counts["penalty"] += penalty
            if number < len(opened) and opened[number]:
                counts["known"] += 1
                counts["opened"] += opened[number][seat]
                counts["caught"] += not opened[number][seat] and penalty > 0
            if career.best is None or penalty < career.best[0]:
                career.best = (penalty, game)
            if career.worst is None or penalty > career.worst[0]:
                career.worst = (penalty, game)

    def _count_result(
        self, summary: Summary, seated: dict[int, Identity], held: dict[Identity, int]
    ) -> None:
        sheet, leavers = summary.sheet, [who for who in held if who not in seated.values()]
        teams = [[seat] for seat in sheet.playing]
        if sheet.rules.variant == "partners":
            teams = [[seat, partner(seat)] for seat in (0, 1)]
        finishes = [
            Finish(
                tuple(seated[seat] for seat in team if seat in seated),
                sheet.costs[team[0]],
                team[0] in sheet.winners,
            )
            for team in teams
        ]
        finishes += [Finish((who,), _LAST, False) for who in leavers]
        self.finishes.append(finishes)
        for finish in finishes:
            for career in map(self.careers.__getitem__, finish.who):
                career.counts.update(games=1, wins=finish.has_won)
                career.form.append(
                    "won" if finish.has_won else "left" if finish.cost == _LAST else "lost"
                )
        for one, other in permutations(finishes, 2):
            if one.cost < other.cost:
                self.ahead.update((a, b) for a in one.who for b in other.who)

    def _identify(self, players: Sequence[Player], game: Listed) -> dict[int, Identity]:
        """Two who sat at one table are two people, whatever they were called. A newcomer counts
        under their own name, but takes nothing from one whose name it was. Among friends, and
        wherever it only stands in for someone, a bot is nobody."""
        assert game.summary is not None
        last, firsts = game.summary.players, _first_names(game.summary)
        people = {seat: player for seat, player in enumerate(players) if player.is_human}
        own = told_apart(
            game.renamed.get(seat, player.name) if player.name == last[seat].name else player.name
            for seat, player in people.items()
        )
        names = [self._joined.get(name_key(name), name) for name in own]
        shown = {
            seat: own[at] if is_taken(names[at], names[:at] + names[at + 1 :]) else names[at]
            for at, seat in enumerate(people)
        }
        if not is_among_friends(game):
            shown |= {seat: each.name for seat, each in enumerate(players) if is_own_bot(each)}
        everyone = {}
        for seat, name in shown.items():
            player = players[seat]
            is_later = player.is_human and not player.in_charter and name_key(player.name) in firsts
            everyone[seat] = (name_key(name), player.level, is_later)
            self._names[everyone[seat]] = name  # The latest spelling is shown.
        return everyone


def _stands_in(player: Player) -> bool:
    return player.kind == "bot" and not is_own_bot(player)


def _stretches(summary: Summary) -> Iterator[tuple[range, Sequence[Player]]]:
    """The game's own rounds, the latest first, in runs that the same players ended."""
    players, end = list(summary.players), len(summary.sheet.rows)
    for note in reversed(summary.reseats):
        yield range(max(note.round, summary.carried), end), tuple(players)
        end = min(end, note.round)
        for change in note.changes:
            players[change.seat] = change.before
    yield range(summary.carried, end), tuple(players)


def _first_names(summary: Summary) -> set[str]:
    before = (change.before for note in summary.reseats for change in note.changes)
    return {name_key(player.name) for player in (*summary.players, *before) if player.in_charter}
