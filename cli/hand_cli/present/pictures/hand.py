"""A player's own cards, with all that a screen needs in order to light up what is legal."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from hand_cli.present.coach.steps import Lit
from hand_cli.present.pictures.board import meanings
from hand_cli.present.seat.draft import Draft
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.cards import JOKER, Card
from hand_p2p.rules.options import lay_offs, swaps


class BunchPicture(Struct, frozen=True):
    """A meld that lies side by side in the hand, or with no points one loose card."""

    cards: tuple[Card, ...]
    stands_for: list[tuple[Card, ...]]
    points: int | None


class OpeningTotal(Struct, frozen=True):
    points: int
    minimum: int


class Fit(Struct, frozen=True):
    cards: tuple[Card, ...]
    meld: int


class HandPicture(Struct, frozen=True):
    bunches: list[BunchPicture]
    ask: Literal["draw", "play"] | None
    question: str
    drawn: Card | None
    opening: OpeningTotal | None  # Until the player has opened.
    fits: list[Fit]  # Every lay-off and swap that is legal now.
    can_lay: bool
    can_undo: bool
    hints: bool
    can_arrange: bool
    lit: list[int]  # The places of the cards that the coach means to be laid,
    thrown: int | None  # and of the one to discard.


def hand_picture(draft: Draft, scene: Scene | None, lit: Lit) -> HandPicture:
    """With no scene, the hand is only there to be looked at."""
    turn, opening = draft.turn, draft.opening
    fits = [Fit(swap.cards, swap.meld) for swap in swaps(turn)] if turn else []
    fits += [Fit((each.card,), each.meld) for each in lay_offs(turn)] if turn else []
    return HandPicture(
        bunches=list(_bunches(draft)),
        ask=None if turn is None else "draw" if turn.needs_card else "play",
        question=scene.question if scene else "",
        drawn=(turn.taken or draft.view.drawn) if turn and draft.view else None,
        opening=OpeningTotal(opening[0] + opening[1], opening[2]) if opening else None,
        fits=fits,
        can_lay=bool(turn and not turn.needs_card and not turn.discard_only),
        can_undo=bool(turn and turn.before),
        hints=bool(scene and scene.hints),
        can_arrange=bool(scene and draft.hand and (scene.hints or scene.arrange)),
        lit=lit.places_in(draft.hand),
        thrown=lit.discard_in(draft.hand),
    )


def _bunches(draft: Draft) -> Iterator[BunchPicture]:
    bunches = {bunch.places[0]: bunch for bunch in draft.bunches}
    at = 0
    while at < len(draft.hand):
        bunch = bunches.get(at)
        cards = draft.hand[at : at + (len(bunch.places) if bunch else 1)]
        meant: list[tuple[Card, ...]] = meanings(bunch.meld) if bunch else [()]
        if bunch and cards != bunch.meld.cards:  # A run may be held downward, or in any order.
            jokers = [each for each in meant if each]
            meant = [jokers.pop() if card == JOKER else () for card in cards]
        yield BunchPicture(cards, meant, bunch.points if bunch else None)
        at += len(cards)
