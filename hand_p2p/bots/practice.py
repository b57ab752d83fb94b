"""Playing on from a turn of a finished round, against bots, straight on the engine."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from hand_p2p.rules.cards import DECK, Card
from hand_p2p.rules.game import Game
from hand_p2p.rules.moves import Draw, Move
from hand_p2p.rules.replay import Position
from hand_p2p.rules.sheet import Sheet


class Practice:
    """One round with a score sheet of its own. The stock comes in the order that it really did."""

    def __init__(self, later: Sequence[Position], seat: int) -> None:
        """`later` holds the turn to play again, and every turn after it."""
        assert later[0].before is not None
        self.seat = seat
        self._game = later[0].before
        self._draws = [p.turn.card for p in later if p.turn and p.turn.card]
        self.restart()

    def restart(self) -> None:
        round, sheet = self._game.in_play(), self._game.sheet
        self._random = Random(repr(round.hands))
        laid = (card for meld in round.melds for card in meld.cards)
        held = (card for hand in round.hands for card in hand if card)
        unseen = Counter(DECK) - Counter([*laid, *held, *round.fire])
        drawn = []
        for card in self._draws[: round.stock]:
            if unseen[card]:
                unseen[card] -= 1
                drawn.append(card)
        rest = self._random.sample(list(unseen.elements()), unseen.total())
        self._stock: list[Card] = [*rest, *reversed(drawn)]
        # A leaver's cards were never shown.
        hands = tuple(tuple(card or self._stock.pop(0) for card in hand) for hand in round.hands)
        alone = Sheet(replace(sheet.rules, rounds=1), sheet.seats, left=sheet.left)
        self.game = Game(alone, replace(round, hands=hands))

    def move(self, seat: int, move: Move) -> None:
        """Raises `Illegal`, and then changes nothing."""
        if isinstance(move, Draw):
            self.game = self.game.draw(seat, self._stock[-1] if self._stock else None)
            self._stock.pop()
            return
        game = self.game.play(seat, move)
        fire = self.game.in_play().fire
        if game.in_play().history[-1].reshuffled:
            self._stock = list(fire[:-1] if move.take else fire)
            self._random.shuffle(self._stock)
        self.game = game.score() if game.in_play().phase == "over" else game
