"""What a saved round can teach: the turns that cost, and how close each player was to going out.

A mark rests on the player's own view of that turn. One that needs a hidden card, or what
happened afterwards, says that it is hindsight.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from hand_p2p.bots.levels import choose_move
from hand_p2p.bots.normal import finish
from hand_p2p.bots.pieces import partners, wanted_by
from hand_p2p.bots.turns import best_line, loose_cards
from hand_p2p.rules.cards import JOKER, Card
from hand_p2p.rules.game import Game
from hand_p2p.rules.moves import Play, Swap
from hand_p2p.rules.options import discards
from hand_p2p.rules.replay import Position
from hand_p2p.rules.round import Round
from hand_p2p.rules.scoring import card_penalty, partner, penalties
from hand_p2p.rules.view import View, view_of

Kind = Literal["missed_finish", "missed_opening", "missed_joker", "fed_winner"]


class Mark(Struct, frozen=True):
    turn: int  # From 0. `Replay.positions` shows its result one place later.
    seat: int
    kind: Kind
    hindsight: bool
    better: Play
    cost: int  # Penalty points, as the round turned out. 0 where that cannot be told.


class _Moment(Struct, frozen=True):
    """A turn that did not go out."""

    number: int
    seat: int
    played: Play
    choices: tuple[Game, ...]  # Where the player chose: before drawing, and after if they drew.
    after: Round
    end: Game
    is_last: bool  # The round was over before this seat's next turn.

    def mark(self, kind: Kind, better: Play, cost: int = 0, *, hindsight: bool = False) -> Mark:
        return Mark(self.number, self.seat, kind, hindsight, better, max(cost, 0))

    def saving(self, instead: Round) -> int:
        """How much less the seat would have paid, had the round ended like that."""
        end, variant = self.end.in_play(), self.end.rules.variant
        if end.phase != "over":
            return 0
        return penalties(end, variant)[self.seat] - penalties(instead, variant)[self.seat]


def review_round(positions: Sequence[Position]) -> list[Mark]:
    """At most one mark a turn, in order. A hand with a card that was never shown is not judged."""
    marks: list[Mark] = []
    standing: dict[int, set[tuple[Kind, bool]]] = {}
    for moment in _moments(positions):
        judges = (_missed_finish, _fed_winner, _missed_joker, _missed_opening)
        found = [mark for judge in judges if (mark := judge(moment))]
        # Passing up the same chance turn after turn is one choice, and gets one mark.
        old = standing.get(moment.seat, set())
        new = [mark for mark in found if (mark.kind, mark.hindsight) not in old]
        marks += sorted(new, key=lambda mark: mark.hindsight)[:1]
        standing[moment.seat] = {(mark.kind, mark.hindsight) for mark in found}
    return marks


def closeness(positions: Sequence[Position]) -> list[tuple[int | None, ...]]:
    """For each position, each seat's cards that fit no meld. None is a hidden hand or no seat."""

    def loose(game: Game, seat: int) -> int | None:
        view = view_of(game, seat)
        if len(view.hand) < view.counts[seat] or seat in game.sheet.left:
            return None
        return len(loose_cards(view.hand, view.melds, view.house))

    seats = range(positions[0].game.sheet.seats)
    return [tuple(loose(position.game, seat) for seat in seats) for position in positions]


def _moments(positions: Sequence[Position]) -> Iterator[_Moment]:
    end = positions[-1].game
    last = {position.turn.seat: position for position in positions if position.turn}
    for number, position in enumerate(positions[1:]):
        turn, before, after = position.turn, position.before, position.game.in_play()
        assert turn is not None and before is not None
        choices = (before, before.draw(turn.seat, turn.card)) if turn.drew else (before,)
        if after.winner is None and None not in choices[-1].in_play().hands[turn.seat]:
            is_last = position is last[turn.seat] and end.in_play().phase == "over"
            yield _Moment(number, turn.seat, turn.play, choices, after, end, is_last)


def _most_laid(view: View) -> Play | None:
    """The best whole turn. Before a draw, that is one that takes from the fire."""
    turn = view.begin_turn()
    if turn.needs_card:
        if turn.fire_top is None:
            return None
        turn = turn.take()
    line = best_line(turn)
    return None if line is None else finish(turn, line)


