"""Going on when someone holds the table up, and when the table has gone on without us."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from hand_p2p.peer.motions import Motion, Poll
from hand_p2p.peer.votes.room import IDLE_SECONDS
from hand_p2p.peer.votes.topic import Topic, agreed_answer
from hand_p2p.rules.intents import Vote
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.crypto.secret import Key
from hand_protocol.log.roster import computers, open_seats
from hand_protocol.reseat.wishes import Wishes


class Cover(Topic):
    """A bot plays someone's cards until one tap of theirs."""

    name = "cover"
    quorum = "one_person"
    not_open = "nobody_away_there"
    is_grave = takes_no = False

    def raised(self) -> Iterable[Motion]:
        mover = self.room.mover
        motions = [] if mover is None else [Motion(self.name, (mover,))]
        return filter(self.is_open, motions)

    def is_open(self, motion: Motion) -> bool:
        room, away = self.room, self.room.in_state("away")
        idle = {room.mover} if room.waited_seconds >= IDLE_SECONDS else set()
        coverable = (room.humans & (away | idle)) - room.played_by_bot()
        return room.is_playing and any(motion == Motion(self.name, (s,)) for s in coverable)

    def wording(self, motion: Motion) -> str:
        return self.name if motion.seats[0] in self.room.in_state("away") else "cover_idle"

    def interrupts(self, motion: Motion) -> bool:
        return False

    def carry_out(self, poll: Poll, wishes: Wishes) -> Wishes:
        if poll.outcome and (person := self.room.own.get(poll.seats[0])):
            person.is_covered = True
        return wishes


class _GoingOnWithout(Topic):
    """A computer goes with all its seats, which bots take or which are closed."""

    def answers(self, motion: Motion) -> tuple[str, ...]:
        return ("yes",) if self._why_not_closed(motion) else ("yes", "close")

    def why_not(self, motion: Motion, answer: str) -> Refusal:
        return self._why_not_closed(motion) or super().why_not(motion, answer)

    def carry_out(self, poll: Poll, wishes: Wishes) -> Wishes:
        """A reseat needs every computer that stays, so ours need not wait to hear the others'
        ballots. One that lags a reseat behind may not even know of the seat in question."""
        ours = self.room.own.keys() & poll.voters
        answer = poll.outcome or agreed_answer(map(poll.answer_of, ours))
        if not answer or not set(poll.seats).isdisjoint(self.room.match.own_seats):
            return wishes
        drops = {(key, answer == "yes") for key in self.room.computers_at(poll.seats)}
        return replace(wishes, drop=wishes.drop | drops)

    def _is_whole(self, motion: Motion) -> bool:
        """Whether it names all the seats of some computers, and not of all."""
        room, keys = self.room, self.room.computers_at(motion.seats)
        is_some = set() < keys < computers(room.roster).keys()
        return is_some and motion == Motion(self.name, room.seats_run_by(keys))

    def _why_not_closed(self, motion: Motion) -> Refusal | None:
        game = self.room.game
        try:
            for seat in motion.seats:
                if self.room.roster[seat].kind != "bot":
                    game = game.vacate(seat, close=True)
        except Refusal as refusal:
            return refusal
        return None


class Drop(_GoingOnWithout):
    """Go on without missing computers. Their people get their seats back when they return."""

    name = "drop"

    def raised(self) -> Iterable[Motion]:
        room, behind = self.room, self.room.standing.left_behind
        asked_about = computers(behind.roster).keys() if behind else set()
        lost = room.standing.missing.keys() - room.standing.unwanted - asked_about
        motion = Motion(self.name, room.seats_run_by(lost))
        return [motion] if lost and self.is_open(motion) else []

    def is_open(self, motion: Motion) -> bool:
        room = self.room
        return room.is_playing and set(motion.seats) <= room.missing and self._is_whole(motion)

    def motion_for(self, vote: Vote) -> Motion:
        """A script says `drop` for all three ways of going on without someone."""
        room, rejoin = self.room, Rejoin(self.room, self.queue)
        for motion in rejoin.raised():
            if vote.seats and set(vote.seats) == set(rejoin.seats(motion)):
                return motion
        if not vote.seats:
            return super().motion_for(vote)
        if not set(vote.seats) <= set(open_seats(room.roster)):
            raise Illegal("no_such_seat")
        whole = Motion(self.name, room.seats_run_by(room.computers_at(vote.seats)))
        return whole if self.is_open(whole) else Remove(room, self.queue).motion_for(vote)

    def voters(self, motion: Motion) -> set[int]:
        return self.room.humans - self.room.missing

    def excused(self, motion: Motion) -> set[int]:
        """Otherwise one of two could stop the table for good, by leaving a bot and going to bed."""
        return self.room.played_by_bot("asked")

    def no_stands(self, motion: Motion) -> bool:
        return self.is_open(motion)

    def interrupts(self, motion: Motion) -> bool:
        """Nobody is interrupted in mid-move for it."""
        round = self.room.game.round
        is_moving = round is not None and not self.room.chain.fold.deck.todo
        return not (is_moving and self.room.game.in_play().turn in self.room.own)


