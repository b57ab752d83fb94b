"""What a finished round costs each seat. Lower is better."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from hand_p2p.rules.cards import ACE_POINTS, JOKER, POINTS, SUIT, Card
from hand_p2p.rules.house import PARTNERS_SEATS, House, Variant
from hand_p2p.rules.moves import Action, cards_of
from hand_p2p.rules.round import Hand, Round


class Bonus(Struct, frozen=True):
    """What makes a Hand worth more than twice a win."""

    factor: int = 1
    cards: Literal["", "colour", "suit"] = ""
    joker: bool = False


def bonus_for(actions: Iterable[Action], discard: Card, house: House) -> Bonus:
    """For a Hand that is made with this turn."""
    suits = {SUIT[card] for action in actions for card in cards_of(action) if card != JOKER}
    is_one_colour = suits <= {"H", "D"} or suits <= {"S", "C"}
    colour = house.one_colour_factor if is_one_colour else 1
    suit = house.one_suit_factor if len(suits) == 1 else 1
    joker = house.joker_finish_factor if discard == JOKER else 1
    kind: Literal["", "colour", "suit"] = "colour" if colour > suit else "suit" if suit > 1 else ""
    return Bonus(max(colour, suit) * joker, kind, joker > 1)


def bonus_of(round: Round, variant: Variant) -> Bonus:
    if not round.is_hand or variant == "hareega":
        return Bonus()
    return bonus_for(round.history[-1].actions, round.history[-1].discard, round.house)


def card_penalty(card: Card, house: House) -> int:
    return house.joker_in_hand if card == JOKER else POINTS[card]


def hand_value(hand: Hand, opened: bool, house: House) -> int:
    if hand and not opened and house.unopened_penalty:
        return house.unopened_penalty
    if None in hand:
        # Hiding a hand must never be cheaper than showing it.
        return len(hand) * max(ACE_POINTS, house.joker_in_hand)
    return sum(card_penalty(card, house) for card in hand if card is not None)


def partner(seat: int) -> int:
    return (seat + 2) % PARTNERS_SEATS


def penalties(round: Round, variant: Variant) -> tuple[int, ...]:
    factor = 2 * bonus_of(round, variant).factor if round.is_hand and variant != "hareega" else 1
    costs = [
        factor * hand_value(hand, opened, round.house)
        for hand, opened in zip(round.hands, round.opened, strict=True)
    ]
    if round.winner is not None:
        costs[round.winner] = -factor * round.house.win_points
        if variant == "partners":
            costs[partner(round.winner)] = 0
    return tuple(costs)
