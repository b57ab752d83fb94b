"""The commands that handle cards."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from hand_cli.present.seat import actions
from hand_cli.present.seat.asking import Question
from hand_cli.present.seat.menu import GetUp
from hand_cli.present.seat.model import SeatModel
from hand_cli.ui.acting import carry_out
from hand_cli.ui.plain.console import Command, Console
from hand_cli.ui.plain.offers import Offer, Offers
from hand_cli.ui.plain.picture import hand_lines, meld_lines
from hand_cli.ui.plain.vocabulary import is_word, read_cards, read_number, words_of
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import End
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import parse_pin

_ENDS: tuple[End, ...] = ("low", "high")
_BETWEEN_MELDS = re.compile(r"[/;؛|+]")
_ORDERS: dict[str, actions.SeatAction] = {
    "suit": actions.SortAction("suit"),
    "rank": actions.SortAction("rank"),
    "melds": actions.ArrangeAction(),
}


class MoveCommands:
    def __init__(
        self, console: Console, channel: SeatChannel, offers: Offers, get_up: Callable[[], object]
    ) -> None:
        self._get_up = get_up
        self.model = SeatModel(channel.scene)
        self.draft = self.model.draft
        self._console = console
        self._channel = channel
        self._offers = offers
        self._order = "suit"
        self.commands: dict[str, Command] = {
            "draw": self._draw,
            "take": self._take,
            "lay": self._lay,
            "add": self._add,
            "swap": self._swap,
            "discard": self._discard,
            "undo": self._undo,
            "hand": self._hand,
            "sort": self._sort,
            "hint": self._hint,
        }

    def show_hand(self) -> None:
        """Nobody drags cards here, so the hand is put back in its order each time."""
        if self.draft.hand:
            self.model.do(_ORDERS[self._order], self._console.words)
        self._console.show(*hand_lines(self.draft, self._order, self._console.words))

    def offers_of(self, question: Question) -> list[Offer]:
        do = partial(self._do_with_pin, question.pin_label) if question.pin_label else self._do
        return [(c.in_words or c.label, partial(do, c.request)) for c in question.answers]

    async def choose_from_menu(self, *keys: str) -> None:
        """The first of these items that it has."""
        offered = [item.key for item in self.model.menu(self._console.words)]
        await self._do(actions.MenuAction(next((key for key in keys if key in offered), keys[0])))

    def refusal_of(self, question: Question) -> Offer:
        assert question.declining is not None
        return question.decline, partial(self._do, question.declining)

    async def _do(self, action: actions.SeatAction) -> None:
        words = self._console.words
        question = await carry_out(self.model.do(action, words), self.model, self._channel, words)
        if isinstance(question, GetUp):
            self._get_up()
        elif question and isinstance(action, actions.MenuAction):
            self._offers.confirm(question.text, self.offers_of(question))
        elif question:
            self._offers.choose(question.text or question.title, self.offers_of(question))
        elif isinstance(action, actions.LayingAction):
            self._show_turn()

    async def _do_with_pin(self, label: str, action: actions.SeatAction) -> None:
        assert isinstance(action, actions.MenuAction)
        await self._do(replace(action, pin=await self._console.ask(label, parse_pin)))

    async def _draw(self, rest: str) -> None:
        if rest:  # "d 7H" can only mean a discard, but that cannot be undone.
            raise Refusal("plain_draw_takes_nothing")
        await self._do(actions.DrawAction())

    async def _take(self, rest: str) -> None:
        top = self.draft.asked().fire_top
        if top and read_cards(words_of(rest)) not in ((), (top,)):
            raise Refusal("plain_only_the_top", card=top)
        await self._do(actions.TakeAction())
        self._console.say("plain_took", card=top)
        self.show_hand()
        if not self.draft.asked().opened_earlier:
            self._console.say("plain_take_means_opening")
        self._point()

    async def _lay(self, rest: str) -> None:
        self.draft.asked()
        parts = filter(str.strip, _BETWEEN_MELDS.split(rest))
        if bunches := tuple(read_cards(words_of(part)) for part in parts):
            await self._do(actions.LayNamedAction(bunches))
        elif self.draft.bunches:
            await self._do(actions.LayAction())
        else:
            raise Refusal("plain_lay_what")

    async def _add(self, rest: str) -> None:
        typed = words_of(rest)
        end = next((end for end in _ENDS if typed and is_word(typed[-1], end)), None)
        cards, meld = _cards_and_meld(typed[:-1] if end else typed, "plain_add_what")
        await self._do(actions.AddAction(cards, meld, end))

    async def _swap(self, rest: str) -> None:
        await self._do(actions.SwapAction(*_cards_and_meld(words_of(rest), "plain_swap_what")))

    async def _undo(self, rest: str) -> None:
        await self._do(actions.UndoAction(everything=is_word(rest, "all")))
        self._console.say("plain_undone")
        self._show_turn()

    def _show_turn(self) -> None:
        self._console.show(*meld_lines(self.draft.melds, self._console.words))
        self.show_hand()
        self._point()

    def _point(self) -> None:
        if pointer := self.model.pointer(self._console.words):
            self._console.show(pointer.text)

    async def _discard(self, rest: str) -> None:
        turn, cards = self.draft.asked(), read_cards(words_of(rest))
        if not cards and len(turn.cards) == 1:
            cards = turn.cards
        if len(cards) != 1:
            raise Refusal("plain_discard_what")
        await self._do(actions.DiscardAction((cards[0],)))

    async def _hand(self, _: str) -> None:
        if not self.draft.hand:
            raise Refusal("plain_no_cards")
        self.show_hand()

    async def _sort(self, rest: str) -> None:
        typed = "".join(words_of(rest))
        order = next((by for by in _ORDERS if is_word(typed, by)), None)
        if order is None and typed:
            raise Refusal("plain_sort_how")
        order = order or ("rank" if self._order == "suit" else "suit")
        await self._do(_ORDERS[order])
        self._order = order
        await self._hand("")

    async def _hint(self, _: str) -> None:
        await self._do(actions.SuggestAction())


def _cards_and_meld(typed: list[str], how: str) -> tuple[tuple[Card, ...], int | None]:
    number = None
    if len(typed) > 1 and typed[-1].lstrip("#").isdecimal():
        number = read_number(typed.pop()) - 1
    if not typed:
        raise Refusal(how)
    return read_cards(typed), number