class Remove(_GoingOnWithout):
    """Take their seats from people whose computer is there. Alone at it, they are dropped with it.
    Otherwise it lets them go, as if they had left."""

    name = "remove"

    def proposals(self) -> Iterable[Motion]:
        room = self.room
        is_stuck = room.waited_seconds >= IDLE_SECONDS and not room.missing
        absent = room.in_state("away") | room.played_by_bot("cover")
        absent |= {room.mover} if is_stuck and room.mover is not None else set()
        motions = [self._motion_about({seat}) for seat in sorted(absent & room.humans)]
        if is_stuck:
            motions += [Motion(self.name, room.seats_run_by([key])) for key in self._stalling()]
        return list(dict.fromkeys(filter(self.is_open, motions)))

    def is_open(self, motion: Motion) -> bool:
        room = self.room
        if not room.is_playing or self._is_whole(motion):
            return room.is_playing
        # A dropped computer's people are asked before they follow. These would not be, so it must
        # not be one person's choice.
        is_person = any(motion == self._motion_about({s}) for s in room.humans - room.missing)
        return is_person and len(self.voters(motion)) > 1

    def motion_for(self, vote: Vote) -> Motion:
        room = self.room
        motion = self._motion_about(set(vote.seats) & set(open_seats(room.roster)))
        if set(motion.seats) >= room.own.keys() & room.humans:
            raise Illegal("cannot_drop_own_seat")
        if not self.is_open(motion):
            raise Illegal("cannot_take_seat" if room.is_playing else "game_is_over")
        return motion

    def auto_agrees(self, motion: Motion, answers: Mapping[int, str]) -> str:
        return ""

    def circumstance(self, motion: Motion) -> object:
        """One who moves again is evidently back."""
        return [self.room.match.turns_played[seat] for seat in motion.seats]

    def wording(self, motion: Motion) -> str:
        return "remove_computer" if self._is_whole(motion) else self.name

    def answers(self, motion: Motion) -> tuple[str, ...]:
        return super().answers(motion) if self._is_whole(motion) else ("yes",)

    def carry_out(self, poll: Poll, wishes: Wishes) -> Wishes:
        if self._is_whole(poll.motion):
            return super().carry_out(poll, wishes)
        if poll.outcome and (person := self.room.own.get(poll.seats[0])):
            person.is_voted_out = True
        return wishes

    def _motion_about(self, seats: set[int]) -> Motion:
        """A computer that would be left with no person goes whole."""
        room = self.room
        emptied = room.computers_at(seats) - room.computers_at(room.humans - seats)
        return Motion(self.name, tuple(sorted(seats.union(room.seats_run_by(emptied)))))

    def _stalling(self) -> list[Key]:
        """The computers that hold the table up, where it is not just a person who is thinking."""
        room, mover = self.room, self.room.mover
        is_thinking = mover in room.humans - room.played_by_bot()
        if mover is not None and is_thinking and not room.answers_to(Motion("cover", (mover,))):
            return []
        return sorted(room.computers_at(room.standing.awaited) - {room.match.secret.key})


class Rejoin(Topic):
    """Others have gone on without this computer. Only its own people are asked."""

    name = "rejoin"
    not_open = "nobody_to_rejoin"
    takes_no = False

    def raised(self) -> Iterable[Motion]:
        if (behind := self.room.standing.left_behind) is None:
            return []
        serial = 2 * int.from_bytes(behind.head[:4], "big") + behind.is_parting
        return [Motion(self.name, serial=serial)]

    def voters(self, motion: Motion) -> set[int]:
        return {seat for seat, person in self.room.own.items() if not person.has_left}

    def auto_agrees(self, motion: Motion, answers: Mapping[int, str]) -> str:
        return next(iter(answers.values()), "")

    def seats(self, motion: Motion) -> tuple[int, ...]:
        """After a parting, their seats in their own game."""
        behind = self.room.standing.left_behind
        assert behind is not None
        theirs = computers(behind.roster)
        return tuple(theirs.values()) if behind.is_parting else self.room.seats_run_by(theirs)

    def answers(self, motion: Motion) -> tuple[str, ...]:
        return ("yes", "stay") if self.room.match.own_seats else ("yes",)

    def wording(self, motion: Motion) -> str:
        return "rejoin_parted" if motion.serial % 2 else self.name

    def carry_out(self, poll: Poll, wishes: Wishes) -> Wishes:
        behind = self.room.standing.left_behind
        if behind is None or not poll.outcome:
            return wishes
        if poll.outcome == "yes":
            return replace(wishes, follow=behind.head)
        if behind.is_parting:
            return replace(wishes, stay=behind.head)
        return replace(wishes, drop=wishes.drop | {(key, True) for key in computers(behind.roster)})
