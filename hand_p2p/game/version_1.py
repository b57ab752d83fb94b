"""The terms in a charter of protocol version 1, whose games must still open and play on."""

from msgspec import structs

from hand_p2p.game.terms import Terms
from hand_p2p.rules.house import TURN_SECONDS_MAX, TURN_SECONDS_MIN, Rules
from hand_p2p.rules.record_json import rules_written
from hand_p2p.rules.sheet import Row
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import convert, pack, unpack_untyped
from hand_protocol.log.roster import Charter

_HOUSE_RULES = {1: 12, 2: 19}  # How many each version of its rules lists.


def is_version_1(charter: Charter) -> bool:
    match unpack_untyped(charter.terms):
        case [int(), *_]:
            return True
    return False


def terms_of_version_1(charter: Charter) -> Terms:
    version, rules, hints, carried = convert(
        unpack_untyped(charter.terms), tuple[int, Rules, bool, tuple[Row, ...]]
    )
    house = list(rules_written(rules.house).values())
    written = (version, (rules.variant, house, rules.rounds), hints, carried)
    if len(house) != _HOUSE_RULES.get(version) or pack(written) != charter.terms:
        raise Invalid("malformed")
    terms, nonce = Terms(rules, hints, carried), charter.nonce
    if nonce[24:29] != b"terms":
        return terms
    seconds = min(int.from_bytes(nonce[30:], "big"), TURN_SECONDS_MAX)
    return structs.replace(
        terms, arrange=bool(nonce[29]), turn_seconds=seconds and max(seconds, TURN_SECONDS_MIN)
    )
