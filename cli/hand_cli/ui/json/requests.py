"""What a script may send."""

from msgspec import Struct

from hand_p2p.rules.intents import Intent
from hand_p2p.rules.moves import Action, Draw, Move
from hand_p2p.rules.notation import (
    action_from_json,
    action_to_json,
    intent_from_json,
    member,
    parse_json,
)
from hand_p2p.rules.typed import spelled


class Hint(Struct, frozen=True):
    """Asks the table, and not the node, so it is no intent."""


class Legal(Struct, frozen=True):
    """Asks what could follow these steps of a turn. Nothing is played."""

    take: bool
    actions: tuple[Action, ...]


def read_request(line: str) -> Intent | Hint | Legal:
    value = parse_json(line)
    match spelled(member(value, "do", str)):
        case "hint":
            return Hint()
        case "legal":
            actions = map(action_from_json, member(value, "actions", list, []))
            return Legal(member(value, "take", bool, False), tuple(actions))
    return intent_from_json(value)


def move_to_json(move: Move) -> dict[str, object]:
    """The line that makes this move."""
    if isinstance(move, Draw):
        return {"do": "draw"}
    actions = [action_to_json(action) for action in move.actions]
    return {"do": "play", "take": move.take, "actions": actions, "discard": move.discard}
