"""What a finished round costs each seat. Lower is better."""

from hand_p2p.rules.cards import ACE_POINTS, JOKER, POINTS, Card
from hand_p2p.rules.house import PARTNERS_SEATS, House, Variant
from hand_p2p.rules.round import Hand, Round

WINNER_PENALTY = -30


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
    factor = 2 if round.is_hand and variant != "hareega" else 1
    costs = [
        factor * hand_value(hand, opened, round.house)
        for hand, opened in zip(round.hands, round.opened, strict=True)
    ]
    if round.winner is not None:
        costs[round.winner] = factor * WINNER_PENALTY
        if variant == "partners":
            costs[partner(round.winner)] = 0
    return tuple(costs)
