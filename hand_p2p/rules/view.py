"""What one seat may see. Tables and bots get nothing else.

A view is built by adding what is public and the seat's own cards, never by removing secrets.
"""

from typing import Literal

from msgspec import Struct

from hand_p2p.rules.cards import Card, sort_cards
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import House, Rules
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.round import PastTurn
from hand_p2p.rules.sheet import Sheet
from hand_p2p.rules.turn import Turn


class View(Struct, frozen=True):
    sheet: Sheet
    seat: int | None  # None for a watcher.
    round: int
    dealer: int
    turn: int
    ask: Literal["draw", "play"] | None  # "draw" is also answered by a play that takes.
    start: Turn | None  # Where the seat's turn starts, when it is asked.
    hand: tuple[Card, ...]  # Sorted by suit.
    drawn: Card | None  # The card that the seat drew in this turn.
    counts: tuple[int, ...]
    known: tuple[tuple[Card, ...], ...]  # Cards that everyone saw go into each hand.
    opened: tuple[bool, ...]
    minimum: int
    melds: tuple[Meld, ...]
    owners: tuple[int, ...]
    fire: tuple[Card, ...]  # Bottom first.
    stock: int
    reshuffles: int
    history: tuple[PastTurn, ...]

    @property
    def rules(self) -> Rules:
        return self.sheet.rules

    @property
    def house(self) -> House:
        return self.sheet.rules.house

    @property
    def is_open(self) -> bool:
        return self.seat is not None and self.opened[self.seat]

    def begin_turn(self) -> Turn:
        """The turn to build a play on, one action at a time."""
        if self.start is None:
            raise Illegal("not_your_turn")
        return self.start


def view_of(game: Game, seat: int | None) -> View:
    """The round in play or, between rounds, the one that just ended."""
    round = game.round or game.last_round or game.in_play()
    hand = () if seat is None else round.hands[seat]
    # A seat is asked nothing while a card of its own is still on its way.
    asked = seat == round.turn and round.phase != "over" and None not in hand
    return View(
        game.sheet,
        seat,
        round=len(game.sheet.rows) - (game.round is None),
        dealer=round.dealer,
        turn=round.turn,
        ask=None if not asked else "draw" if round.phase == "draw" else "play",
        start=round.begin_turn(round.turn) if asked else None,
        hand=sort_cards(card for card in hand if card is not None),
        drawn=hand[-1] if asked and round.phase == "play" else None,
        counts=tuple(map(len, round.hands)),
        known=round.known,
        opened=round.opened,
        minimum=round.minimum,
        melds=round.melds,
        owners=round.owners,
        fire=round.fire,
        stock=round.stock,
        reshuffles=round.reshuffles,
        history=round.history,
    )
