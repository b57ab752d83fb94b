"""The lobby of a game that goes on from its score, where each seat is kept under a name."""

from collections.abc import Callable

from msgspec.structs import replace

from hand_p2p.game.continuing import is_own_bot
from hand_p2p.game.names import name_key
from hand_p2p.game.naming import player_of
from hand_p2p.game.terms import read_terms
from hand_p2p.group.score_so_far import ScoreSoFar
from hand_p2p.peer.lobby.seats import Lobby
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


def check_against(lobby: Lobby, score: ScoreSoFar | Refusal | None) -> None:
    """For a guest, with what its own check of the earlier game has shown."""
    if isinstance(score, Refusal):
        raise Refusal("continue_refused", cause=score)
    terms = read_terms(lobby.terms)
    if score is None:
        return
    closed = {seat for seat, holder in enumerate(lobby.seats) if holder and holder.kind == "closed"}
    told = (terms.rules, terms.carried, list(map(name_key, terms.names)), frozenset(closed))
    sheet = score.sheet
    if told != (sheet.rules, sheet.rows, list(map(name_key, score.names)), sheet.left):
        is_later = len(sheet.rows) > len(terms.carried)
        raise Refusal("continue_ours_is_later" if is_later else "continue_score_differs")
