"""This computer's ballots, and the table's open questions as everyone's ballots leave them."""

from collections.abc import Iterable

from msgspec import Struct

from hand_p2p.peer.motions import NO, Ballot, Motion, Poll
from hand_p2p.peer.people.person import PersonId
from hand_p2p.peer.votes.queue import Asker, queue_in
from hand_p2p.peer.votes.room import Room
from hand_p2p.peer.votes.topics import TOPICS
from hand_p2p.rules.intents import Vote
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.typed import choose
from hand_protocol.reseat.wishes import Wishes

BALLOTS_MAX = 24  # Of one person.
SAME_REQUEST = {"drop": ("drop", "remove", "rejoin")}  # What a script's `drop` may have meant.


class _Cast(Struct, frozen=True):
    ballot: Ballot
    circumstance: object = None


class Polls:
    def __init__(self) -> None:
        self.open: tuple[Poll, ...] = ()
        self.proposals: tuple[Motion, ...] = ()
        self.queue: list[Asker] = []
        self._cast: dict[PersonId, dict[Motion, _Cast]] = {}  # By the matter of each.
        self._since: dict[Motion, float] = {}  # When each got the first of the yeses that it has.

    def ballots_of(self, person: PersonId) -> tuple[Ballot, ...]:
        return tuple(cast.ballot for cast in self._cast.get(person, {}).values())

    def noes_of(self, person: PersonId) -> tuple[Motion, ...]:
        return tuple(ballot.motion for ballot in self.ballots_of(person) if ballot.answer == NO)

    def restore_noes(self, person: PersonId, noes: Iterable[Motion]) -> None:
        self._cast[person] = {motion: _Cast(Ballot(motion, NO)) for motion in noes}

    def forget_noes(self, person: PersonId) -> None:
        for motion in self.noes_of(person):
            del self._cast[person][motion]

    def cast(self, person: PersonId, voter: int | None, vote: Vote) -> None:
        """Raises a `Refusal`, and changes nothing, if that cannot be voted."""
        about = choose(vote.about, self._topics, "unknown_value", key="about")
        own, kin = self._cast.setdefault(person, {}), SAME_REQUEST.get(about, (about,))
        exact = None if vote.serial is None else Motion(about, vote.seats, vote.name, vote.serial)
        if not vote.answer or (vote.answer == NO and not self._topics[about].takes_no):
            for matter in [exact.matter] if exact else [m for m in own if m.about in kin]:
                own.pop(matter, None)
            return
        if voter is None:
            raise Illegal("you_have_no_seat")
        if exact and not self._topics[about].is_open(exact):
            raise Illegal("question_gone")
        is_to_all = vote.answer == NO and not (vote.seats or vote.name)
        motions = [p.motion for p in self.open if p.about in kin and is_to_all and p.takes_no]
        for motion in [exact] if exact else motions or [self._topics[about].motion_for(vote)]:
            topic = self._topics[motion.about]
            # Dropping those who went on without us is staying here.
            answer = "stay" if (about, motion.about) == ("drop", "rejoin") else vote.answer
            if voter not in topic.voters(motion):
                raise Illegal("you_have_no_seat" if voter not in topic.room.humans else "not_asked")
            if answer not in (*topic.answers(motion), NO):
                raise topic.why_not(motion, answer)
            own.pop(motion.matter, None)
            ballot = Ballot(motion.matter if answer == NO else motion, answer)
            own[motion.matter] = _Cast(ballot, topic.circumstance(motion))
        while len(own) > BALLOTS_MAX:  # A stream of newcomers must not push out a no that matters.
            del own[min(own, key=lambda motion: self._topics[motion.about].is_grave)]

    def count(self, room: Room, now: float) -> bool:
        """True if one of our own ballots has lapsed, so that the room is out of date."""
        self.queue = queue_in(room)
        topics = self._topics = {kind.name: kind(room, self.queue) for kind in TOPICS}
        proposed = [
            ballot.motion
            for person in room.people.values()
            for ballot in person.ballots
            if ballot.answer != NO
        ]
        was_carried, polls = {poll.motion: poll.outcome for poll in self.open}, []
        for topic in topics.values():
            moved = (m for m in proposed if m.about == topic.name and topic.is_open(m))
            raised = list(topic.raised())
            for motion in dict.fromkeys([*raised, *moved]):
                open_seconds = now - self._since.get(motion, now)
                poll = topic.poll(motion, open_seconds, was_carried.get(motion, ""))
                if motion in raised or _has_a_yes(poll):
                    polls.append(poll)
        self.open = tuple(polls)
        self._since = {p.motion: self._since.get(p.motion, now) for p in polls if _has_a_yes(p)}
        self.proposals = tuple(m for topic in topics.values() for m in topic.proposals())
        return self._let_lapse()

    def carry_out(self, wishes: Wishes) -> Wishes:
        for poll in self.open:
            wishes = self._topics[poll.about].carry_out(poll, wishes)
        return wishes

    def about(self, topic: str) -> list[Poll]:
        return [poll for poll in self.open if poll.about == topic]

    def _let_lapse(self) -> bool:
        lapsed = [
            (own, matter)
            for own in self._cast.values()
            for matter, cast in own.items()
            if not self._stands(cast)
        ]
        for own, matter in lapsed:
            del own[matter]
        return bool(lapsed)

    def _stands(self, cast: _Cast) -> bool:
        motion, topic = cast.ballot.motion, self._topics.get(cast.ballot.motion.about)
        if topic is None or cast.ballot.answer == NO:
            return topic is not None and topic.no_stands(motion)
        return topic.is_open(motion) and topic.circumstance(motion) == cast.circumstance


def _has_a_yes(poll: Poll) -> bool:
    return any(answer != NO for _, answer in poll.said)
