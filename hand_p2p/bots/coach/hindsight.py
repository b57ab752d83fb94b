"""What only the end of a round shows: what a turn really cost, and who fed the winner."""

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.bots.coach.reasons import plain_risks
from hand_p2p.bots.normal import finish
from hand_p2p.bots.turns import best_line, loose_cards
from hand_p2p.rules.cards import Card
from hand_p2p.rules.game import Game
from hand_p2p.rules.moves import Play
from hand_p2p.rules.options import discards
from hand_p2p.rules.round import Round
from hand_p2p.rules.scoring import card_penalty, partner, penalties
from hand_p2p.rules.view import View, view_of


class Moment(Struct, frozen=True):
    """A turn, with how its round ended."""

    number: int
    seat: int
    played: Play
    choices: tuple[Game, ...]  # Where the player chose: before drawing, and after if they drew.
    after: Game
    end: Game
    is_last: bool  # The round was over before this seat's next turn.

    @property
    def penalty(self) -> int:
        return penalties(self.end.in_play(), self.end.rules.variant)[self.seat]

    @property
    def has_fed_winner(self) -> bool:
        end = self.end.in_play()
        if end.winner is None or len(end.history) != self.number + 2 or not end.history[-1].taken:
            return False
        return self.end.rules.variant != "partners" or end.winner != partner(self.seat)

    def saving(self, game: Game, play: Play) -> int:
        """How much less the seat would have paid by going out like this, or by opening like this
        in a round where it never did."""
        end, instead = self.end.in_play(), game.play(self.seat, play).in_play()
        if end.phase != "over" or (instead.winner is None and end.opened[self.seat]):
            return 0
        if instead.winner is None:
            instead = replace(instead, winner=end.winner, is_hand=end.is_hand)
        return max(self.penalty - self._penalty_in(instead), 0)

    def last_opening(self) -> tuple[Game, Play] | None:
        """One that was passed up in the seat's last turn, and would have cost less."""
        if not self.is_last or self.after.in_play().opened[self.seat]:
            return None
        for game in reversed(self.choices):
            play = _most_laid(view_of(game, self.seat))
            if play and play.actions and self.saving(game, play):
                return game, play
        return None

    def safer_play(self) -> tuple[Play, bool] | None:
        """With a discard that would not have fed the winner, and whether the table showed that."""
        winner, game, seat = self.end.in_play().winner, self.choices[-1], self.seat
        assert winner is not None
        turn = view_of(game, seat).begin_turn()
        turn = turn.take() if self.played.take else turn
        for action in self.played.actions:
            turn = turn.act(action)

        def feeds(card: Card) -> bool:
            view = view_of(game.play(seat, turn.discard(card)), winner)
            play = _most_laid(view) if view.ask else None
            return play is not None and not view.begin_turn().after(play).hand

        risks = plain_risks(view_of(self.after, None), winner)
        careful = [card for card in discards(turn) if card not in risks]
        is_plain = self.played.discard in risks and bool(careful)
        others = (card for card in discards(turn) if card != self.played.discard)
        # Only hindsight may look into the winner's hand.
        choices = careful if is_plain else [card for card in others if not feeds(card)]
        if not choices:
            return None
        loose = loose_cards(turn.cards, turn.melds, turn.house)
        card = max(choices, key=lambda card: (card in loose, card_penalty(card, turn.house)))
        return turn.discard(card), is_plain

    def _penalty_in(self, round: Round) -> int:
        return penalties(round, self.end.rules.variant)[self.seat]


def _most_laid(view: View) -> Play | None:
    """The best whole turn. Before a draw, that is one that takes from the fire."""
    turn = view.begin_turn()
    if turn.needs_card:
        if turn.fire_top is None:
            return None
        turn = turn.take()
    line = best_line(turn)
    return None if line is None else finish(turn, line)
