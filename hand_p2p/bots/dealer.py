"""Plays bots straight on the engine, with a seeded shuffle in place of the secret deal."""

from collections.abc import Callable, Sequence
from random import Random

from hand_p2p.rules.cards import DECK
from hand_p2p.rules.game import Game
from hand_p2p.rules.moves import Draw, Move
from hand_p2p.rules.record import RecordedRound, RecordedTurn
from hand_p2p.rules.view import View, view_of

Bot = Callable[[View], Move]


def play_round(game: Game, bots: Sequence[Bot], seed: str) -> tuple[Game, RecordedRound]:
    """The game with one more round scored. The cards depend on the seed alone."""
    random = Random(seed)
    stock = random.sample(DECK, len(DECK))
    dealer = random.choice(game.sheet.playing) if game.next_dealer is None else game.next_dealer
    hands = tuple(tuple(stock.pop() for _ in range(count)) for count in game.hand_sizes(dealer))
    game = game.deal(dealer, hands)
    turns, drawn = [], None
    while (round := game.in_play()).phase != "over":
        seat = round.turn
        move = bots[seat](view_of(game, seat))
        if isinstance(move, Draw):
            drawn = stock.pop()
            game = game.draw(seat, drawn)
            continue
        game = game.play(seat, move)
        turns.append(RecordedTurn(seat, drawn is not None, drawn, move))
        drawn = None
        if game.in_play().history[-1].reshuffled:
            stock = list(round.fire[:-1] if move.take else round.fire)
            random.shuffle(stock)
    return game.score(), RecordedRound(dealer, hands, tuple(turns))
