"""A mark of the review as a viewer shows it: on the table as it was before the turn."""

from typing import TYPE_CHECKING

from msgspec import Struct

from hand_cli.present.words import Words
from hand_p2p.rules.cards import Card, sort_cards
from hand_p2p.rules.moves import LayOff, Swap
from hand_p2p.rules.replay import Position

if TYPE_CHECKING:
    from hand_p2p.bots.review import Mark


class BetterStep(Struct, frozen=True):
    label: str
    cards: tuple[Card, ...]


class MarkLine(Struct, frozen=True):
    turn: int  # The cursor's index at which it is shown. The turn in question is the next.
    seat: int
    hindsight: bool
    fault: str  # What was missed, and what it cost.
    text: str  # The same, with the better turn in words.
    steps: list[BetterStep]  # The better turn in cards, and last what would be left in hand.


def mark_line(mark: "Mark", played: Position, words: Words) -> MarkLine:
    from hand_cli.present.advice import tell_fault, tell_mark  # Loads the bots.

    assert played.turn is not None and played.before is not None
    better, game, steps = mark.better, played.before, []

    def step(key: str, *cards: Card | None) -> None:
        steps.append(BetterStep(words.say(key), tuple(filter(None, cards))))

    if better.take:
        step("better_take", game.in_play().fire[-1])
    elif played.turn.drew:
        step("better_drawn", played.turn.card)
        game = game.draw(mark.seat, played.turn.card)
    for action in better.actions:
        if isinstance(action, LayOff):
            step("better_lay_off", action.card)
        else:
            step("better_swap" if isinstance(action, Swap) else "better_meld", *action.cards)
    step("better_discard", better.discard)
    if left := game.play(mark.seat, better).in_play().hands[mark.seat]:
        step("better_left", *sort_cards(filter(None, left)))
    cost = f" {words.say('review_cost', cost=mark.cost)}" if mark.cost else ""
    fault, text = tell_fault(mark, played, words), tell_mark(mark, played, words)
    return MarkLine(mark.turn, mark.seat, mark.hindsight, fault + cost, text + cost, steps)
