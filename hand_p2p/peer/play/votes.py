"""The open questions and who chose what, from the computers' wishes and their people's ballots."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from hand_p2p.peer.play.match import Match
from hand_p2p.peer.play.notes import Ballot, PersonNote
from hand_p2p.peer.scene import Vote
from hand_protocol.crypto.secret import Key
from hand_protocol.log.roster import Roster, computers


def open_votes(match: Match, people: Mapping[int, PersonNote]) -> tuple[Vote, ...]:
    roster = match.chain.roster
    is_playing = not match.replica.is_forked and not match.chain.fold.game.sheet.over
    cast = [(seat, ballot) for seat, person in people.items() for ballot in person.ballots]
    cast = [(seat, ballot) for seat, ballot in cast if (ballot.about != "again") == is_playing]
    agreed: dict[Vote, set[int]] = {}
    for vote in _wishes(match) if is_playing else _offers(match):
        # Where a computer's people have voted, they are named and not it. Otherwise its wish comes
        # from a flag or a rule, or from a release that has one vote for each computer.
        polled = {roster[seat].computer for seat, ballot in cast if ballot.about == vote.about}
        named = (s for s in vote.agreed if roster[s].computer not in polled or s not in people)
        agreed[replace(vote, agreed=())] = set(named)
    for seat, ballot in cast:
        if ballot.answer != "no" and (motion := _motion(ballot, agreed, len(roster))):
            agreed.setdefault(motion, set()).add(seat)
    return tuple(
        replace(
            vote,
            agreed=tuple(sorted(seats)),
            refused=tuple(seat for seat, ballot in cast if _refuses(ballot, vote)),
        )
        for vote, seats in agreed.items()
    )


def seats_run_by(roster: Roster, keys: Iterable[Key]) -> tuple[int, ...]:
    chosen = set(keys)
    return tuple(seat for seat, holder in enumerate(roster) if holder.computer in chosen)


def _motion(ballot: Ballot, known: Iterable[Vote], seats: int) -> Vote | None:
    if ballot.about == "admit":
        return next((v for v in known if (v.about, v.seats) == ("admit", ballot.seats)), None)
    if ballot.about == "drop":
        is_sound = ballot.seats and max(ballot.seats) < seats
        return Vote("drop", (), ballot.seats, bot=ballot.answer == "yes") if is_sound else None
    return None if ballot.about == "rejoin" else Vote(ballot.about, ())


def _refuses(ballot: Ballot, vote: Vote) -> bool:
    is_about_it = ballot.about == vote.about and ballot.seats in ((), vote.seats)
    return is_about_it and ballot.answer == "no"


def _wishes(match: Match) -> Iterator[Vote]:
    replica, roster = match.replica, match.chain.roster
    beats = (replica.presence.fresh(key) for key in computers(roster))
    wishes = {beat.computer: beat.wish for beat in beats if beat and beat.seated}
    if replica.reseating.is_seated:
        wishes[replica.secret.key] = replica.agreement.wish(match.chain)
    for drop in dict.fromkeys(wish.drop for wish in wishes.values()):
        if seats := seats_run_by(roster, dict(drop)):
            agreed = seats_run_by(roster, (key for key in wishes if wishes[key].drop == drop))
            yield Vote("drop", agreed, seats, bot=all(bot for _, bot in drop))
    if agreed := seats_run_by(roster, (key for key in wishes if wishes[key].stop)):
        yield Vote("stop", agreed)
    for computer, [(seat, holder), *_] in replica.agreement.requests(match.chain).items():
        if holder.kind != "bot":
            agreed = seats_run_by(roster, (key for key in wishes if computer in wishes[key].admit))
            yield Vote("admit", agreed, (seat,), name=holder.name)


def _offers(match: Match) -> Iterator[Vote]:
    own = [match.replica.secret.key] if match.replica.offer else []
    if agreed := seats_run_by(match.chain.roster, [*match.next_table.offers(), *own]):
        yield Vote("again", agreed)
