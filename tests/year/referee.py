"""Checks a year's promises. It imports nothing of the league: it is told what people did, and it
reads the frames, the files, and what a laptop's list and league show."""

import json
from collections import Counter, defaultdict

import msgpack

from tests.simulator.promises import require


class Referee:
    def __init__(self):
        self.game_of = {}  # For each part's id, that of the first part of its game.
        self.may_end_alone = set()  # The games that someone left, or whose ending was chosen.
        self.forbidden = defaultdict(set)  # For each laptop, the games that it must not send.
        self.deleted = defaultdict(set)
        self._parent_of = {}
        self._logs = {}  # The start of each log, and its id.
        self._rounds_held = defaultdict(set)
        self._logs_held = defaultdict(set)
        self._read = {}
        self._parcels = defaultdict(bytes)

    def note_part(self, id, parent=None, log=None):
        self.game_of[id] = self.game_of[parent] if parent else id
        self._parent_of[id] = parent
        if log:
            self._logs[log[:400]] = id

    def note_sent(self, laptop, frame, continued):
        """`continued` is the game that the table goes on from, if any."""
        match msgpack.unpackb(frame):
            case ["exchange", subject, ["piece", parcel, offset, total, data]] if total:
                key = (laptop, subject, parcel)
                whole = self._parcels[key] = self._parcels[key][:offset] + data
            case _:
                return
        if parcel and whole.startswith(b"\x89"):
            ids = [self._logs[whole[:400]]]
        elif len(whole) != total:
            return
        elif parcel:
            ids = [json.loads(whole)["id"]]
        else:
            ids = [id for game in json.loads(whole)["games"] for id, _ in game]
        for game in {self.game_of[id] for id in ids}:
            is_allowed = (
                game == continued if subject == "game" else game not in self.forbidden[laptop]
            )
            require(is_allowed, f"no game is sent without consent: {laptop} sent {game[:8]}")

    def inspect(self, laptop):
        self._check_nothing_is_lost(laptop)
        snapshot = laptop.library.refresh()
        require(not any(e.error for e in snapshot.entries), f"{laptop} has no broken file")
        # Where a damaged zip has lost a middle part, nothing links what follows it to its game.
        held = {part.id for entry in snapshot.entries for part in entry.game.parts}
        linked = (entry for entry in snapshot.entries if self.is_linked(entry, held))
        games = Counter(map(self._game, linked))
        require(max(games.values(), default=1) == 1, f"a game counts once on {laptop}")
        require(self.deleted[laptop].isdisjoint(games), f"a deleted game stays away from {laptop}")
        for entry in snapshot.entries:
            if entry.score.sheet.over and sum(p.is_human for p in entry.score.players) == 1:
                is_allowed = self._game(entry) in self.may_end_alone
                require(is_allowed, f"one friend alone does not end a game on {laptop}")

    def compare(self, laptops, group):
        """A game that one of them has kept from the group may be missing there."""
        apart = set().union(*(self.forbidden[laptop] for laptop in laptops))
        shown = [self._league(laptop, group) for laptop in laptops]
        for laptop, (games, standings) in zip(laptops, shown, strict=True):
            differing = {
                game for game in {*games, *shown[0][0]} if games.get(game) != shown[0][0].get(game)
            }
            unexplained = [game[:8] for game in differing - apart]
            require(not unexplained, f"one league: {laptop} differs in {unexplained}")
            require(
                differing or standings == shown[0][1], f"one league: {laptop} has other figures"
            )

    def is_linked(self, entry, held):
        id = entry.score.last.id
        while id in held and self._parent_of[id]:
            id = self._parent_of[id]
        return self._parent_of[id] is None

    def _game(self, entry):
        return self.game_of[entry.score.last.id]

    def _league(self, laptop, group):
        snapshot = laptop.library.refresh()
        entries, ranked = snapshot.entries_in(group), snapshot.leagues.standings(group).ranked()
        games = {
            self._game(e): (
                e.score.sheet,
                [part.names for part in e.score.parts],
                e.is_struck,
                len(e.game.others),
            )
            for e in entries
        }
        sheets = [entry.score.sheet for entry in entries if not entry.is_struck]
        # Every round of a pad has numbers of its own.
        rounds = Counter(
            row.penalties for s in sheets for row in s.rows if max(row.penalties) >= 1000
        )
        require(max(rounds.values(), default=1) == 1, f"no round counts twice on {laptop}")
        counted, played = (
            sum(r.rounds for r in ranked.values()),
            sum(len(s.rows) * s.seats for s in sheets),
        )
        wins = sum(row.wins for row in ranked.values())
        require(
            counted <= played and wins <= sum(len(s.winners) for s in sheets),
            "no round counts twice",
        )
        return games, (list(ranked.values()), snapshot.group(group).label)

    def _check_nothing_is_lost(self, laptop):
        """Whatever a laptop has once held, it still holds, among its games or its deleted ones."""
        rounds, logs = set(), set()
        for file in (*laptop.home.glob("games/*_*"), *laptop.home.glob("deleted/*")):
            stat = file.stat()
            key = (file, stat.st_size, stat.st_mtime_ns, stat.st_ino)
            if key not in self._read:
                data = file.read_bytes()
                self._read[key] = (
                    data if file.suffix == ".handlog" else _rounds_in(json.loads(data))
                )
            logs.add(self._read[key]) if file.suffix == ".handlog" else rounds.update(
                self._read[key]
            )
        require(self._rounds_held[laptop] <= rounds, f"nothing is lost: {laptop} lacks a round")
        for old in self._logs_held[laptop] - logs:
            require(
                any(log.startswith(old) for log in logs), f"nothing is lost: {laptop} lacks a log"
            )
        self._rounds_held[laptop], self._logs_held[laptop] = rounds, logs

    def note_scored(self, laptop, held):
        self._rounds_held[laptop].add(tuple(held))


def _rounds_in(pad):
    beaten = (value["round"] for value in pad["history"] if value["of"] == "round")
    return {tuple(round["held"]) for round in (*pad["rounds"], *beaten) if round}
