"""A move as the things to do one after another: in words, and as what to light on the table."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from hand_cli.present.words import Words
from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Action, Draw, LayOff, Move, cards_of
from hand_p2p.rules.turn import Turn


class Step(Struct, frozen=True):
    kind: Literal["draw", "take", "meld", "lay_off", "swap", "discard"]
    cards: tuple[Card, ...] = ()
    meld: int | None = None  # The one on the table that it changes.


class Lit(Struct, frozen=True):
    """What some steps are about."""

    cards: tuple[Card, ...] = ()  # To put on the table.
    discard: Card | None = None
    melds: tuple[int, ...] = ()
    pile: Literal["stock", "fire"] | None = None

    def places_in(self, hand: Sequence[Card]) -> list[int]:
        """Of a card that is held twice, only as many copies as are meant."""
        return [
            at for at, card in enumerate(hand) if hand[:at].count(card) < self.cards.count(card)
        ]

    def discard_in(self, hand: Sequence[Card]) -> int | None:
        return max((at for at, card in enumerate(hand) if card == self.discard), default=None)


def steps_of(move: Move, fire: Sequence[Card]) -> list[Step]:
    if isinstance(move, Draw):
        return [Step("draw")]
    take = [Step("take", (fire[-1],))] if move.take else []
    return [*take, *map(_step, move.actions), Step("discard", (move.discard,))]


def steps_left(turn: Turn, move: Move, fire: Sequence[Card]) -> list[Step] | None:
    """None if the turn has gone another way. The order of its steps does not matter."""
    left = steps_of(move, fire)
    done = [Step("take", (turn.taken,))] if turn.taken else []
    for step in (*done, *map(_step, turn.actions)):
        same = (each for each in left if _gist(each) == _gist(step))
        if (found := next(same, None)) is None:
            return None
        left.remove(found)
    return left


def lit_by(steps: Sequence[Step]) -> Lit:
    kinds = {step.kind: step for step in steps}
    return Lit(
        tuple(card for s in steps if s.kind not in ("take", "discard") for card in s.cards),
        kinds["discard"].cards[0] if "discard" in kinds else None,
        tuple(step.meld for step in steps if step.meld is not None),
        "stock" if "draw" in kinds else "fire" if "take" in kinds else None,
    )


def describe(move: Move, fire: Sequence[Card], words: Words) -> str:
    return tell_steps(steps_of(move, fire), words)


def tell_steps(steps: Sequence[Step], words: Words) -> str:
    told = (words.say(f"advice_{step.kind}", cards=step.cards) for step in steps)
    return words.say("list_separator").join(told)


def _step(action: Action) -> Step:
    if isinstance(action, Meld):
        return Step("meld", action.cards)
    return Step("lay_off" if isinstance(action, LayOff) else "swap", cards_of(action), action.meld)


def _gist(step: Step) -> object:
    return step.kind, sorted(step.cards)
