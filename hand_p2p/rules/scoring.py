"""What a finished round costs each seat. Lower is better."""

from collections.abc import Iterable
from functools import cache
from typing import Literal

from msgspec import Struct

from hand_p2p.rules.cards import ACE_POINTS, DECK, JOKER, POINTS, SUIT, Card
from hand_p2p.rules.house import HAND_FACTOR, PARTNERS_SEATS, House, Rules, Variant
from hand_p2p.rules.moves import Action, cards_of
from hand_p2p.rules.round import HAND_CARDS, Hand, Round

Alike = Literal["", "colour", "suit"]


class Bonus(Struct, frozen=True):
    """What makes a Hand worth more than twice a win."""

    factor: int = 1
    cards: Alike = ""
    joker: bool = False

    @property
    def times(self) -> int:
        """The one number that players are shown: what such a Hand multiplies the scores by."""
        return HAND_FACTOR * self.factor


class Ending(Struct, frozen=True):
    """All that a round is scored by, whether it was dealt here or played with real cards."""

    winner: int | None
    held: tuple[int, ...]  # What each seat's cards cost, before any factor.
    is_hand: bool = False
    bonus: Bonus = Bonus()
    feeder: int | None = None  # Who threw the card that the winner took last.


def has_bonuses(rules: Rules) -> bool:
    house = rules.house
    factors = (house.one_colour_factor, house.one_suit_factor, house.joker_finish_factor)
    return rules.variant != "hareega" and max(factors) > 1


def bonus_for(actions: Iterable[Action], discard: Card, house: House) -> Bonus:
    """For a Hand that is made with this turn."""
    cards = [card for action in actions for card in cards_of(action)]
    cards += [discard] * house.bonus_counts_discard
    suits = {SUIT[card] for card in cards if card != JOKER}
    is_one_colour = suits <= {"H", "D"} or suits <= {"S", "C"}
    alike: Alike = "suit" if len(suits) == 1 else "colour" if is_one_colour else ""
    return bonus_worth(alike, discard == JOKER, house)


def bonus_worth(alike: Alike, ends_on_joker: bool, house: House) -> Bonus:
    """A Hand of one suit is also of one colour."""
    colour = house.one_colour_factor if alike else 1
    suit = house.one_suit_factor if alike == "suit" else 1
    joker = house.joker_finish_factor if ends_on_joker else 1
    kind: Alike = "colour" if colour > suit else "suit" if suit > 1 else ""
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


def ending_of(round: Round, variant: Variant) -> Ending:
    hands = zip(round.hands, round.opened, strict=True)
    held = tuple(hand_value(hand, opened, round.house) for hand, opened in hands)
    was_fed = round.winner is not None and len(round.history) > 1 and round.history[-1].taken
    feeder = round.history[-2].seat if was_fed and round.hands[round.history[-2].seat] else None
    return Ending(round.winner, held, round.is_hand, bonus_of(round, variant), feeder)


def penalties(round: Round, variant: Variant) -> tuple[int, ...]:
    return penalties_for(ending_of(round, variant), variant, round.house)


def factor_of(ending: Ending, variant: Variant) -> int:
    """What the round's scores are multiplied by."""
    return ending.bonus.times if ending.is_hand and variant != "hareega" else 1


def penalties_for(ending: Ending, variant: Variant, house: House) -> tuple[int, ...]:
    factor = factor_of(ending, variant)
    costs = [factor * value for value in ending.held]
    if ending.winner is not None:
        costs[ending.winner] = -factor * house.win_points
        if variant == "partners":
            costs[partner(ending.winner)] = 0
    if ending.feeder is not None:
        costs[ending.feeder] += house.feeder_penalty
    return tuple(costs)


@cache
def possible_values(joker_value: int) -> frozenset[int]:
    """All that the cards left in a hand can add up to."""
    by_size: list[set[int]] = [{0}, *(set() for _ in range(HAND_CARDS))]
    for card in DECK:
        worth = joker_value if card == JOKER else POINTS[card]
        for size in range(HAND_CARDS, 0, -1):
            by_size[size] |= {value + worth for value in by_size[size - 1]}
    return frozenset().union(*by_size[1:])
