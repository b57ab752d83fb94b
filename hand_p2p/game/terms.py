"""The rules as step 0 fixes them. Every value is written out, so no later default can alter it."""

from hand_p2p.rules.house import Rules
from hand_p2p.rules.sheet import Row
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Packed, unpack, unpack_untyped

RULES_VERSION = 1


class Terms(Packed, frozen=True):
    version: int
    rules: Rules
    hints: bool
    carried: tuple[Row, ...] = ()


def read_terms(data: bytes) -> Terms:
    match unpack_untyped(data):
        case [int(version), *_] if version != RULES_VERSION:
            raise Invalid("other_rules_version", theirs=version, ours=RULES_VERSION)
    return unpack(data, Terms)
