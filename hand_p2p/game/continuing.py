"""A game that goes on at another table: what it takes along, and the two as one again."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING

from msgspec import json
from msgspec.structs import replace

from hand_p2p.game.names import name_key, told_apart
from hand_p2p.game.players import Player, ReseatNote, SeatChange
from hand_p2p.group.score_so_far import ScoreSoFar
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.replay import Replay
from hand_p2p.rules.sheet import Sheet

if TYPE_CHECKING:
    from hand_p2p.game.audit import SavedGame


def id_of(saved: SavedGame) -> str:
    """The same for every copy of a game, however far it goes."""
    if saved.pad or saved.table:
        return saved.pad.id if saved.pad else saved.table
    record = saved.replay.record
    first = [(round.dealer, [turn.play for turn in round.turns[:6]]) for round in record.rounds[:1]]
    return hashlib.sha256(json.encode([record.players, record.carried, first])).hexdigest()


def score_so_far(saved: SavedGame) -> ScoreSoFar:
    sheet = saved.replay.game.sheet
    if sheet.over or saved.cheat:
        raise Refusal("continue_is_over" if sheet.over else "game_not_keepable")
    had_person = {c.seat for note in saved.reseats for c in note.changes if c.before.is_human}
    bots = (
        (seat, player.level)
        for seat, player in enumerate(saved.players)
        if is_own_bot(player) and seat not in had_person
    )
    names = tuple(told_apart(player.name for player in saved.players))
    head = saved.head or hashlib.sha256(json.encode(sheet.rows)).hexdigest()
    return ScoreSoFar(id_of(saved), head, sheet, names, tuple(bots))


def is_own_bot(player: Player) -> bool:
    """One that stands in for a person has their name."""
    return player.kind == "bot" and player.name.removeprefix("Bot ").isdecimal()


def follows(later: Sheet, carried: int, earlier: Sheet) -> bool:
    is_same_table = (later.rules, later.seats) == (earlier.rules, earlier.seats)
    return is_same_table and later.rows[:carried] == earlier.rows[:carried] and not earlier.over


def seam(before: tuple[Player, ...], after: tuple[Player, ...], round: int) -> list[ReseatNote]:
    """The seats that changed hands between the two tables, as if by a reseat."""
    changes = tuple(
        SeatChange(seat, old, new)
        for seat, (old, new) in enumerate(zip(before, after, strict=True))
        if (name_key(old.name), old.is_human) != (name_key(new.name), new.is_human)
    )
    return [ReseatNote(0, round, changes, tuple(range(len(after))), False)] if changes else []


def seated_before(
    players: tuple[Player, ...], reseats: tuple[ReseatNote, ...], round: int = -1
) -> tuple[Player, ...]:
    """As they sat before any reseat in a round after this one."""
    seated = list(players)
    for note in reversed([note for note in reseats if note.round > round]):
        for change in note.changes:
            seated[change.seat] = change.before
    return tuple(seated)


def joined_up(earlier: SavedGame, later: SavedGame) -> SavedGame:
    """For a replay. The round that was dealt again is left out of the earlier."""
    old, new = earlier.replay.record, later.replay.record
    carried = len(new.carried)
    count = carried - len(old.carried)
    is_whole = 0 <= count <= len(old.rounds) and earlier.signed
    if not (is_whole and follows(later.replay.game.sheet, carried, earlier.replay.game.sheet)):
        return later
    departures = [each for each in old.departures if each.round < count]
    closed = {each.seat for each in departures if each.cards is None}
    departures += [
        replace(d, round=d.round + count) for d in new.departures if d.seat not in closed
    ]
    record = replace(
        new,
        rounds=(*old.rounds[:count], *new.rounds),
        departures=tuple(departures),
        carried=old.carried,
        new_tables=(*old.new_tables, count),
    )
    notes = [note for note in earlier.reseats if note.round < carried]
    between = seam(
        seated_before(earlier.players, earlier.reseats, carried - 1),
        seated_before(later.players, later.reseats),
        carried,
    )
    places = [*earlier.reseat_places[: len(notes)], *[(count, None)] * len(between)]
    places += [(round + count, turn) for round, turn in later.reseat_places]
    reseats = (*notes, *between, *later.reseats)
    return replace(later, replay=Replay(record), reseats=reseats, reseat_places=tuple(places))
