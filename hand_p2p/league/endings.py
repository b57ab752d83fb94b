"""Which of a game's endings counts.

Anyone can take a paused game home, go on without the others and end it. So an ending must
*stand*: it was reached without removing anybody's computer, or enough of the table saw it through.
"""

from collections.abc import Sequence

from msgspec import Struct

from hand_p2p.league.branch import Branch
from hand_p2p.league.dates import moment_of
from hand_p2p.league.ledger import AboutGame, Counted, Left, Stood


class Attendance(Struct, frozen=True):
    began: int  # People, without those who have since left for good.
    stayed: int  # People at the end, with those who came back or took a seat over.
    has_removal: bool

    @property
    def stands(self) -> bool:
        """One person is enough only where everyone else chose to leave."""
        is_enough = self.stayed >= min(2, self.began) and 2 * self.stayed >= self.began
        return is_enough or not self.has_removal


def attendance_at(branch: Branch, records: Sequence[AboutGame]) -> Attendance:
    ids = {part.id for part in branch.parts}
    leavings = [each for each in records if isinstance(each, Left) and each.game in ids]
    gone, has_removal = set[int](), False
    for note in branch.reseats:
        for change in (change for change in note.changes if change.before.is_human):
            theirs = [x for x in leavings if x.seat == change.seat and x.round <= note.round]
            # A leaving explains one change. Whoever comes back can be removed like anyone else.
            leavings = [each for each in leavings if each not in theirs]
            gone.discard(change.seat)
            if theirs:
                gone.add(change.seat)
            elif note.step:
                has_removal |= change.before.kind == "person"  # A phone has no computer to remove.
            else:
                has_removal |= not change.after.is_human
    stayed = {seat for seat, player in enumerate(branch.players) if player.is_human}
    began = {seat for seat, player in enumerate(branch.seatings[0]) if player.is_human}
    return Attendance(len(began - (gone - stayed)), len(stayed), has_removal)


def is_standing(branch: Branch, records: Sequence[AboutGame]) -> bool:
    """A pad that is opened and ended with no round on it says nothing of who was there."""
    last, rows = branch.last, len(branch.sheet.rows)
    is_only_ended = last.kind == "pad" and last.sheet.stopped and 0 < last.carried == rows
    return not is_only_ended and attendance_at(branch, records).stands


class ChosenEnding(Struct, frozen=True):
    score: Branch  # The ending that counts, or else the last score that everyone shared.
    others: tuple[Branch, ...] = ()  # Every other that has an ending, or rounds of its own.
    decided: Counted | Stood | None = None  # The record that it counts by, if it needs one.


def choose_ending(branches: Sequence[Branch], records: Sequence[AboutGame]) -> ChosenEnding:
    """`branches` has one for each copy of each part, and `records` are in the ledger's order."""

    def stands(branch: Branch) -> bool:
        return is_standing(branch, records)

    standing = list(filter(stands, branches))
    listed = sorted((b for b in branches if not _is_false_start(b, standing)), key=_rank)
    held = {branch.key: branch for branch in sorted(branches, key=_rank) if branch.sheet.over}
    counted = [r for r in records if isinstance(r, Counted) and r.ending in held]
    stood = {r.ending: r for r in records if isinstance(r, Stood)}
    endings = [b for b in listed if b.sheet.over and (stands(b) or b.key in stood)]
    decided: Counted | Stood | None = None
    if counted:
        decided = counted[-1]
        score = held[decided.ending]
    elif endings:
        score = held[endings[0].key]
        decided = None if stands(score) else stood[score.key]
    else:
        shared = [each for branch in listed for each in _standing_scores(branch, records)]
        # There are none only if someone has made up parts that go on from each other in a ring.
        score = min(shared or branches, key=lambda each: (-len(each.sheet.rows), _rank(each)))
    others = {
        branch.key: branch
        for branch in listed
        if not _is_within(branch, score) and (branch.sheet.over or not _went_on(branch, listed))
    }
    return ChosenEnding(score, tuple(others.values()), decided)


def _rank(branch: Branch) -> tuple[int, float, str, str]:
    """The most people first, and then the one that began first."""
    people = sum(player.is_human for player in branch.players)
    return -people, moment_of(branch.last.date), branch.key, branch.last.head


def _is_false_start(branch: Branch, standing: Sequence[Branch]) -> bool:
    """Whether it has no scored round of its own. One that was stopped there is still an ending,
    unless others played on from that very score."""
    rows, last = branch.sheet.rows, branch.last
    parent_rows = len(branch.parts[-2].sheet.rows) if len(branch.parts) > 1 else -1
    adds_nothing = len(rows) == last.carried <= parent_rows
    if not branch.sheet.over:
        return adds_nothing
    return any(
        adds_nothing or (part.id == last.id and len(part.sheet.rows) > len(rows))
        for other in standing
        if len(other.sheet.rows) > len(rows) and other.sheet.rows[: len(rows)] == rows
        for part in other.parts
    )


def _standing_scores(branch: Branch, records: Sequence[AboutGame]) -> list[Branch]:
    """The unfinished states of its last part that stand. A first part always has one."""
    first_own = len(branch.reseats) - len(branch.last.reseats)
    states = [branch, *map(branch.before, range(first_own, len(branch.reseats)))]
    standing = [s for s in states if not s.sheet.over and attendance_at(s, records).stands]
    return sorted(standing, key=lambda state: -len(state.reseats))[:1]


def _is_within(branch: Branch, score: Branch) -> bool:
    """Whether it says nothing that the score does not."""
    if branch.sheet.over:
        return score.sheet.over and branch.key == score.key
    return score.sheet.rows[: len(branch.sheet.rows)] == branch.sheet.rows


def _went_on(branch: Branch, others: Sequence[Branch]) -> bool:
    """Whether another part carried all of its rows."""
    return any(
        other.parts[:-1] == branch.parts and other.last.carried >= len(branch.sheet.rows)
        for other in others
    )
