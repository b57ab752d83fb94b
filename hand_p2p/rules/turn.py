"""One player's turn, action by action.

The engine checks a finished play with this class, and every table builds its play with it, so
"may I?" and "do it" are the same code.
"""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.rules.cards import JOKER, Card
from hand_p2p.rules.house import House
from hand_p2p.rules.melds import Meld, check_meld, lay_off, meld_points, swap_jokers
from hand_p2p.rules.moves import Action, LayOff, Play, Swap, cards_of
from hand_p2p.rules.refusal import Illegal


class Turn(Struct, frozen=True):
    house: House
    hand: tuple[Card | None, ...]  # None is a card that is face down to whoever is looking.
    known: tuple[Card, ...]  # The part of the hand that everyone has seen.
    melds: tuple[Meld, ...]
    fire_top: Card | None
    minimum: int
    opened_earlier: bool
    needs_card: bool  # Nothing has been drawn or taken yet.
    discard_only: bool

    taken: Card | None = None
    actions: tuple[Action, ...] = ()
    laid: tuple[Card, ...] = ()  # Every card that this turn put on the table.
    revealed: tuple[Card, ...] = ()  # The cards that left the hand and were secret until then.
    opening: int = 0  # The running total toward the minimum.
    melds_only: bool = True
    before: Turn | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for card in self.hand if card is not None)

    @property
    def is_open(self) -> bool:
        """Whether the player may lay off and swap."""
        return self.opened_earlier or (bool(self.actions) and self.opening >= self.minimum)

    @property
    def has_melded(self) -> bool:
        return any(isinstance(action, Meld) for action in self.actions)

    def take(self) -> Turn:
        if not self.needs_card:
            raise Illegal("first_turn_no_draw" if self.fire_top is None else "already_drew")
        if self.fire_top is None:
            raise Illegal("fire_is_empty")
        card = self.fire_top
        return replace(
            self,
            hand=(*self.hand, card),
            known=(*self.known, card),
            taken=card,
            needs_card=False,
            before=self,
        )

    def act(self, action: Action) -> Turn:
        if self.needs_card:
            raise Illegal("draw_first")
        if self.discard_only:
            raise Illegal("first_turn_only_discards")
        cards = cards_of(action)
        turn = self._without(cards)
        turn = turn._lay(action) if isinstance(action, Meld) else turn._change_meld(action)
        if not turn.hand:
            raise Illegal("keep_a_discard")
        return replace(turn, actions=(*self.actions, action), laid=self.laid + cards, before=self)

    def undo(self) -> Turn:
        if self.before is None:
            raise Illegal("nothing_to_undo")
        return self.before

    def discard(self, card: Card) -> Play:
        """The whole play, if the turn can end with this card."""
        self._end(card)
        return Play(self.taken is not None, self.actions, card)

    def after(self, play: Play) -> Turn:
        """The turn once a whole play has been made, its discard included."""
        turn = self.take() if play.take else self
        for action in play.actions:
            turn = turn.act(action)
        return turn._end(play.discard)

    def _without(self, cards: tuple[Card, ...]) -> Turn:
        hand, known, revealed = list(self.hand), list(self.known), list(self.revealed)
        for card in cards:
            if card not in hand:
                raise Illegal("card_held_once" if card in self.hand else "card_not_held", card=card)
            hand.remove(card)
            if card in known:
                known.remove(card)
            else:
                revealed.append(card)
        return replace(self, hand=tuple(hand), known=tuple(known), revealed=tuple(revealed))

    def _lay(self, meld: Meld) -> Turn:
        check_meld(meld, self.house)
        counts = self.melds_only and not self.opened_earlier
        opening = self.opening + meld_points(meld, self.house) if counts else self.opening
        return replace(self, melds=(*self.melds, meld), opening=opening)

    def _change_meld(self, action: LayOff | Swap) -> Turn:
        if not self.is_open:
            raise self._below_minimum() if self.actions else Illegal("open_first")
        if not 0 <= action.meld < len(self.melds):
            raise Illegal("no_such_meld", count=len(self.melds))
        melds, freed = list(self.melds), 0
        if isinstance(action, LayOff):
            melds[action.meld] = lay_off(melds[action.meld], action.card, action.end, self.house)
        else:
            melds[action.meld], freed = swap_jokers(melds[action.meld], action.cards)
        jokers = (JOKER,) * freed
        return replace(
            self,
            melds=tuple(melds),
            hand=self.hand + jokers,
            known=self.known + jokers,
            melds_only=False,
        )

    def _end(self, card: Card) -> Turn:
        if self.needs_card:
            raise Illegal("draw_first")
        turn = self._without((card,))
        goes_out = not turn.hand
        waived = goes_out and self.house.hand_waives_minimum
        if self.actions and not self.is_open and not waived:
            raise self._below_minimum()
        if self.taken is not None:
            if not self.opened_earlier and not self.actions:
                raise Illegal("take_must_open", minimum=self.minimum)
            if self.house.take_must_meld and not self.has_melded:
                raise Illegal("take_must_meld")
            if self.house.fire_card_must_be_laid and self.taken not in self.laid:
                raise Illegal("taken_card_not_laid", card=self.taken)
            if card == self.taken and not goes_out:
                raise Illegal("discard_is_taken_card", card=card)
        return turn

    def _below_minimum(self) -> Illegal:
        return Illegal("below_minimum", points=self.opening, minimum=self.minimum)
