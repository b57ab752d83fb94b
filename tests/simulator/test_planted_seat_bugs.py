"""Each guard against a dishonest player is taken out in turn, and the coalition must find the gap.

It is told nothing of the gap. The long form plants all five.
"""

import pytest
from msgspec.structs import replace

from hand_p2p.game.fold import GameFold
from hand_protocol.log.roster import Reseat
from hand_protocol.reseat import consent, proposals, reseating
from tests.conftest import LONG
from tests.simulator import faults
from tests.simulator.curves import toy_curve
from tests.simulator.promises import BrokenPromise
from tests.simulator.world import World

pytestmark = pytest.mark.slow


def drop_some_of_a_computers_seats(patch):
    whole = consent._is_wished_for

    def seat_by_seat(own, change):
        dropped = dict(own.wish.drop)
        rest = tuple(
            replace(new, kind="bot") if new == old and new.key in dropped else new
            for old, new in zip(change.before, change.reseat.roster, strict=True)
        )
        before = tuple(
            new if old.key == new.key else old for old, new in zip(change.before, rest, strict=True)
        )
        return whole(
            own, replace(change, before=before, reseat=replace(change.reseat, roster=rest))
        )

    patch(consent, "_is_wished_for", seat_by_seat)


def follow_whoever_outnumbers_the_others(patch):
    careful = consent._about_removal

    def hasty(own, removal):
        if len(removal.signers & own.table) > len(own.companions - removal.signers):
            return "follow"
        return careful(own, removal)

    patch(consent, "_about_removal", hasty)


def let_a_leaver_straight_back(patch):
    patch(GameFold, "takes_players", GameFold.between_rounds)


def believe_every_counter(patch):
    """Any heartbeat moves the counter up a jump, and nobody climbs to a number beyond reach."""
    next_number = reseating.Reseating._next_number

    def above_all_that_was_heard(self, wish):
        counter, seat = next_number(self, wish)
        for seen in sorted(beat.seen[0] for beat in self._presence.fresh_beats()):
            counter = seen + 1 if counter <= seen <= counter + 2**20 else counter
        return counter, seat

    patch(reseating.Reseating, "_next_number", above_all_that_was_heard)
    patch(reseating.Reseating, "_lags_behind", lambda self, wish: False)
    patch(proposals.Proposals, "toward", lambda self, n: n if n[0] <= self.reach else (0, 0))


def keep_old_proposals_unchecked(patch):
    checked = proposals.Proposals._checked_proposer

    def by_signature_alone(self, entry, reseat: Reseat):
        holder = self._history.chain.roster[entry.seat]
        if not self._history.leads_to(entry.previous) and entry.is_signed_by(holder.key):
            return holder.computer
        return checked(self, entry, reseat)

    patch(proposals.Proposals, "_checked_proposer", by_signature_alone)


BUGS = {
    drop_some_of_a_computers_seats: (BrokenPromise, "goes with all its seats"),
    follow_whoever_outnumbers_the_others: (BrokenPromise, "played on|without .* say"),
    let_a_leaver_straight_back: (BrokenPromise, "stays out until|goes with all"),
    believe_every_counter: (BrokenPromise, "the game ends"),
    keep_old_proposals_unchecked: (KeyError, None),
}
SOON_FOUND = [
    follow_whoever_outnumbers_the_others,
]


@pytest.mark.parametrize("plant", BUGS if LONG else SOON_FOUND, ids=lambda plant: plant.__name__)
def test_the_coalition_finds_the_gap(monkeypatch, plant):
    error, promise = BUGS[plant]
    plant(monkeypatch.setattr)
    with toy_curve(), pytest.raises(error, match=promise):
        for seed in range(500 if LONG else 40):
            World(seed, {faults.lag: 1}, adversary=True).run()
