"""The lobby of a game that goes on from its score, where each seat is kept under a name."""

from collections.abc import Callable

from msgspec.structs import replace

from hand_p2p.game.naming import player_of
from hand_p2p.game.terms import read_terms
from hand_p2p.league.names import name_key
from hand_p2p.league.players import is_own_bot
from hand_p2p.league.score_so_far import ScoreSoFar
from hand_p2p.peer.messages.seats import Lobby
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.log.roster import Holder

MakeBot = Callable[[str, str], Holder]  # From a name and a level.


def with_old_bots(lobby: Lobby, score: ScoreSoFar, make_bot: MakeBot) -> Lobby:
    for seat, level in score.bots:
        lobby = lobby.with_seat(seat, make_bot(score.names[seat], level))
    for seat in score.sheet.left:
        lobby = lobby.with_seat(seat, make_bot(score.names[seat], "normal").closed())
    return lobby


def with_stand_in(lobby: Lobby, level: str, make_bot: MakeBot) -> Lobby:
    """A bot plays the last empty seat, under the name of whoever has not come."""
    if None not in lobby.seats:
        raise Illegal("table_full")
    seat = max(at for at, holder in enumerate(lobby.seats) if holder is None)
    return lobby.with_seat(seat, make_bot(read_terms(lobby.terms).names[seat], level))


def with_each_in_place(lobby: Lobby, make_bot: MakeBot) -> Lobby:
    """Whoever comes gets their own seat, even from a bot or a newcomer who sat down first."""
    for holder in lobby.everyone:
        seat = lobby.seat_kept_for(holder) if holder.is_human else None
        if seat is None or seat == lobby.seat_of(holder.key):
            continue
        old = lobby.seats[seat]
        if old and (old.kind == "closed" or is_own_bot(player_of(lobby.seats, seat))):
            continue
        lobby = lobby.stand(holder.key).with_seat(seat, holder).agree(holder.computer, None)
        if old and old.is_human:
            lobby = replace(lobby, waiting=(*lobby.waiting, old)).revised()
        elif old and None in lobby.seats:
            lobby = with_stand_in(lobby, old.level, make_bot)
    return lobby


def with_score(lobby: Lobby, score: ScoreSoFar, make_bot: MakeBot) -> Lobby:
    """The same people, for a later score of the game. Each then finds their own seat again."""
    terms = read_terms(lobby.terms).going_on_from(score)
    people = tuple(holder for holder in lobby.everyone if holder.is_human)
    empty = replace(lobby, seats=(), waiting=people).with_terms(terms, len(score.names))
    return with_old_bots(empty, score, make_bot)


def has_score(lobby: Lobby, score: ScoreSoFar | Refusal) -> bool:
    if isinstance(score, Refusal):
        return False
    terms, sheet = read_terms(lobby.terms), score.sheet
    closed = {seat for seat, holder in enumerate(lobby.seats) if holder and holder.kind == "closed"}
    told = (terms.rules, terms.carried, list(map(name_key, terms.names)), frozenset(closed))
    return told == (sheet.rules, sheet.rows, list(map(name_key, score.names)), sheet.left)
