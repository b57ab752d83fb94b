"""Actions and intents as JSON, in the shapes that scripts rely on."""

import json
import re
from typing import Any, TypeVar

import msgspec

from hand_p2p.rules import intents
from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import End, Meld
from hand_p2p.rules.moves import Action, Draw, LayOff, Play, Swap
from hand_p2p.rules.refusal import Unreadable
from hand_p2p.rules.typed import choose, parse_card, plain
from hand_p2p.rules.unicode_text import text_in

_T = TypeVar("_T")
_REQUIRED: Any = object()
_OBJECT_START = re.compile(r"^[ \t\ufeff]*(?:```\w*[ \t]*)?\{", re.M)
_ENDS: dict[str, End] = {"low": "low", "high": "high"}
_PLAIN_INTENTS: dict[str, type[intents.Intent]] = {
    "choose_seat": intents.ChooseSeat,
    "draw": Draw,
    "leave": intents.Leave,
    "vote": intents.Vote,
    "sit": intents.SitDown,
    "autoplay": intents.Autoplay,
    "say": intents.Say,
    "ready": intents.Ready,
    "add_bot": intents.AddBot,
    "unseat": intents.Unseat,
    "swap_seats": intents.SwapSeats,
    "give_seat": intents.GiveSeat,
    "rename": intents.Rename,
}
_VOTES = ("drop", "stop", "admit", "cover", "rejoin", "again", "decline")


def parse_json(text: str | bytes) -> object:
    """JSON in any Unicode encoding, with or without a byte-order mark. Keys lose their case."""
    try:
        return json.loads(
            text.removeprefix("\ufeff") if isinstance(text, str) else text,
            object_pairs_hook=lambda pairs: {key.strip().lower(): value for key, value in pairs},
        )
    except json.JSONDecodeError as error:
        raise Unreadable("not_json", line=error.lineno, column=error.colno) from None
    except UnicodeDecodeError:
        raise Unreadable("not_unicode") from None
    except (RecursionError, ValueError):
        raise Unreadable("json_too_complex") from None


def may_hold_json(start: bytes) -> bool:
    """Whether a file that starts like this could be an object, perhaps after some other lines."""
    if not start.lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"):
        return True
    return bool(_OBJECT_START.search(start.replace(b"\0", b"").decode("ascii", "ignore")))


def unwrapped(data: bytes) -> str:
    """JSON as it comes out of a chat or a note: in a code fence, or after lines of other text.

    Those lines are left blank, so that an error still gives the file's own line number.
    """
    text = text_in(data)
    start = _OBJECT_START.search(text)
    if start is None:
        return text
    before, body = text[: start.end() - 1], text[start.end() - 1 :]
    if "```" in before and "```" in body:
        body = body[: body.rindex("```")]
    return "\n" * before.count("\n") + body if before.strip() else text


def shaped(value: object, shape: type[_T], name: str) -> _T:
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Unreadable("wrong_json_shape", name=name, detail=str(error)[:200]) from None


def member(parent: object, key: str, shape: Any, default: Any = _REQUIRED) -> Any:
    """One value of a JSON object, which must have this shape."""
    if not isinstance(parent, dict):
        raise Unreadable("json_object_expected", key=key)
    if key in parent:
        return shaped(parent[key], shape, key)
    if default is _REQUIRED:
        raise Unreadable("json_key_missing", key=key)
    return default


def action_from_json(value: object) -> Action:
    keys = {"run", "set", "add", "swap"} & value.keys() if isinstance(value, dict) else set()
    if len(keys) != 1:
        raise Unreadable("unknown_action")
    if "add" in keys:
        end = member(value, "end", str | None, None)
        return LayOff(
            parse_card(member(value, "add", str)),
            member(value, "to", int),
            None if end is None else _ENDS[choose(end, _ENDS, "unknown_end")],
        )
    (key,) = keys
    cards: tuple[Card, ...] = tuple(map(parse_card, member(value, key, list[str])))
    if key == "swap":
        return Swap(cards, member(value, "in", int))
    return Meld("run" if key == "run" else "set", cards)


def action_to_json(action: Action) -> dict[str, object]:
    if isinstance(action, Meld):
        return {action.kind: list(action.cards)}
    if isinstance(action, Swap):
        return {"swap": list(action.cards), "in": action.meld}
    return {"add": action.card, "to": action.meld} | ({"end": action.end} if action.end else {})


def play_from_json(value: object) -> Play:
    return Play(
        member(value, "take", bool, False),
        tuple(map(action_from_json, member(value, "actions", list, []))),
        parse_card(member(value, "discard", str)),
    )


def intent_from_json(value: object) -> intents.Intent:
    names = ["play", *_VOTES, *_PLAIN_INTENTS]
    name = choose(plain(member(value, "do", str)), names, "unknown_intent")
    if name in _VOTES:
        return _vote_from_json(name, value)
    return play_from_json(value) if name == "play" else shaped(value, _PLAIN_INTENTS[name], name)


def _vote_from_json(name: str, value: object) -> intents.Vote:
    """The usual votes have requests of their own, which are shorter than a `vote`."""
    match name:
        case "drop":
            seats, is_bot = (
                member(value, "seats", tuple[int, ...]),
                member(value, "bot", bool, True),
            )
            return intents.Vote(name, "" if not seats else "yes" if is_bot else "close", seats)
        case "stop":
            return intents.Vote(name, "yes" if member(value, "agree", bool, True) else "")
        case "admit" | "cover":
            return intents.Vote(name, "yes", (member(value, "seat", int),))
        case "decline":
            seat = member(value, "seat", int | None, None)
            return intents.Vote(member(value, "about", str), "no", () if seat is None else (seat,))
    return intents.Vote(name)
