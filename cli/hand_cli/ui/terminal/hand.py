"""The player's own cards: the cursor, the chosen ones, and how they are drawn."""

from collections.abc import Sequence

from rich.text import Text

from hand_cli.present.coach.steps import Lit
from hand_cli.present.seat.draft import Draft
from hand_cli.present.seat.laying import held_names
from hand_cli.present.words import Words
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.cards import PAPER, PAPER_LIT, tile
from hand_p2p.rules.cards import Card
from hand_p2p.rules.round import HAND_CARDS


class HandCursor:
    """The cursor and the choice stay with their cards when the hand changes around them."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.cursor = 0
        self.chosen: list[int] = []  # Places, in the order of choosing.
        self._held: list[str] = []

    @property
    def places(self) -> list[int]:
        """What a move is made with: the chosen cards, or else the one under the cursor."""
        return sorted(self.chosen) or ([self.cursor] if self.draft.hand else [])

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(self.draft.hand[place] for place in self.places)

    def named(self, places: Sequence[int]) -> tuple[str, ...]:
        return tuple(held_names(self.draft.hand)[place] for place in places)

    def follow(self) -> None:
        """Keep up with the draft. The cursor goes to a card that has just come."""
        was, now = self._held, held_names(self.draft.hand)
        if now == was:
            return
        self._held = now
        come = [held for held in now if held not in was]
        if len(come) > 2 or len(now) < len(was):
            self.chosen = []
        self.chosen = [now.index(was[place]) for place in self.chosen if was[place] in now]
        if len(come) > 2:
            self.cursor = 0
        elif come:
            self.cursor = now.index(come[-1])
        elif len(now) == len(was):
            self.cursor = now.index(was[self.cursor])
        self.cursor = max(min(self.cursor, len(now) - 1), 0)

    def step(self, by: int) -> None:
        self.cursor = (self.cursor + by) % max(len(self.draft.hand), 1)

    def point_at(self, place: int) -> None:
        self.cursor = place % max(len(self.draft.hand), 1)

    def choose(self, wanted: bool | None = None) -> None:
        """Choose the card under the cursor or put it back; with None, whichever changes it."""
        was_chosen = self.cursor in self.chosen
        self.chosen = [place for place in self.chosen if place != self.cursor]
        if self.draft.hand and (not was_chosen if wanted is None else wanted):
            self.chosen.append(self.cursor)

    def carry(self, by: int) -> None:
        """Move the chosen cards, as one block, past their neighbour."""
        if places := self.places:
            self.move(places, (places[0] + by) % (len(self.draft.hand) - len(places) + 1))

    def gather(self) -> None:
        """Put the chosen cards side by side, in the order of choosing, and let go of them."""
        if self.chosen:
            self.move(self.chosen, min(self.chosen))
            self.chosen = []

    def move(self, places: Sequence[int], to: int) -> None:
        hand = self.draft.hand
        rest = [place for place in range(len(hand)) if place not in places]
        order = [*rest[:to], *places, *rest[to:]]
        self.draft.arrange(hand[place] for place in order)
        self._held = held_names(self.draft.hand)
        self.cursor = order.index(self.cursor)
        self.chosen = [order.index(place) for place in self.chosen]


def draw_hand(hand: HandCursor, width: int, words: Words, lit: Lit, *, tall: bool) -> list[Text]:
    """A title with the total toward opening, the cards, and a bracket under each meld."""
    draft = hand.draft
    pitch = max(min((width + 1) // max(len(draft.hand), HAND_CARDS + 1), 8 if tall else 6), 3)
    height = 5 if pitch == 8 else 2
    signs = dict.fromkeys(lit.places_in(draft.hand), "◆")
    if (thrown := lit.discard_in(draft.hand)) is not None:
        signs[thrown] = "×"
    columns = [
        _column(hand, place, signs.get(place, ""), pitch - 1, height)
        for place in range(len(draft.hand))
    ]
    brackets = Text()
    for bunch in draft.bunches:
        span = len(bunch.places) * pitch - 3
        brackets = ink.cell(brackets, bunch.places[0] * pitch)
        brackets.append(f"└{f' {bunch.points} '.center(span, '─')}┘", ink.GOOD)
    cards = ink.beside(columns, gap=1) or [Text()] * (height + 1)
    return [ink.rule(width, words.say("label_your_hand"), _opening(draft, words)), *cards, brackets]


def _column(hand: HandCursor, place: int, sign: str, width: int, height: int) -> list[Text]:
    """A chosen card is raised, and the cursor takes the row that the card leaves free."""
    here, raised = place == hand.cursor, place in hand.chosen
    card = tile(hand.draft.hand[place], width, height, PAPER_LIT if here else PAPER)
    cursor = "▲▲" if raised else "▼▼"
    mark = Text(((sign + cursor)[:2] if here else sign).center(width), ink.GOLD)
    return [
        ink.pointable(line, ("card", place))
        for line in ([*card, mark] if raised else [mark, *card])
    ]


def _opening(draft: Draft, words: Words) -> Text | None:
    if draft.opening is None:
        return None
    laid, bunched, minimum = draft.opening
    key = "terminal_opening_laid" if laid else "terminal_opening"
    told = words.say(key, laid=laid, points=laid + bunched, minimum=minimum)
    enough = laid + bunched >= max(minimum, 1)
    return ink.said(f"{told} ✓", ink.GOOD) if enough else ink.said(told)
