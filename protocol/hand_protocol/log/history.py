"""The log that a node has appended, and the checked steps that it holds beside it.

Every new step goes to the side first. Whether it may then be appended is the reseat rule's
business, not this file's.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import Generic

from msgspec import Struct

from hand_protocol.crypto.secret import Key
from hand_protocol.log.chain import RESEAT, Chain, F
from hand_protocol.log.encoding import Hash, pack, unpack
from hand_protocol.log.entry import Entry, Step
from hand_protocol.log.roster import Roster
from hand_protocol.sync.effects import Append, Effect, SetAside

RECENT_STATES = 16
SIDE_STEPS_MAX = 20_000


class SideStep(Struct, Generic[F], frozen=True):
    step: Step
    chain: Chain[F]  # After the step.


class Loss(Struct, frozen=True):
    """What it would mean to cut the end off the log."""

    losers: frozenset[Key]  # The computers that would lose a move, or a result that they signed.
    played_on: frozenset[Key]  # Those that must have appended a step that would be cut.


class _Outline(Struct, frozen=True):
    """As much of a logged step as it takes to work out a `Loss`."""

    signers: frozenset[Key]
    is_reseat: bool
    is_move_or_result: bool
    results: int


class History(Generic[F]):
    def __init__(self, start: Chain[F], steps: Sequence[bytes] = ()) -> None:
        """`steps` come from our own disk, and were checked before they were written."""
        self.chain = self._start = start
        self.steps: list[bytes] = []
        self._outlines: list[_Outline] = []
        self._hashes = [start.head]
        self._lengths = {start.head: 0}
        self._recent: deque[Chain[F]] = deque([start], RECENT_STATES)
        self._side: dict[Hash, SideStep[F]] = {}
        self._children: dict[Hash, list[SideStep[F]]] = {}
        for data in steps:
            step = unpack(data, Step)
            self._append(data, step, self.chain.advance(step))

    def holds(self, head: Hash) -> bool:
        """Whether this head is in the log itself."""
        return head in self._lengths

    def knows(self, head: Hash) -> bool:
        return head in self._lengths or head in self._side

    def chain_at(self, head: Hash) -> Chain[F]:
        """Slow for a head deep in the log, which is folded again from the start."""
        if head in self._side:
            return self._side[head].chain
        for chain in reversed(self._recent):
            if chain.head == head:
                return chain
        return History(self._start, self.steps[: self._lengths[head]]).chain

    def roster_at(self, head: Hash) -> Roster:
        if head in self._side:
            return self._side[head].chain.roster
        later = (past for past in self.chain.reseats if past.step >= self._lengths[head])
        return next((past.before for past in later), self.chain.roster)

    def entries_after(self, head: Hash) -> Iterator[Entry]:
        """The entries of every whole step that we hold on top of this head."""
        if self._lengths.get(head, len(self.steps)) < len(self.steps):
            yield from unpack(self.steps[self._lengths[head]], Step)
        for side in self.next_steps(head):
            yield from side.step

    def next_steps(self, head: Hash) -> list[SideStep[F]]:
        return self._children.get(head, [])

    def side_chains(self) -> list[Chain[F]]:
        return [side.chain for side in self._side.values()]

    def side_reseats(self) -> list[Chain[F]]:
        """Highest first."""
        chains = (side.chain for side in self._side.values() if side.step[0].kind == RESEAT)
        return sorted(chains, key=lambda chain: chain.number, reverse=True)

    def loss(self, head: Hash) -> Loss:
        """What moving to this head would cut."""
        cut = self._outlines[self._route(head)[0] :]
        losers = {key for step in cut if step.is_move_or_result for key in step.signers}
        # A computer may sign its part of the first step and never see that step whole. It may
        # also sign a reseat at a head that it has only checked. Neither shows that it went on.
        appended = (step for at, step in enumerate(cut) if at or len(step.signers) == 1)
        played_on = {key for step in appended if not step.is_reseat for key in step.signers}
        return Loss(frozenset(losers), frozenset(played_on))

    def roster_where_it_parts(self, head: Hash) -> Roster:
        """Who sat at the last step that the way to this head shares with the log."""
        return self.roster_at(self._hashes[self._route(head)[0]])

    def leads_to(self, head: Hash) -> bool:
        """Whether this head is ours or extends it."""
        return self.knows(head) and self._route(head)[0] == len(self.steps)

    def is_before_last_reseat(self, head: Hash) -> bool:
        length = self._lengths.get(head, len(self.steps))
        return any(past.step >= length for past in self.chain.reseats[-1:])

    def add(self, step: Step, chain: Chain[F]) -> None:
        if self.knows(chain.head):
            return
        if len(self._side) >= SIDE_STEPS_MAX:
            self._forget_side()
            if not self.knows(step[0].previous):
                return
        self._side[chain.head] = side = SideStep(step, chain)
        self._children.setdefault(step[0].previous, []).append(side)

    def move_to(self, head: Hash) -> list[Effect]:
        """Make a side step the head of the log, with the steps that lead to it."""
        length, route = self._route(head)
        effects: list[Effect] = []
        if length < len(self.steps):
            effects.append(SetAside(length))
            self._cut(length)
        for side in route:
            self._append(pack(side.step), side.step, side.chain)
            if self._side.pop(side.chain.head, None):
                siblings = self._children.pop(side.step[0].previous)
                if len(siblings) > 1:
                    self._children[side.step[0].previous] = [s for s in siblings if s is not side]
        return [*effects, Append(tuple(self.steps[length:]))]

    def landmarks(self) -> list[Hash]:
        """Our head and ever older hashes, so that a peer can find where our logs part."""
        last = len(self.steps)
        return [self._hashes[max(last + 1 - 2**i, 0)] for i in range(last.bit_length() + 1)]

    def steps_toward(self, target: Hash, known: Sequence[Hash] = ()) -> Iterator[bytes]:
        """The steps up to `target`, after the latest of `known` that is on the way."""
        length, route = self._route(target)
        lengths = {side.chain.head: side.chain.length for side in route}
        lengths |= {
            h: self._lengths[h] for h in known if self._lengths.get(h, length + 1) <= length
        }
        start = max((lengths.get(head, 0) for head in known), default=0)
        yield from (self.steps[index] for index in range(start, length))
        yield from (pack(side.step) for side in route if side.chain.length > start)

    def _route(self, head: Hash) -> tuple[int, list[SideStep[F]]]:
        """Where the way to this head leaves the log, and its side steps from there."""
        route = []
        while head in self._side:
            route.append(self._side[head])
            head = route[-1].step[0].previous
        return self._lengths[head], route[::-1]

    def _append(self, data: bytes, step: Step, chain: Chain[F]) -> None:
        kind, results = step[0].kind, chain.fold.results
        is_result = bool(self._outlines) and results > self._outlines[-1].results
        signers = frozenset(chain.roster[entry.seat].computer for entry in step)
        self._outlines.append(
            _Outline(signers, kind == RESEAT, chain.fold.is_move(kind) or is_result, results)
        )
        self.chain = chain
        self.steps.append(data)
        self._hashes.append(chain.head)
        self._lengths[chain.head] = chain.length
        self._recent.append(chain)

    def _cut(self, length: int) -> None:
        for head in self._hashes[length + 1 :]:
            del self._lengths[head]
        del self._hashes[length + 1 :], self.steps[length:], self._outlines[length:]
        self._recent.clear()
        self._forget_side()  # Some of it hung from the steps just cut; the rest can be fetched.

    def _forget_side(self) -> None:
        self._side.clear()
        self._children.clear()
