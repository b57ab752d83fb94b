"""A round, from the deal to the last discard.

The stock is only a count and a hand may hold None, so the same code runs on a record that shows
every card and on a live table that shows almost none.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.rules.cards import COPIES, DECK, Card
from hand_p2p.rules.house import House
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Action, Play
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.turn import Turn

HAND_CARDS = 14
TURNS_MAX = 1000

Hand = tuple[Card | None, ...]
_T = TypeVar("_T")


class PastTurn(Struct, frozen=True):
    """What everyone saw of a turn."""

    seat: int
    taken: Card | None
    actions: tuple[Action, ...]
    discard: Card
    opening: int | None  # The opening's total, if the player opened in this turn.
    reshuffled: bool  # Whether the fire became the stock straight afterwards.


class Round(Struct, frozen=True):
    house: House
    dealer: int
    hands: tuple[Hand, ...]  # Empty for a closed seat, and for the winner.
    known: tuple[tuple[Card, ...], ...]
    opened: tuple[bool, ...]
    stock: int
    minimum: int
    turn: int
    phase: Literal["first", "draw", "play", "over"] = "first"
    melds: tuple[Meld, ...] = ()
    owners: tuple[int, ...] = ()  # Who laid each meld.
    fire: tuple[Card, ...] = ()  # Bottom first.
    history: tuple[PastTurn, ...] = ()
    reshuffles: int = 0
    winner: int | None = None
    is_hand: bool = False

    @classmethod
    def deal(cls, house: House, dealer: int, hands: Sequence[Hand]) -> Round:
        copies = Counter(card for hand in hands for card in hand if card is not None)
        for card, count in copies.items():
            if count > COPIES:
                raise Illegal("third_copy", card=card)
        return cls(
            house,
            dealer,
            hands=tuple(hands),
            known=((),) * len(hands),
            opened=(False,) * len(hands),
            stock=len(DECK) - sum(map(len, hands)),
            minimum=house.minimum,
            turn=_next_seat(dealer, hands),
        )

    def draw(self, seat: int, card: Card | None) -> Round:
        self._check_turn(seat)
        if self.phase != "draw":
            raise Illegal("first_turn_no_draw" if self.phase == "first" else "already_drew")
        if card is not None and self._copies_seen(card) >= COPIES:
            raise Illegal("not_in_stock", card=card)
        hands = _put(self.hands, seat, (*self.hands[seat], card))
        return replace(self, hands=hands, stock=self.stock - 1, phase="play")

    def begin_turn(self, seat: int) -> Turn:
        self._check_turn(seat)
        return Turn(
            self.house,
            self.hands[seat],
            self.known[seat],
            self.melds,
            fire_top=self.fire[-1] if self.fire else None,
            minimum=self.minimum,
            opened_earlier=self.opened[seat],
            needs_card=self.phase == "draw",
            discard_only=self.phase == "first" and not self.house.first_turn_melds,
        )

    def play(self, seat: int, play: Play) -> Round:
        turn = self.begin_turn(seat).after(play)
        opens = bool(turn.actions) and not turn.opened_earlier
        fire = (*(self.fire[:-1] if play.take else self.fire), play.discard)
        over = (
            not turn.hand
            or len(self.history) + 1 >= TURNS_MAX
            or (self.stock == 0 and self.reshuffles >= self.house.reshuffles)
        )
        reshuffle = self.stock == 0 and not over
        opening = turn.opening if opens else None
        past = PastTurn(seat, turn.taken, turn.actions, play.discard, opening, reshuffle)
        counts_as_hand = turn.melds_only or not self.house.hand_without_lay_offs
        return replace(
            self,
            hands=_put(self.hands, seat, turn.hand),
            known=_put(self.known, seat, turn.known),
            opened=_put(self.opened, seat, True) if opens else self.opened,
            minimum=turn.opening + 1 if opens and self.house.rising_minimum else self.minimum,
            melds=turn.melds,
            owners=self.owners + (seat,) * (len(turn.melds) - len(self.melds)),
            fire=fire[-1:] if reshuffle else fire,
            stock=len(fire) - 1 if reshuffle else self.stock,
            reshuffles=self.reshuffles + reshuffle,
            history=(*self.history, past),
            turn=seat if over else _next_seat(seat, self.hands),
            phase="over" if over else "draw",
            winner=None if turn.hand else seat,
            is_hand=not turn.hand and opens and counts_as_hand,
        )

    def show(self, seat: int, cards: Iterable[Card]) -> Round:
        """Turn face-down cards of a hand face up, first to last."""
        shown = self
        for card in cards:
            hand = shown.hands[seat]
            if None not in hand or shown._copies_seen(card) >= COPIES:
                raise Illegal("card_not_held", card=card)
            shown = replace(shown, hands=_put(self.hands, seat, _put(hand, hand.index(None), card)))
        return shown

    def vacate(self, seat: int, *, close: bool) -> Round:
        """A leaver's cards go back into the stock. A bot gets as many, face down."""
        count = len(self.hands[seat])
        hands = _put(self.hands, seat, () if close else (None,) * count)
        emptied = replace(self, hands=hands, known=_put(self.known, seat, ()))
        if not close:
            return emptied
        if self.turn == seat:
            emptied = replace(emptied, turn=_next_seat(seat, hands), phase="draw")
        return replace(emptied, stock=self.stock + count)

    def _check_turn(self, seat: int) -> None:
        if self.phase == "over":
            raise Illegal("round_is_over")
        if seat != self.turn:
            raise Illegal("not_your_turn")

    def _copies_seen(self, card: Card) -> int:
        seen = self.fire.count(card)
        for hand in self.hands:
            seen += hand.count(card)
        for meld in self.melds:
            seen += meld.cards.count(card)
        return seen


def _next_seat(seat: int, hands: Sequence[Hand]) -> int:
    seat = (seat + 1) % len(hands)
    return seat if hands[seat] else _next_seat(seat, hands)


def _put(items: tuple[_T, ...], index: int, item: _T) -> tuple[_T, ...]:
    return (*items[:index], item, *items[index + 1 :])
