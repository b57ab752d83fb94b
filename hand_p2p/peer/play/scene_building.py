"""Builds the scene of one seat from a match."""

from hand_p2p.game.fold import roster_in_play
from hand_p2p.game.naming import players_of, reseat_notes
from hand_p2p.game.own_seat import question
from hand_p2p.peer.play.match import Match
from hand_p2p.peer.play.votes import seats_run_by
from hand_p2p.peer.scene import Phase, Scene
from hand_protocol.log.roster import computers
from hand_protocol.reseat.agreement import former_seats


def scene_of(match: Match, seat: int | None) -> Scene:
    """All that follows from the match. What is known of people and files is added later."""
    chain, replica = match.chain, match.replica
    table, view, phase = chain.fold, match.view(seat), _phase(match)
    playing = phase == "playing" and not table.game.sheet.over
    missing = filter(replica.is_missing, computers(chain.roster)) if playing else ()
    removal = replica.reseating.removals.to_ask_about()
    parted, signers = match.parted_from, computers(removal.roster) if removal else ()
    were_ours = dict(former_seats(chain, replica.secret.key)) if not match.own_seats else {}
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
        missing=tuple(at for at in seats_run_by(chain.roster, missing) if at not in were_ours),
        reseats=reseat_notes(chain),
        left_behind_by=parted or seats_run_by(chain.roster, signers),
        is_parted=bool(parted),
    )


def _phase(match: Match) -> Phase:
    return "forked" if match.replica.is_forked else "over" if match.is_over else "playing"