def _missed_finish(moment: _Moment) -> Mark | None:
    for game in moment.choices:
        play = _most_laid(view_of(game, moment.seat))
        if play and (instead := game.play(moment.seat, play).in_play()).winner is not None:
            return moment.mark("missed_finish", play, moment.saving(instead))
    return None


def _missed_opening(moment: _Moment) -> Mark | None:
    """Holding back for a Hand is a mistake only where the hard bot would have opened."""
    if moment.after.opened[moment.seat]:
        return None
    hindsight = None
    for game in moment.choices:
        view = view_of(game, moment.seat)
        if not (play := _most_laid(view)) or not play.actions:
            continue
        advised = choose_move(view, "hard")
        if isinstance(advised, Play) and advised.actions:
            return moment.mark("missed_opening", advised, _opening_saves(moment, game, advised))
        if moment.is_last and (cost := _opening_saves(moment, game, play)) > 0:
            hindsight = moment.mark("missed_opening", play, cost, hindsight=True)
    return hindsight


def _opening_saves(moment: _Moment, game: Game, play: Play) -> int:
    end = moment.end.in_play()
    if end.opened[moment.seat]:
        return 0
    opened = game.play(moment.seat, play).in_play()
    return moment.saving(replace(opened, winner=end.winner, is_hand=end.is_hand))


def _missed_joker(moment: _Moment) -> Mark | None:
    """A joker left on the fire or on the table, or thrown away, that the hard bot would have."""
    for game in moment.choices:
        view = view_of(game, moment.seat)
        greedy = _most_laid(view)
        if greedy is None or _jokers_won(greedy, view) <= _jokers_won(moment.played, view):
            continue
        advised = choose_move(view, "hard")
        if isinstance(advised, Play) and (
            _jokers_won(advised, view) > _jokers_won(moment.played, view)
        ):
            return moment.mark("missed_joker", advised)
    return None


def _jokers_won(play: Play, view: View) -> int:
    swaps = sum(isinstance(action, Swap) for action in play.actions)
    return swaps + (play.take and view.fire[-1] == JOKER) - (play.discard == JOKER)


def _fed_winner(moment: _Moment) -> Mark | None:
    """The next player went out with this discard, and another would not have let them."""
    end, game, seat = moment.end.in_play(), moment.choices[-1], moment.seat
    if end.winner is None or len(end.history) != moment.number + 2 or not end.history[-1].taken:
        return None
    if game.rules.variant == "partners" and end.winner == partner(seat):
        return None
    turn = view_of(game, seat).begin_turn()
    turn = turn.take() if moment.played.take else turn
    for action in moment.played.actions:
        turn = turn.act(action)

    def feeds(card: Card) -> bool:
        assert end.winner is not None
        view = view_of(game.play(seat, turn.discard(card)), end.winner)
        play = _most_laid(view) if view.ask else None
        return play is not None and not view.begin_turn().after(play).hand

    plain_risks = _plain_risks(moment.after, end.winner)
    careful = [card for card in discards(turn) if card not in plain_risks]
    foreseeable = moment.played.discard in plain_risks and bool(careful)
    others = (card for card in discards(turn) if card != moment.played.discard)
    # Only hindsight may look into the winner's hand.
    choices = careful if foreseeable else [card for card in others if not feeds(card)]
    if not choices:
        return None
    loose = loose_cards(turn.cards, turn.melds, turn.house)
    card = max(choices, key=lambda card: (card in loose, card_penalty(card, turn.house)))
    cost = penalties(end, game.rules.variant)[seat]
    return moment.mark("fed_winner", turn.discard(card), cost, hindsight=not foreseeable)


def _plain_risks(round: Round, seat: int) -> set[Card]:
    """The cards that anyone at the table could see this seat had a use for."""
    known = [card for card in round.known[seat] if card != JOKER]
    thirds = {third for one in known for two in known for third in partners(one).get(two, ())}
    return {JOKER, *thirds, *(wanted_by(round.melds, round.house) if round.opened[seat] else ())}
