"""Everything that a page may ask. `{"do": "add_bot", "level": "hard"}` is an `AddBot`."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from hand_p2p.rules.cards import Card
from hand_p2p.rules.moves import Action

Lang = Literal["en", "ar"]
Level = Literal["easy", "normal", "hard"]
Number = Annotated[int, Meta(ge=0, le=10_000)]
Held = tuple[str, ...]  # Cards of the hand. "7H.1" is the second seven of hearts from the left.


class Hello(Struct, frozen=True):
    """A socket's first message."""

    token: str
    lang: Lang = "en"


class SetupForm(Struct, frozen=True):
    """A table's setup. Numbers may be text, as they were typed."""

    variant: str
    seats: int
    rounds: int | str | None
    level: Level
    hints: bool
    house: dict[str, bool | int | str]


def _tag(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class _Request(Struct, frozen=True, tag_field="do", tag=_tag):
    pass


# One request a line reads as the list that this is.
# ruff: noqa: E701
# fmt: off

# Anyone may ask these.
class Pulse(_Request, frozen=True): ...
class Language(_Request, frozen=True): lang: Lang
class Signs(_Request, frozen=True): signs: Literal["highest_wins", "lowest_wins"]
class Rename(_Request, frozen=True): name: str

# Only the computer's own page may ask these.
class Home(_Request, frozen=True): ...
class Quit(_Request, frozen=True): ...
class Solo(_Request, frozen=True): setup: SetupForm
class Host(_Request, frozen=True): setup: SetupForm
class Resume(_Request, frozen=True): id: str
class Replay(_Request, frozen=True): id: str
class Review(_Request, frozen=True): ...
class Invite(_Request, frozen=True): ...
class AddPhone(_Request, frozen=True): ...
class Join(_Request, frozen=True):
    code: str
    role: Literal["join", "watch", "take_seat"] = "join"
    table: str = ""  # A table nearby, or else an address.
    address: str = ""

# In the replay viewer.
class Step(_Request, frozen=True): by: Literal[-1, 1]
class Eyes(_Request, frozen=True): seat: Number | None
class Seek(_Request, frozen=True):
    round: Number
    turn: Number

# At a table.
class Ready(_Request, frozen=True): ready: bool
class Rules(_Request, frozen=True): setup: SetupForm
class AddBot(_Request, frozen=True): level: Level
class Unseat(_Request, frozen=True): seat: Number
class Say(_Request, frozen=True): text: str
class Autoplay(_Request, frozen=True): level: Level | None
class Stop(_Request, frozen=True): agree: bool = True
class Leave(_Request, frozen=True): ...
class Again(_Request, frozen=True): ...
class Continue(_Request, frozen=True): ...
class Clock(_Request, frozen=True): seconds: Number
class SwapSeats(_Request, frozen=True):
    first: Number
    second: Number
class Answer(_Request, frozen=True):
    about: str
    key: str

# With the cards. `sure` skips the warnings.
class Draw(_Request, frozen=True): ...
class Take(_Request, frozen=True): ...
class Undo(_Request, frozen=True): ...
class Arrange(_Request, frozen=True): ...
class Suggest(_Request, frozen=True): ...
class FollowHint(_Request, frozen=True): ...
class Order(_Request, frozen=True): cards: tuple[Card, ...]
class Sort(_Request, frozen=True): by: Literal["suit", "rank"]
class Lay(_Request, frozen=True):
    held: Held  # With none, every meld in the hand.
    sure: bool = False
class Add(_Request, frozen=True):
    meld: Number
    held: Annotated[Held, Meta(min_length=1)]
class Act(_Request, frozen=True):
    actions: tuple[Action, ...]
    held: Held
    sure: bool = False
class Discard(_Request, frozen=True):
    held: tuple[str]
    sure: bool = False

# fmt: on

OwnerRequest = Home | Quit | Solo | Host | Resume | Replay | Review | Invite | AddPhone | Join
ReplayRequest = Step | Eyes | Seek
LobbyRequest = Ready | Rules | AddBot | Unseat | SwapSeats
IntentRequest = LobbyRequest | Say | Autoplay | Stop | Leave | Again | Answer
TableRequest = IntentRequest | Continue | Clock
HandRequest = Arrange | Suggest | FollowHint | Order | Sort
CardRequest = HandRequest | Draw | Take | Undo | Lay | Add | Act | Discard
Request = (
    Pulse | Language | Signs | Rename | OwnerRequest | ReplayRequest | TableRequest | CardRequest
)
