"""The commands that handle cards."""

import re
from collections.abc import Sequence
from functools import partial

import trio
from msgspec.structs import replace

from hand_cli.present.draft import Draft
from hand_cli.present.groups import groups_in, meant
from hand_cli.present.hints import hinted_view
from hand_cli.present.ways import Way, after_way, ways_onto, ways_to_add
from hand_cli.ui.plain.console import Command, Console
from hand_cli.ui.plain.offers import Offers
from hand_cli.ui.plain.picture import hand_lines, meld_lines, meld_text
from hand_cli.ui.plain.vocabulary import is_word, read_cards, read_number, words_of
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import End, Meld
from hand_p2p.rules.moves import Action, Draw, LayOff, Swap
from hand_p2p.rules.options import swaps
from hand_p2p.rules.refusal import Refusal

_ENDS: tuple[End, ...] = ("low", "high")
_BETWEEN_MELDS = re.compile(r"[/;؛|+]")


class MoveCommands:
    def __init__(self, console: Console, channel: SeatChannel, offers: Offers) -> None:
        self.draft = Draft()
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
        if self._order == "melds" and self.draft.view and self.draft.hand:
            from hand_cli.present.advice import arrange

            groups = arrange(replace(self.draft.view, hand=self.draft.hand))
            self.draft.arrange(card for group in groups for card in group)
        else:
            self.draft.sort("rank" if self._order == "rank" else "suit")
        self._console.show(*hand_lines(self.draft, self._order, self._console.words))

    async def _draw(self, rest: str) -> None:
        if rest:  # "d 7H" can only mean a discard, but that cannot be undone.
            raise Refusal("plain_draw_takes_nothing")
        if self.draft.asked().taken:
            raise Refusal("plain_undo_take_first")
        await self._channel.send(Draw())

    async def _take(self, rest: str) -> None:
        top = self.draft.asked().fire_top
        if top and read_cards(words_of(rest)) not in ((), (top,)):
            raise Refusal("plain_only_the_top", card=top)
        self.draft.take()
        self._console.say("plain_took", card=top)
        self.show_hand()
        if not self.draft.asked().opened_earlier:
            self._console.say("plain_take_means_opening")

    async def _lay(self, rest: str) -> None:
        house, bunches = self.draft.asked().house, []
        for part in filter(str.strip, _BETWEEN_MELDS.split(rest)):
            cards = read_cards(words_of(part))
            melds = [group.meld.cards for group in groups_in(cards, house, keep_one=False)]
            bunches += melds if len(melds) > 1 and sum(map(len, melds)) == len(cards) else [cards]
        if bunches:
            await self._lay_each(bunches)
        elif self.draft.groups:
            await self._apply(*(group.meld for group in self.draft.groups))
        else:
            raise Refusal("plain_lay_what")

    async def _lay_each(self, bunches: Sequence[Sequence[Card]], *chosen: Meld) -> None:
        """Lay all of these or none, asking about each joker that could sit in two places."""
        if len(chosen) == len(bunches):
            await self._apply(*chosen)
            return
        turn, words = self.draft.asked(), self._console.words
        melds = meant(bunches[len(chosen)], turn.house)
        after_way(turn, (*chosen, melds[0]))  # Refuses now what would be refused after asking.
        choices = [
            (meld_text(meld, words), partial(self._lay_each, bunches, *chosen, meld))
            for meld in melds
        ]
        await self._offers.choose(words.say("plain_which_meld"), choices)

    async def _add(self, rest: str) -> None:
        turn, typed = self.draft.asked(), words_of(rest)
        end = next((end for end in _ENDS if typed and is_word(typed[-1], end)), None)
        cards, number = _cards_and_meld(typed[:-1] if end else typed, "plain_add_what")
        if number is None:
            ways = [way for meld in range(len(turn.melds)) for way in ways_onto(turn, meld, cards)]
        elif end is None:
            ways = ways_to_add(turn, number, cards)
        else:
            ways = [tuple(LayOff(card, number, end) for card in cards)]
        await self._one_of(ways, cards, "plain_fits_nowhere")

    async def _swap(self, rest: str) -> None:
        turn = self.draft.asked()
        cards, number = _cards_and_meld(words_of(rest), "plain_swap_what")
        ways: list[Way] = [
            (swap,)
            for swap in swaps(turn)
            if number in (None, swap.meld) and set(cards) <= set(swap.cards)
        ]
        if not ways and number is not None:
            ways = [(Swap(cards, number),)]
        await self._one_of(ways, cards, "plain_frees_no_joker")

    async def _one_of(self, ways: Sequence[Way], cards: Sequence[Card], nowhere: str) -> None:
        turn, words = self.draft.asked(), self._console.words
        if not ways:
            # Aimed at a meld that is not there, the engine still tells any earlier reason why not.
            try:
                turn.act(Swap(tuple(cards), -1))
            except Refusal as refusal:
                if refusal.code != "no_such_meld":
                    raise
            raise Refusal(nowhere, cards=cards)
        choices = []
        for way in ways:
            melds = after_way(turn, way).melds
            number = next(place for place, meld in enumerate(melds) if meld != turn.melds[place])
            text = meld_text(melds[number], words)
            label = words.say("plain_meld_becomes", number=number + 1, meld=text)
            choices.append((label, partial(self._apply, *way)))
        await self._offers.choose(words.say("plain_which_place"), choices)

    async def _apply(self, *actions: Action) -> None:
        warning = self.draft.action_warning(*actions)
        for action in actions:
            self.draft.act(action)
        self._show_turn()
        if warning:
            self._console.say("plain_warning_undo", warning=warning)

    async def _undo(self, rest: str) -> None:
        self.draft.undo()
        while is_word(rest, "all") and self.draft.asked().before:
            self.draft.undo()
        self._console.say("plain_undone")
        self._show_turn()

    def _show_turn(self) -> None:
        self._console.show(*meld_lines(self.draft.melds, self._console.words))
        self.show_hand()

    async def _discard(self, rest: str) -> None:
        turn, cards = self.draft.asked(), read_cards(words_of(rest))
        if not cards and len(turn.cards) == 1:
            cards = turn.cards
        if len(cards) != 1:
            raise Refusal("plain_discard_what")

        async def discard() -> None:
            await self._channel.send(self.draft.play(cards[0]))

        if warning := self.draft.discard_warning(cards[0]):
            text = self._console.words.say("plain_discard_anyway", warning=warning)
            self._offers.confirm(text, discard)
        else:
            await discard()

    async def _hand(self, _: str) -> None:
        if not self.draft.hand:
            raise Refusal("plain_no_cards")
        self.show_hand()

    async def _sort(self, rest: str) -> None:
        typed = "".join(words_of(rest))
        order = next((by for by in ("suit", "rank", "melds") if is_word(typed, by)), None)
        if order is None and typed:
            raise Refusal("plain_sort_how")
        if order == "melds":
            hinted_view(self._channel.scene)
        self._order = order or ("rank" if self._order == "suit" else "suit")
        await self._hand("")

    async def _hint(self, _: str) -> None:
        from hand_cli.present.advice import describe, suggest

        scene, words = self._channel.scene, self._console.words
        view = hinted_view(scene)
        view.begin_turn()
        move, reason = await trio.to_thread.run_sync(suggest, view, words)
        if self._channel.scene.question != scene.question:
            return
        self._console.show(reason)
        if not isinstance(move, Draw) and (move.take or move.actions):
            self._console.say("plain_hint_steps", steps=describe(move, words))
        self._offers.confirm(words.say("plain_hint_yes"), partial(self._channel.send, move))


def _cards_and_meld(typed: list[str], how: str) -> tuple[tuple[Card, ...], int | None]:
    number = None
    if len(typed) > 1 and typed[-1].lstrip("#").isdecimal():
        number = read_number(typed.pop()) - 1
    if not typed:
        raise Refusal(how)
    return read_cards(typed), number
