"""Everything that a person can ask their peer to do."""

from typing import Literal

from msgspec import Struct

from hand_p2p.rules.house import Rules
from hand_p2p.rules.moves import Draw, Play


class Ready(Struct, frozen=True):
    """Agree to the seats and rules now shown in the lobby."""

    ready: bool = True


class SetRules(Struct, frozen=True):
    """The host changes the rules or the number of seats. Everyone must be ready again."""

    rules: Rules
    seats: int
    hints: bool = True
    arrange: bool = False  # Allowed even without hints.
    turn_seconds: int = 0


class AddBot(Struct, frozen=True):
    level: str = "normal"


class Unseat(Struct, frozen=True):
    """Empty a lobby seat: any other seat for the host, and your own phones' for anyone."""

    seat: int


class SwapSeats(Struct, frozen=True):
    first: int
    second: int


class Rename(Struct, frozen=True):
    """Change your own name, in the lobby."""

    name: str


class Drop(Struct, frozen=True):
    """Agree to go on without these seats. No seats takes the agreement back."""

    seats: tuple[int, ...]
    bot: bool = True


class Stop(Struct, frozen=True):
    """Agree to end the game now and keep the score."""

    agree: bool = True


class Admit(Struct, frozen=True):
    """Agree to give a bot's seat, between rounds, to the newcomer who asks for it."""

    seat: int


class Rejoin(Struct, frozen=True):
    """Follow the players who went on without you, and ask for your seat back."""


class Again(Struct, frozen=True):
    """Agree to a new table: a rematch after the end, or the same score sheet after a fork."""


class Decline(Struct, frozen=True):
    """Say no, for now, to a question that is open. It also takes back a yes."""

    about: Literal["drop", "stop", "admit", "again"]
    seat: int | None = None  # The one that a newcomer asks for.


class Cover(Struct, frozen=True):
    """Have a bot play for the absent person in this seat until they are back."""

    seat: int


class Autoplay(Struct, frozen=True):
    """Let a bot of this level play your seat, or with None take it back."""

    level: str | None


class KeepWork(Struct, frozen=True):
    """Keep these bytes with the seat's secret, and give them back in its scene after a restart."""

    data: bytes

    def __repr__(self) -> str:
        return "KeepWork(…)"


class Say(Struct, frozen=True):
    text: str


class Leave(Struct, frozen=True):
    """Leave for good, so that the others go on without being asked."""


LobbyIntent = Ready | SetRules | AddBot | Unseat | SwapSeats | Rename
TableIntent = Draw | Play | Drop | Stop | Admit | Rejoin | Again
Intent = LobbyIntent | TableIntent | Decline | Cover | Autoplay | KeepWork | Say | Leave
