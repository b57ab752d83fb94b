"""A player's hand as they hold it, and the turn that they are building but have not yet sent."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

from hand_cli.present.seat.bunches import Bunch, best_hand_in, bunches_in
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.cards import JOKER, Card, sort_cards
from hand_p2p.rules.melds import MELD_CARDS_MIN, Meld, extensions
from hand_p2p.rules.moves import Action, LayOff, Play
from hand_p2p.rules.options import lay_offs, melds_first, swaps
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_p2p.rules.scoring import has_bonuses
from hand_p2p.rules.turn import Turn
from hand_p2p.rules.view import View

Order = tuple[Card, ...]
SortKey = Literal["suit", "rank"]


class Draft:
    """Every method either succeeds or raises a `Refusal` and changes nothing.

    A hand may hold a card twice, so `places`, counted in `hand`, can say which copy is meant.
    """

    def __init__(self) -> None:
        self.view: View | None = None
        self.turn: Turn | None = None  # None unless the player is asked for a move.
        self.hand: Order = ()  # In the player's own order, without what this turn has laid.
        self._question = ""
        self._deal: object = None
        self.sorted_by: SortKey = "suit"
        self.earlier: list[Order] = []  # The hand before each step that can be undone.
        self._after_discard: Order = ()

    def follow(self, scene: Scene) -> bool:
        """Keep up with the table. True when the scene asks a new question."""
        view = self.view = scene.view
        if view is None:
            self.turn, self.hand, self._question = None, (), ""
            return False
        changed = scene.question != self._question
        if changed:
            self._question, self.turn = scene.question, view.start if view.ask else None
            self.earlier.clear()
        cards = self.turn.cards if self.turn else view.hand
        if Counter(cards) == Counter(self._after_discard):
            self.hand, self._after_discard = self._after_discard, ()
        dealt_again = not view.history and not self.turn and Counter(cards) != Counter(self.hand)
        if (scene.table, view.round) != self._deal or not self.hand or dealt_again:
            self._deal, self.hand = (scene.table, view.round), sort_cards(cards, self.sorted_by)
        self.hand = _in_order(cards, self.hand)
        return changed and self.turn is not None

    @property
    def melds(self) -> tuple[Meld, ...]:
        """The table's melds, with this turn's changes."""
        return self.turn.melds if self.turn else self.view.melds if self.view else ()

    @property
    def fire(self) -> tuple[Card, ...]:
        fire = self.view.fire if self.view else ()
        return fire[:-1] if self.turn and self.turn.taken else fire

    @property
    def bunches(self) -> tuple[Bunch, ...]:
        """The melds that lie side by side in the hand."""
        if self.view is None:
            return ()
        must_discard = self.turn is not None and not self.turn.needs_card
        house, needed = self.view.house, self.points_needed
        if self.turn and must_discard and not self.turn.is_open and has_bonuses(self.view.rules):
            return best_hand_in(self.hand, house, needed)
        return bunches_in(self.hand, house, needed, keep_one=must_discard)

    @property
    def points_needed(self) -> int:
        """What melds must still add up to before the player is open."""
        if self.view is None or self.view.is_open:
            return 0
        return max(self.view.minimum - (self.turn.opening if self.turn else 0), 0)

    @property
    def opening(self) -> tuple[int, int, int] | None:
        """Points laid, points bunched in the hand, and the minimum. None for one who has opened."""
        view = self.view
        if view is None or view.seat is None or view.opened[view.seat]:
            return None
        laid = self.turn.opening if self.turn else 0
        return laid, sum(bunch.points for bunch in self.bunches), view.minimum

    def arrange(self, order: Iterable[Card]) -> None:
        """Hold the cards in this order. Any that it leaves out follow, and extras are ignored."""
        self.hand = _in_order(self.hand, order)

    def sort(self, by: SortKey | None) -> None:
        """Sort the hand, and later deals likewise. None changes over if it is sorted already."""
        if by is None:
            is_sorted = self.hand == sort_cards(self.hand, self.sorted_by)
            by = "rank" if is_sorted == (self.sorted_by == "suit") else "suit"
        self.sorted_by, self.hand = by, sort_cards(self.hand, by)

    def take(self) -> None:
        self._advance(self.asked().take(), self.hand)

    def act(self, action: Action, places: Sequence[int] = ()) -> None:
        cards = (action.card,) if isinstance(action, LayOff) else action.cards
        self._advance(self.asked().act(action), self._without(cards, places))

    def undo(self) -> None:
        self.turn = self.asked().undo()
        self.hand = _put_back(_in_order(self.turn.cards, self.earlier.pop()), self.hand)

    def play(self, discard: Card, place: int | None = None) -> Play:
        """The move to send. The draft stays as it is until a scene shows that it was made."""
        play = self.asked().discard(discard)
        assert self.view is not None
        play = melds_first(self.view.begin_turn(), play)
        self._after_discard = self._without((discard,), () if place is None else (place,))
        return play

    def asked(self) -> Turn:
        if self.turn is None:
            raise Illegal("not_your_turn")
        return self.turn

    def action_warning(self, *actions: Action) -> Refusal | None:
        """Why the player may regret laying these melds. They must be legal."""
        turn = self.asked()
        for action in actions:
            turn = turn.act(action)
        kept = len(turn.hand) - 1
        if not any(isinstance(action, Meld) for action in actions) or kept >= MELD_CARDS_MIN:
            return None
        while len(turn.hand) > 1 and (fitting := lay_offs(turn)):
            turn = turn.act(fitting[0])
        return Refusal("warning_few_cards_left", count=kept) if len(turn.hand) > 1 else None

    def discard_warning(self, card: Card, place: int | None = None) -> Refusal | None:
        """Why the player may regret this discard. It must be legal."""
        turn = self.asked()
        turn.discard(card)
        if len(turn.hand) == 1:
            return None
        for swap in swaps(turn):
            if card in swap.cards:
                return Refusal("warning_could_swap", card=card, cards=turn.melds[swap.meld].cards)
        for meld in turn.melds:
            if extensions(meld, card, turn.house):
                if turn.is_open:
                    return Refusal("warning_could_lay_off", card=card, cards=meld.cards)
                return Refusal("warning_fits_meld", card=card, cards=meld.cards)
        if card == JOKER:
            return Refusal("warning_joker")
        bunched = {at: bunch.meld for bunch in self.bunches for at in bunch.places}
        copies = [at for at, held in enumerate(self.hand) if held == card and place in (None, at)]
        if all(at in bunched for at in copies):
            return Refusal("warning_breaks_meld", card=card, cards=bunched[copies[0]].cards)
        return None

    def _advance(self, turn: Turn, order: Order) -> None:
        self.earlier.append(self.hand)
        self.turn, self.hand = turn, _in_order(turn.cards, order)

    def _without(self, cards: Sequence[Card], places: Sequence[int]) -> Order:
        for chosen in (places, *(bunch.places for bunch in self.bunches)):
            rest = tuple(card for place, card in enumerate(self.hand) if place not in chosen)
            if Counter(rest) + Counter(cards) == Counter(self.hand):
                return rest
        return _in_order((Counter(self.hand) - Counter(cards)).elements(), self.hand)


def _in_order(cards: Iterable[Card], order: Iterable[Card]) -> Order:
    """These cards, as far as possible in that order, and new ones last."""
    left, placed = list(cards), []
    for card in order:
        if card in left:
            left.remove(card)
            placed.append(card)
    return (*placed, *left)


def _put_back(earlier: Order, now: Order) -> Order:
    """The cards of `earlier`. Those still held keep the order that they have now, and each of the
    others goes back beside its old neighbour."""
    rest = iter(earlier)
    held = list(_in_order((Counter(now) & Counter(earlier)).elements(), now))
    if all(card in rest for card in held):
        return earlier
    missing, place = Counter(earlier) - Counter(held), 0
    for card in earlier:
        if missing[card]:
            missing[card] -= 1
            held.insert(place, card)
            place += 1
        else:
            place = held.index(card) + 1
    return tuple(held)
