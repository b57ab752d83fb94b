"""What a script may send."""

from msgspec import Struct

from hand_p2p.rules.intents import Intent
from hand_p2p.rules.moves import Draw, Move
from hand_p2p.rules.notation import action_to_json, intent_from_json, member, parse_json
from hand_p2p.rules.typed import spelled


class Hint(Struct, frozen=True):
    """Asks the table, and not the node, so it is no intent."""


def read_request(line: str) -> Intent | Hint:
    value = parse_json(line)
    return Hint() if spelled(member(value, "do", str)) == "hint" else intent_from_json(value)


def move_to_json(move: Move) -> dict[str, object]:
    """The line that makes this move."""
    if isinstance(move, Draw):
        return {"do": "draw"}
    actions = [action_to_json(action) for action in move.actions]
    return {"do": "play", "take": move.take, "actions": actions, "discard": move.discard}
