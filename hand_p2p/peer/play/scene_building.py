"""Builds the scene of one seat from a match."""

from collections.abc import Iterable, Iterator

from hand_p2p.game.fold import roster_in_play
from hand_p2p.game.naming import players_of, reseat_notes
from hand_p2p.game.own_seat import question
from hand_p2p.peer.play.match import Match
from hand_p2p.peer.scene import Phase, Scene, Vote
from hand_protocol.crypto.secret import Key
from hand_protocol.log.roster import Roster, computers
from hand_protocol.reseat.agreement import former_seats


def scene_of(match: Match, seat: int | None) -> Scene:
    """All that follows from the match. The node adds what it alone knows, such as file names."""
    chain, replica = match.chain, match.replica
    table, view, phase = chain.fold, match.view(seat), _phase(match)
    playing = phase == "playing" and not table.game.sheet.over
    missing = filter(replica.is_missing, computers(chain.roster)) if playing else ()
    removal = replica.reseating.removals.to_ask_about()
    parted, signers = match.parted_from, computers(removal.roster) if removal else ()
    were_ours = dict(former_seats(chain, replica.secret.key)) if not match.own_seats else {}
    claims = replica.agreement.claims(chain) if playing else ()
    stages = {stage.kind for stage in table.deck.todo}
    return Scene(
        phase=phase,
        seat=seat,
        players=players_of(roster_in_play(chain)),
        sheet=table.game.sheet,
        hints=table.terms.hints,
        table=chain.table.hex(),
        step=max(chain.length - 1, 0),
        head=chain.head.hex(),
        view=view,
        question=question(table) if view and view.ask else "",
        last_round=table.game.last_round,
        dealing=playing and (table.between_rounds or not stages.isdisjoint(("prove", "tags"))),
        shuffles_checked=0 if "prove" in stages else len(table.deck.shuffles),
        awaited=replica.awaited if playing else (),
        missing=tuple(at for at in _seats_run_by(chain.roster, missing) if at not in were_ours),
        votes=tuple(_votes(match) if playing else _votes_to_play_again(match)),
        reseats=reseat_notes(chain),
        left_behind_by=parted or _seats_run_by(chain.roster, signers),
        is_parted=bool(parted),
        wants_seat=next((at for at, holder in claims if holder.kind == "person"), None),
    )


def _phase(match: Match) -> Phase:
    return "forked" if match.replica.is_forked else "over" if match.is_over else "playing"


def _votes(match: Match) -> Iterator[Vote]:
    replica, roster = match.replica, match.chain.roster
    beats = (replica.presence.fresh(key) for key in computers(roster))
    wishes = {beat.computer: beat.wish for beat in beats if beat and beat.seated}
    if replica.reseating.is_seated:
        wishes[replica.secret.key] = replica.agreement.wish(match.chain)
    for drop in dict.fromkeys(wish.drop for wish in wishes.values()):
        if seats := _seats_run_by(roster, dict(drop)):
            agreed = _seats_run_by(roster, (key for key in wishes if wishes[key].drop == drop))
            yield Vote("drop", agreed, seats, bot=all(bot for _, bot in drop))
    if agreed := _seats_run_by(roster, (key for key in wishes if wishes[key].stop)):
        yield Vote("stop", agreed)
    for beat in replica.agreement.applicants(match.chain):
        agreed = _seats_run_by(roster, (k for k in wishes if beat.computer in wishes[k].admit))
        seat, holder = beat.claims[0]
        yield Vote("admit", agreed, (seat,), name=holder.name)


def _votes_to_play_again(match: Match) -> Iterator[Vote]:
    keys = [
        *match.next_table.offers(),
        *([match.replica.secret.key] if match.replica.offer else []),
    ]
    if agreed := _seats_run_by(match.chain.roster, keys):
        yield Vote("again", agreed)


def _seats_run_by(roster: Roster, keys: Iterable[Key]) -> tuple[int, ...]:
    chosen = set(keys)
    return tuple(seat for seat, holder in enumerate(roster) if holder.computer in chosen)
