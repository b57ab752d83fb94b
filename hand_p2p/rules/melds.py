"""Runs and sets: what makes one, what it is worth, and how it can change on the table."""

from typing import Literal

from msgspec import Struct

from hand_p2p.rules.cards import (
    HIGH_ACE,
    JOKER,
    LOW_ACE,
    POINTS,
    RANK,
    SUIT,
    SUITS,
    Card,
    natural,
)
from hand_p2p.rules.house import House
from hand_p2p.rules.refusal import Ambiguous, Illegal

End = Literal["low", "high"]

MELD_CARDS_MIN = 3
RUN_CARDS_MAX = 13
SET_CARDS_MAX = 4
JOKER_MELD_POINTS = 10


class Meld(Struct, frozen=True, array_like=True, tag="meld"):
    """A run is written from low to high, each joker in its place."""

    kind: Literal["run", "set"]
    cards: tuple[Card, ...]


def check_meld(meld: Meld, house: House) -> None:
    cards = meld.cards
    if len(cards) < MELD_CARDS_MIN:
        raise Illegal("meld_too_short", cards=cards)
    if cards.count(JOKER) > house.jokers_per_meld:
        raise Illegal("too_many_jokers", count=house.jokers_per_meld)
    if meld.kind == "run":
        _check_run(cards)
    else:
        _check_set(cards)


def is_meld(meld: Meld, house: House) -> bool:
    try:
        check_meld(meld, house)
    except Illegal:
        return False
    return True


def _check_set(cards: tuple[Card, ...]) -> None:
    naturals = [card for card in cards if card != JOKER]
    if len({RANK[card] for card in naturals}) > 1:
        raise Illegal("set_mixes_ranks", cards=cards)
    if len(cards) > SET_CARDS_MAX:
        raise Illegal("set_too_long", cards=cards)
    if len(set(naturals)) < len(naturals):
        raise Illegal("set_repeats_suit", cards=cards)


def _check_run(cards: tuple[Card, ...]) -> None:
    if len({SUIT[card] for card in cards if card != JOKER}) > 1:
        raise Illegal("run_mixes_suits", cards=cards)
    if len(cards) > RUN_CARDS_MAX:
        raise Illegal("run_too_long", cards=cards)
    low, suit = _run_start(cards)
    if any(card not in (JOKER, natural(rank, suit)) for rank, card in enumerate(cards, low)):
        raise Illegal("run_not_consecutive", cards=cards)
    if low < LOW_ACE or low + len(cards) - 1 > HIGH_ACE:
        raise Illegal("run_around_the_corner", cards=cards)


def _run_start(cards: tuple[Card, ...]) -> tuple[int, str]:
    """The rank of a run's first place, and its suit. An ace is low only in the first place."""
    place, card = next((place, card) for place, card in enumerate(cards) if card != JOKER)
    rank = HIGH_ACE if place and RANK[card] == LOW_ACE else RANK[card]
    return rank - place, SUIT[card]


def stands_for(meld: Meld) -> tuple[Card, ...]:
    """The cards that would replace the jokers: one each in a run, every missing suit in a set."""
    if JOKER not in meld.cards:
        return ()
    if meld.kind == "run":
        low, suit = _run_start(meld.cards)
        places = enumerate(meld.cards, low)
        return tuple(natural(rank, suit) for rank, card in places if card == JOKER)
    rank = next(RANK[card] for card in meld.cards if card != JOKER)
    return tuple(card for suit in SUITS if (card := natural(rank, suit)) not in meld.cards)


def meld_points(meld: Meld, house: House) -> int:
    if meld.kind == "run":
        low, suit = _run_start(meld.cards)
        faces = [
            house.low_ace if rank == LOW_ACE else POINTS[natural(rank, suit)]
            for rank in range(low, low + len(meld.cards))
        ]
    else:
        faces = [next(POINTS[card] for card in meld.cards if card != JOKER)] * len(meld.cards)
    return sum(
        JOKER_MELD_POINTS if card == JOKER and house.joker_in_meld == "ten" else face
        for card, face in zip(meld.cards, faces, strict=True)
    )


def extensions(meld: Meld, card: Card, house: House) -> dict[End, Meld]:
    """The meld with one more card, at each end where it fits. A set grows at its high end."""
    grown: dict[End, Meld] = {"high": Meld(meld.kind, (*meld.cards, card))}
    if meld.kind == "run":
        grown["low"] = Meld("run", (card, *meld.cards))
    return {end: longer for end, longer in grown.items() if is_meld(longer, house)}


def lay_off(meld: Meld, card: Card, end: End | None, house: House) -> Meld:
    fits = extensions(meld, card, house)
    if not fits:
        if card == JOKER and meld.cards.count(JOKER) >= house.jokers_per_meld:
            raise Illegal("too_many_jokers", count=house.jokers_per_meld)
        raise Illegal("lay_off_does_not_fit", card=card, cards=meld.cards)
    if end is None or meld.kind == "set":
        if len(fits) > 1:
            raise Ambiguous("lay_off_needs_end", card=card, cards=meld.cards)
        return next(iter(fits.values()))
    if end not in fits:
        raise Illegal("lay_off_wrong_end", card=card, cards=meld.cards)
    return fits[end]


def swap_jokers(meld: Meld, given: tuple[Card, ...]) -> tuple[Meld, int]:
    """The meld after a swap, and how many jokers the swap frees."""
    wanted = stands_for(meld)
    if not wanted:
        raise Illegal("no_joker_to_swap", cards=meld.cards)
    if meld.kind == "set":
        if sorted(given) != sorted(wanted):
            raise Illegal("swap_needs_every_suit", cards=wanted)
        naturals = tuple(card for card in meld.cards if card != JOKER)
        return Meld("set", naturals + wanted), meld.cards.count(JOKER)
    if len(given) != 1:
        raise Illegal("swap_one_at_a_time")
    if given[0] not in wanted:
        raise Illegal("swap_wrong_card", card=given[0], cards=wanted)
    jokers = [place for place, card in enumerate(meld.cards) if card == JOKER]
    place = jokers[wanted.index(given[0])]
    return Meld("run", meld.cards[:place] + given + meld.cards[place + 1 :]), 1
