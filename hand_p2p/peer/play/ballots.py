"""A vote for each person. The log knows only computers, so this one wishes for a change only once
all its people who are present do."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from hand_p2p.peer.play.match import Match
from hand_p2p.peer.play.notes import Ballot, Topic
from hand_p2p.peer.scene import Vote
from hand_p2p.peer.screens import OWNER, Screens
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.crypto.secret import Key
from hand_protocol.log.roster import computers

Voting = intents.Drop | intents.Stop | intents.Admit | intents.Again | intents.Rejoin
Matter = tuple[Topic, int | None]  # Several people may ask for seats, so an admission has a seat.


class _Cast(Struct, frozen=True):
    ballot: Ballot
    intent: Voting | None  # None is a no.
    subject: object  # What was voted on. The vote lapses when that changes.


class Ballots:
    def __init__(self, screens: Screens, match: Match) -> None:
        self._screens = screens
        self._match = match
        self._cast: dict[Matter, dict[bytes, _Cast]] = {}
        self._wished: dict[Matter, Voting] = {}

    def of(self, salt: bytes) -> tuple[Ballot, ...]:
        return tuple(cast[salt].ballot for cast in self._cast.values() if salt in cast)

    def cast(self, salt: bytes, intent: Voting | intents.Decline) -> None:
        match = self._match
        seat = match.seat_with(salt)
        if isinstance(intent, intents.Decline):
            if seat is None:
                raise Illegal("you_have_no_seat")
            asked = intent.seat if intent.about == "admit" else None
            no = Ballot(intent.about, "no", () if asked is None else (asked,))
            self._cast.setdefault((intent.about, asked), {})[salt] = _Cast(no, None, None)
            return
        match.check(seat, intent)
        matter, ballot = self._ballot_for(intent)
        if ballot is None:
            self._cast.get(matter, {}).pop(salt, None)
        else:
            self._cast.setdefault(matter, {})[salt] = _Cast(ballot, intent, self._subject(intent))

    def count(self, salts: Collection[bytes], votes: Sequence[Vote], *, regroups: bool) -> None:
        """Make the computer's wishes those that its people agree on. `votes` are the open ones.

        With `regroups`, playing again is settled in the notes, and needs no wish.
        """
        match = self._match
        match.replica.agreement.review(match.chain)
        has_voters = any(self._screens.person(salt).has_a_say for salt in salts)
        match.replica.agreement.is_unattended = not has_voters and not any(self._cast.values())
        for matter in list(self._cast):
            cast = self._cast[matter] = {
                salt: each
                for salt, each in self._cast[matter].items()
                if salt in salts and self._stands(matter, each, votes)
            }
            agreed = self._agreed(cast, salts)
            if matter == ("again", None):
                match.next_table.wanted = agreed is not None and not regroups
            elif agreed != self._wished.get(matter):
                if old := self._wished.get(matter):
                    match.withdraw(old)
                try:
                    if agreed:
                        match.act(match.seat_with(OWNER), agreed)
                except Refusal:  # The table has changed since the first of them voted.
                    self._cast[matter], agreed = {}, None
            self._wished.pop(matter, None)
            self._wished |= {matter: agreed} if agreed else {}

    def _agreed(self, cast: dict[bytes, _Cast], salts: Collection[bytes]) -> Voting | None:
        awaited = [salt for salt in salts if self._screens.person(salt).has_a_say]
        if not all(salt in cast for salt in awaited):
            return None
        counted = [cast[salt] for salt in awaited] or list(cast.values())
        # Someone who said no to ending the game has not changed their mind by locking their phone.
        counted += [each for each in cast.values() if each.ballot == Ballot("stop", "no")]
        is_alike = len({each.ballot for each in counted}) == 1
        return counted[0].intent if is_alike else None

    def _ballot_for(self, intent: Voting) -> tuple[Matter, Ballot | None]:
        match intent:
            case intents.Drop(seats) if seats and seats == self._match.parted_from:
                return ("rejoin", None), Ballot("rejoin", "close")
            case intents.Drop(seats, bot):
                roster, keys = self._match.chain.roster, self._computers_at(seats)
                theirs = tuple(at for at, holder in enumerate(roster) if holder.computer in keys)
                ballot = Ballot("drop", "yes" if bot else "close", theirs)
                return ("drop", None), ballot if seats else None
            case intents.Stop(agree):
                return ("stop", None), Ballot("stop", "yes") if agree else None
            case intents.Admit(seat):
                return ("admit", seat), Ballot("admit", "yes", (seat,))
            case intents.Again():
                return ("again", None), Ballot("again", "yes")
        return ("rejoin", None), Ballot("rejoin", "yes")

    def _computers_at(self, seats: Sequence[int]) -> list[Key]:
        return sorted({self._match.chain.roster[seat].computer for seat in seats})

    def _subject(self, intent: Voting) -> object:
        match, replica = self._match, self._match.replica
        if isinstance(intent, intents.Admit):
            return match.claims_on(intent.seat)
        if isinstance(intent, intents.Drop) and intent.seats != match.parted_from:
            return {
                key: (replica.agreement.activity[key], bool(replica.presence.reachable(key)))
                for key in self._computers_at(intent.seats)
            }
        if isinstance(intent, intents.Drop | intents.Rejoin):
            removal = replica.reseating.removals.to_ask_about()
            return removal and removal.head
        return None

    def _stands(self, matter: Matter, cast: _Cast, votes: Sequence[Vote]) -> bool:
        match, (topic, _) = self._match, matter
        if cast.intent is None:
            others = computers(match.chain.roster)
            is_open = topic == "drop" and any(map(match.replica.is_missing, others))
            return is_open or any(vote.about == topic for vote in votes)
        if topic == "drop":
            assert isinstance(cast.subject, dict)
            return all(self._is_as_it_was(key, *then) for key, then in cast.subject.items())
        if topic == "stop":
            return not match.chain.fold.game.sheet.over
        if topic == "rejoin" and match.replica.reseating.removals.is_hesitating:
            return True
        return self._subject(cast.intent) == cast.subject

    def _is_as_it_was(self, key: Key, activity: int, was_reachable: bool) -> bool:
        """A vote to drop a computer lapses once it has gone, has signed something, or is back."""
        replica = self._match.replica
        is_back = not was_reachable and replica.presence.reachable(key) is not None
        is_seated = key in computers(replica.chain.roster)
        return is_seated and replica.agreement.activity[key] == activity and not is_back
