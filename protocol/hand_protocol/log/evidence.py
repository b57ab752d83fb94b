"""Signed entries that convict their author: one that is invalid, or two that fork the log."""

from typing import Annotated

from msgspec import Meta, Struct

from hand_protocol.errors import Invalid, Misconduct
from hand_protocol.log.chain import RESEAT, Chain, F
from hand_protocol.log.encoding import Packed, unpack
from hand_protocol.log.entry import Entry
from hand_protocol.log.roster import Charter, Holder, Reseat, computers, open_seats

Evidence = Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=2)]


class Case(Packed, frozen=True):
    """The first block of an evidence file. The steps that it is judged against follow."""

    charter: Charter
    evidence: Evidence


class Conviction(Struct, frozen=True):
    evidence: Evidence
    holder: Holder  # The person at the computer that signed, also when it signed for a bot.
    in_charter: bool  # If not, whoever wrote the log may have made this person up.
    step: int
    cause: Invalid

    @property
    def is_fork(self) -> bool:
        return len(self.evidence) == 2


def conflict(one: Entry, other: Entry) -> bool:
    """Whether one key that signed both would have forked the log."""
    if one == other or one.seat != other.seat or (one.kind == RESEAT) != (other.kind == RESEAT):
        return False
    if one.kind != RESEAT:
        return one.previous == other.previous
    try:
        return unpack(one.payload, Reseat).number == unpack(other.payload, Reseat).number
    except Invalid:
        return False


def judge(chain: Chain[F], evidence: Evidence) -> Conviction:
    """Raises `Invalid` unless the evidence holds. A single entry must continue from `chain`."""
    seat = evidence[0].seat
    if seat not in open_seats(chain.roster):
        raise Invalid("evidence_does_not_hold")
    holder = chain.roster[seat]
    person = computers(chain.roster)[holder.computer]
    culprit = (chain.roster[person], chain.roster[person] == chain.charter.roster[person])
    if len(evidence) == 2:
        if conflict(*evidence) and all(
            (entry.version, entry.table) == (chain.fold.version, chain.table)
            and entry.is_signed_by(holder.key)
            for entry in evidence
        ):
            return Conviction(evidence, *culprit, chain.length, Invalid("fork"))
    else:
        try:
            chain.check(evidence[0])
        except Misconduct as misconduct:
            return Conviction(evidence, *culprit, chain.length, misconduct.cause)
    raise Invalid("evidence_does_not_hold")
