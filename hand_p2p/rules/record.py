"""The record of a game: its deals and turns, with no keys or proofs. None is a card never shown."""

from msgspec import Struct

from hand_p2p.rules.cards import Card
from hand_p2p.rules.house import Rules
from hand_p2p.rules.moves import Play
from hand_p2p.rules.round import Hand
from hand_p2p.rules.sheet import Row


class RecordedTurn(Struct, frozen=True):
    seat: int
    drew: bool
    card: Card | None  # The card drawn.
    play: Play


class RecordedRound(Struct, frozen=True):
    dealer: int
    hands: tuple[Hand, ...]
    turns: tuple[RecordedTurn, ...]


class Departure(Struct, frozen=True):
    """A player left for good before this turn of this round, or with no turn before its deal."""

    round: int
    turn: int | None
    seat: int
    cards: Hand | None  # The fresh cards of the bot that took the seat; None if it was closed.


class NewTable(Struct, frozen=True):
    """Before this round the game went on elsewhere, from this score and with any dealer. The score
    may have rounds that were played with real cards, of which there are no turns."""

    round: int
    carried: tuple[Row, ...]
    left: tuple[int, ...] = ()  # Closed seats.


class Record(Struct, frozen=True):
    rules: Rules
    players: tuple[str, ...]
    rounds: tuple[RecordedRound, ...]
    departures: tuple[Departure, ...] = ()
    carried: tuple[Row, ...] = ()  # Rounds from the table that this one replaced after a fork.
    stopped: bool = False
    seated_later: tuple[int, ...] = ()  # The seats whose named player was not there at the start.
    new_tables: tuple[NewTable, ...] = ()
