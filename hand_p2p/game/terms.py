"""The rules as step 0 fixes them. Every value is written out, so no later default can alter it."""

from msgspec import Struct

from hand_p2p.rules.house import Rules
from hand_p2p.rules.sheet import Row
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import convert, pack, unpack_untyped

RULES_VERSION = 2  # The latest. A game is written in the earliest version that has its rules.


class Terms(Struct, frozen=True, array_like=True):
    rules: Rules
    hints: bool
    carried: tuple[Row, ...] = ()

    def encode(self) -> bytes:
        house = self.rules.house
        rules = (self.rules.variant, list(house.written().values()), self.rules.rounds)
        return pack((house.version, rules, self.hints, self.carried))


def read_terms(data: bytes) -> Terms:
    match unpack_untyped(data):
        case [int(version), *_] if not 1 <= version <= RULES_VERSION:
            raise Invalid("other_rules_version", theirs=version, ours=RULES_VERSION)
        case [_, *fields] if (terms := convert(fields, Terms)).encode() == data:
            return terms
    raise Invalid("malformed")
