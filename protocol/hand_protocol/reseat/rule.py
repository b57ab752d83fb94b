"""The one rule that keeps histories together when a late move races with a reseat.

    Sign a reseat only if its number is higher than any you have signed, and its head is yours or
    extends it. Having signed, sign no ordinary entry, and append only the highest reseat you have
    signed, with the steps that lead to it.

A reseat is whole only when everyone who stays has signed it. So while one of them could still
append it, no other has appended anything that it does not extend.
"""

from hand_protocol.log.roster import Number


def is_bound(signed: Number, logged: Number) -> bool:
    """Whether a signature is out for a reseat that the log does not hold yet."""
    return signed > logged


def may_sign(number: Number, signed: Number, extends_log: bool) -> bool:
    return extends_log and number > signed


def may_append_ordinary(signed: Number, logged: Number) -> bool:
    return not is_bound(signed, logged)


def may_append_reseat(number: Number, signed: Number, extends_log: bool) -> bool:
    return extends_log and number == signed


def must_outbid(number: Number, signed: Number, extends_log: bool) -> bool:
    """Whether a proposal calls for a higher one at our head. Its signers wait for us in vain."""
    return number > signed and not extends_log
