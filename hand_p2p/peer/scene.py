"""Everything that one player's screen may show at one moment. Every front end draws from this."""

from typing import Literal

from msgspec import Struct

from hand_p2p.game.players import Cheat, Player, ReseatNote
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.round import Round
from hand_p2p.rules.sheet import Sheet
from hand_p2p.rules.view import View

Phase = Literal[
    "lobby",
    "playing",
    "over",
    "forked",  # Someone signed two histories. `Again` starts anew with the score sheet.
    "closed",  # This player left, or the lobby is gone; `notices` says why. Nothing follows.
]


class Invitation(Struct, frozen=True):
    """What a friend needs in order to join or watch."""

    code: str
    port: int
    addresses: tuple[str, ...]  # As HOST:PORT, the likeliest first.


class Vote(Struct, frozen=True):
    """A question that is open at the table, and the seats that have said yes."""

    about: Literal["drop", "stop", "admit", "again"]
    agreed: tuple[int, ...]
    seats: tuple[int, ...] = ()  # The seats to drop, or the one that a newcomer asks for.
    bot: bool = True  # Whether a bot takes a dropped seat; otherwise it is closed.
    name: str = ""  # The newcomer.
    refused: tuple[int, ...] = ()


class ChatLine(Struct, frozen=True):
    number: int  # Counts up, so that a front end can tell which lines it has shown.
    seat: int
    name: str
    text: str


class Scene(Struct, frozen=True, kw_only=True):
    phase: Phase
    seat: int | None  # None for a watcher, and for a player who has lost or awaits a seat.
    players: tuple[Player | None, ...]  # None is an empty seat in the lobby.
    sheet: Sheet  # Holds the rules too.
    hints: bool  # Whether the host allows hints.
    arrange: bool = False  # Whether they allow arranging even so.
    turn_seconds: int = 0  # 0 is no clock.
    hosting: bool = False
    is_practice: bool = False  # Played on from a replay, with no log.
    invitation: Invitation | None = None  # None in a solo game.

    table: str = ""  # The table's id once play starts. `Again` leads to a new one.
    step: int = 0  # The last whole step of the log, from 0.
    head: str = ""
    file: str = ""

    view: View | None = None  # None until the first deal. Between rounds, the one that ended.
    question: str = ""  # Differs for each answer wanted; empty when `view.ask` is None.
    last_round: Round | None = None  # That of the sheet's last row, with the hands as shown.
    dealing: bool = False  # A shuffle is under way: a deal, a new stock or a rebuild.
    shuffles_checked: int = 0  # How many proofs of shuffle stand behind the stock in play.
    autoplay: str | None = None
    work: bytes = b""  # From the last `KeepWork` before this launch.

    awaited: tuple[int, ...] = ()  # The seats that must sign the next step.
    missing: tuple[int, ...] = ()  # The seats that cannot be reached.
    away: tuple[int, ...] = ()  # People whose computer is there, and whose screen is closed.
    gone: tuple[int, ...] = ()  # People on phones who have left for good.
    covered: tuple[int, ...] = ()  # People for whom a bot is playing.
    new_phones: tuple[tuple[int, int], ...] = ()  # Seats claimed from another phone, and how often.
    kept: tuple[int, ...] = ()  # In the lobby, seats that wait for a phone.
    votes: tuple[Vote, ...] = ()
    reseats: tuple[ReseatNote, ...] = ()
    cheats: tuple[Cheat, ...] = ()
    left_behind_by: tuple[int, ...] = ()  # These went on without us: answer `Rejoin` or `Drop`.
    is_parted: bool = False  # We went on without them too, so `Drop` only means staying here.
    wants_seat: int | None = None  # The seat asked for, to be given between rounds.

    games: int = 0  # Finished by this company this evening.
    tally: tuple[tuple[str, int], ...] = ()  # Each name and its wins, the most first.
    chat: tuple[ChatLine, ...] = ()  # The latest lines.
    notices: tuple[Refusal, ...] = ()  # What is worth saying now, such as a full disk.
