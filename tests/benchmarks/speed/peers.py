"""The other packages that we measure against."""

from random import Random

import pyspiel
from mentalpoker import DealerEC

from tests.benchmarks.speed.floor import cpu_seconds


def mentalpoker_deal_seconds():
    """Four players shuffle and lock 106 cards, and 57 are read. There are no proofs."""
    dealers = [DealerEC(cards=list(range(106))) for _ in range(4)]

    def deal():
        deck = dealers[0].new_deck
        for dealer in dealers:
            deck = dealer.shuffle(deck)
        for dealer in dealers:
            deck = dealer.deal(deck)
        for top in range(57):
            dealers[0].reveal_card(deck[top], [dealer.get_card_key(top) for dealer in dealers])

    return cpu_seconds(deal)


def gin_rummy_turn_seconds():
    """Random legal play through Python, at two decisions a turn."""
    game, random, decisions = pyspiel.load_game("gin_rummy"), Random(0), 0

    def play():
        nonlocal decisions
        for _ in range(100):
            state = game.new_initial_state()
            while not state.is_terminal():
                decisions += not state.is_chance_node()
                state.apply_action(random.choice(state.legal_actions()))

    return cpu_seconds(play) / (decisions / 2)
