"""The people at a started table as they stand now, from all the computers' notes."""

from collections.abc import Iterable, Mapping
from functools import cached_property

from msgspec.structs import replace

from hand_p2p.peer.match import Match
from hand_p2p.peer.motions import NO, Motion
from hand_p2p.peer.people.person import Person
from hand_p2p.peer.votes.notes import ComputerNote, PersonNote
from hand_protocol.crypto.secret import Key
from hand_protocol.log.roster import computers, seats_of

IDLE_SECONDS = 60.0


class Room:
    """People go by their seats. Those of a dropped computer go by the seats that they had."""

    def __init__(
        self,
        match: Match,
        notes: Mapping[Key, ComputerNote],
        own: Mapping[int, Person],
        waited_seconds: float,
    ) -> None:
        self.match, self.chain, self.standing = match, match.chain, match.standing
        self.roster, self.game = match.chain.roster, match.chain.fold.game
        self.own = own  # This computer's people.
        self.waited_seconds = waited_seconds  # For the step that is due.
        self.is_playing = not self.standing.is_forked and not self.game.sheet.over
        self.notes = {
            key: note
            for key, note in notes.items()
            if key == match.secret.key or key in self.standing.heard
        }
        self.people = {
            person.seat: person if key in self.notes else _remembered(person)
            for key, note in notes.items()
            for person in note.people
            if person.seat in self._spoken_for_by(key)
        }

    @cached_property
    def seated(self) -> set[int]:
        return {seat for seat, holder in enumerate(self.roster) if holder.is_human}

    @cached_property
    def humans(self) -> set[int]:
        """The seated people who have not left, and whose computers are not being dropped anyway."""
        left = {seat for seat, each in self.people.items() if each.state == "left"}
        return self.seated - left - set(self.seats_run_by(self.standing.unwanted))

    @cached_property
    def missing(self) -> set[int]:
        return set(self.seats_run_by(self.standing.missing))

    @property
    def returning(self) -> set[int]:
        """People who were dropped, and are back to take their seats at the next deal."""
        standing = self.standing
        return {seat for key in standing.returning for seat, _ in standing.requests[key]}

    @property
    def mover(self) -> int | None:
        """Whose move the table waits for, if it waits for nothing else."""
        is_due = self.is_playing and self.game.round and not self.chain.fold.deck.todo
        return self.game.in_play().turn if is_due and not self.missing else None

    def in_state(self, state: str) -> set[int]:
        return {seat for seat, each in self.people.items() if each.state == state} - self.missing

    def played_by_bot(self, *reasons: str) -> set[int]:
        """For these reasons, or for any."""
        played = {seat: each.bot for seat, each in self.people.items() if each.bot}
        return {seat for seat, why in played.items() if why in reasons or not reasons}

    def answers_to(self, motion: Motion) -> dict[int, str]:
        return {
            seat: ballot.answer
            for seat, person in self.people.items()
            for ballot in person.ballots
            if ballot.motion == (motion.matter if ballot.answer == NO else motion)
        }

    def seats_run_by(self, keys: Iterable[Key]) -> tuple[int, ...]:
        chosen = set(keys)
        return tuple(seat for seat, holder in enumerate(self.roster) if holder.computer in chosen)

    def computers_at(self, seats: Iterable[int]) -> set[Key]:
        return {self.roster[seat].computer for seat in seats if seat < len(self.roster)}

    def _spoken_for_by(self, key: Key) -> Iterable[int]:
        """A note counts for its signer's own people alone."""
        if key in computers(self.roster):
            return (s for s in seats_of(self.roster, key) if self.roster[s].kind != "bot")
        if key == self.match.secret.key:
            return self.own
        return dict(self.standing.requests[key]) if key in self.standing.returning else ()


def _remembered(person: PersonNote) -> PersonNote:
    """Of someone whose computer has gone quiet: a no stands, and a yes does not."""
    noes = tuple(ballot for ballot in person.ballots if ballot.answer == NO)
    state = "left" if person.state == "left" else "away"
    return replace(person, state=state, bot="", handover=0, ballots=noes)
