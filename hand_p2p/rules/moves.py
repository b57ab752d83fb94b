"""What a player can do with cards. A turn is a `Draw` and a `Play`, or a `Play` that takes."""

from msgspec import Struct

from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import End, Meld


class LayOff(Struct, frozen=True, array_like=True, tag="add"):
    card: Card
    meld: int
    end: End | None = None


class Swap(Struct, frozen=True, array_like=True, tag="swap"):
    cards: tuple[Card, ...]
    meld: int


Action = Meld | LayOff | Swap


class Draw(Struct, frozen=True):
    pass


class Play(Struct, frozen=True, array_like=True):
    """Everything up to the discard at once, so that no half-legal position is ever logged."""

    take: bool
    actions: tuple[Action, ...]
    discard: Card


Move = Draw | Play


def cards_of(action: Action) -> tuple[Card, ...]:
    """The cards that it puts on the table."""
    return (action.card,) if isinstance(action, LayOff) else action.cards
