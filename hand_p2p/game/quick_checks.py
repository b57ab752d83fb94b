"""Checking a saved game's shuffles a deal at a time. A failure here names no step and no seat.

A live table must not do this: it would take a bad deck into its log before the proofs had come.
"""

from collections.abc import Callable, Iterator
from functools import partial

from hand_p2p.game.fold import GameChain
from hand_protocol.crypto.shuffle import ShuffleProof, check_shuffles_together
from hand_protocol.log.encoding import unpack
from hand_protocol.log.entry import Step

Check = Callable[[], None]


class QuickChecks:
    def __init__(self) -> None:
        self._unproved: list[tuple[GameChain, Step]] = []  # Shuffles that await their proofs.

    def of(self, chain: GameChain, step: Step) -> Iterator[Check]:
        """For a step that `chain.advance` has accepted."""
        if step[0].kind == "shuffle":
            self._unproved.append((chain, step))
            return
        if step[0].kind == "prove":
            proved = {chain.fold.deck.shuffles[entry.seat][0] for entry in step}
            covered = [each for each in self._unproved if each[1][0].place in proved]
            self._unproved = [each for each in self._unproved if each[1][0].place not in proved]
            yield partial(_check_deal, covered, chain, step)
        else:
            yield partial(chain.check_step, step)
        yield from self.rest()

    def rest(self) -> Iterator[Check]:
        """For the shuffles whose proofs never came."""
        unproved, self._unproved = self._unproved, []
        return (partial(chain.check_step, step) for chain, step in unproved)


def _check_deal(shuffles: list[tuple[GameChain, Step]], chain: GameChain, proofs: Step) -> None:
    for before, step in (*shuffles, (chain, proofs)):
        for entry in step:
            before.check_signature(entry)
    claims = chain.fold.deck.shuffles
    check_shuffles_together(
        [(e.place, claims[e.seat][1], unpack(e.payload, ShuffleProof)) for e in proofs]
    )
