"""What a player may mean by putting some cards down. With several ways, the player is asked."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from hand_cli.present.seat.bunches import bunches_in, meant
from hand_cli.present.seat.draft import Draft
from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import stands_for
from hand_p2p.rules.moves import Action, LayOff, Swap
from hand_p2p.rules.options import lay_offs, readings, swaps
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_p2p.rules.turn import Turn

Way = tuple[Action, ...]


def ways_to_lay(draft: Draft, places: Sequence[int]) -> list[Way]:
    """As new melds: the cards at these rising places, or with none all that lie bunched."""
    house, cards = draft.asked().house, tuple(draft.hand[place] for place in places)
    if not places:
        if not draft.bunches:
            raise Illegal("no_groups_in_hand")
        return [tuple(bunch.meld for bunch in draft.bunches)]
    # Only cards that the player put side by side say, by their order, where a joker sits.
    side_by_side = places[-1] - places[0] == len(places) - 1
    try:
        return [(meld,) for meld in (meant if side_by_side else readings)(cards, house)]
    except Refusal:
        bunches = bunches_in(cards, house, keep_one=False)
        if sum(len(bunch.places) for bunch in bunches) < len(cards):
            raise
        return [tuple(bunch.meld for bunch in bunches)]


def ways_onto(turn: Turn, meld: int, cards: Sequence[Card]) -> list[Way]:
    """The legal swaps and lay-offs of all these cards, at least one, on one meld."""
    ways: list[Way] = [
        (swap,) for swap in swaps(turn) if swap.meld == meld and set(cards) <= set(swap.cards)
    ]
    turns = [turn]
    for _ in cards:
        onward = (
            now.act(action)
            for now in turns
            for action in lay_offs(now)
            if action.meld == meld
            and action.card in Counter(cards) - Counter(now.laid[len(turn.laid) :])
        )
        turns = list({now.melds[meld]: now for now in onward}.values())
    return ways + [now.actions[len(turn.actions) :] for now in turns]


def ways_to_add(turn: Turn, meld: int, cards: Sequence[Card]) -> list[Way]:
    """As `ways_onto`; where nothing fits, what was plainly meant, so that the rules say why not."""
    if meld >= len(turn.melds):
        raise Illegal("no_such_meld", count=len(turn.melds))
    if ways := ways_onto(turn, meld, cards):
        return ways
    if set(cards) <= set(stands_for(turn.melds[meld])):
        return [(Swap(tuple(cards), meld),)]
    return [tuple(LayOff(card, meld) for card in cards)]


@lru_cache(maxsize=16)
def fitting(turn: Turn, cards: tuple[Card, ...]) -> tuple[int, ...]:
    """The melds that these cards can be laid off on, or swapped into."""
    singles: list[LayOff | Swap] = [each for each in lay_offs(turn) if each.card in cards]
    singles += [each for each in swaps(turn) if set(cards) <= set(each.cards)]
    return tuple(sorted({each.meld for each in singles if ways_onto(turn, each.meld, cards)}))


def after_way(turn: Turn, way: Way) -> Turn:
    for action in way:
        turn = turn.act(action)
    return turn
