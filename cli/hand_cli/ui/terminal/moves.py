"""Turns a key or a click into moves. Where it could mean two things, or be regretted, it asks."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Literal

from msgspec.structs import replace

from hand_cli.present import advice
from hand_cli.present.hints import hinted_view
from hand_cli.present.ways import Way, after_way, ways_onto, ways_to_add, ways_to_lay
from hand_cli.ui.terminal.dialogs import Answer, ChoiceDialog
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.visit import Visit
from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Draw, LayOff, Move, Play, Swap
from hand_p2p.rules.options import lay_offs, swaps
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_p2p.rules.turn import Turn


@lru_cache(maxsize=16)
def fitting(turn: Turn, cards: tuple[Card, ...]) -> tuple[int, ...]:
    """The melds that these cards can be laid off on, or swapped into."""
    singles: list[LayOff | Swap] = [each for each in lay_offs(turn) if each.card in cards]
    singles += [each for each in swaps(turn) if set(cards) <= set(each.cards)]
    return tuple(sorted({each.meld for each in singles if ways_onto(turn, each.meld, cards)}))


class Moves:
    def __init__(self, shell: Shell, visit: Visit) -> None:
        self._shell, self._visit = shell, visit
        self._draft, self._hand = visit.draft, visit.hand
        self._sorted_by: Literal["suit", "rank"] = "suit"

    @property
    def fitting(self) -> tuple[int, ...]:
        turn, cards = self._draft.turn, self._hand.cards
        return fitting(turn, cards) if turn and cards else ()

    def draw(self) -> None:
        if self._draft.asked().taken:
            raise Illegal("already_drew")  # The node has not heard of the take.
        self._visit.send(Draw())

    def lay(self) -> None:
        self._choose(ways_to_lay(self._draft, sorted(self._hand.chosen)))

    def add(self, meld: int | None = None) -> None:
        """Lay off or swap, on this meld or wherever the cards fit."""
        turn, cards = self._draft.asked(), self._hand.cards
        melds = self.fitting if meld is None else (meld,)
        if not melds:
            if turn.is_open and not turn.needs_card:
                raise Refusal("terminal_fits_nowhere", cards=cards)
            turn.act(LayOff(cards[0], 0))  # The rules say what must come first.
        self._choose([way for meld in melds for way in ways_to_add(turn, meld, cards)])

    def discard(self) -> None:
        self._draft.asked()
        if len(self._hand.places) > 1:
            raise Refusal("terminal_discard_one")
        [card], [place] = self._hand.cards, self._hand.places
        self._unless_regretted(
            self._draft.discard_warning(card),
            "terminal_discard_anyway",
            lambda: self._visit.send(self._draft.play(card, place)),
        )

    def sort(self) -> None:
        """By suit, or by rank if the hand has just been sorted by suit."""
        before = self._draft.hand
        self._draft.sort(self._sorted_by)
        if self._draft.hand == before:
            self._sorted_by = "rank" if self._sorted_by == "suit" else "suit"
            self._draft.sort(self._sorted_by)

    def arrange(self) -> None:
        groups = advice.arrange(replace(hinted_view(self._visit.scene), hand=self._draft.hand))
        self._draft.arrange(card for group in groups for card in group)

    def suggest(self) -> None:
        view, stands = hinted_view(self._visit.scene), self._same_question()
        view.begin_turn()
        words = self._shell.words

        def offer(hint: tuple[Move, str]) -> None:
            move, text = hint
            if isinstance(move, Play) and (move.take or move.actions):
                text += " " + words.say("label_hint_steps", steps=advice.describe(move, words))
            follow = (words.say("label_follow_hint"), partial(self._visit.send, move))
            if stands() and len(self._shell.pages) == 1:
                self._ask(text, [follow, (words.say("terminal_play_on"), lambda: None)])

        self._shell.in_background(partial(advice.suggest, view, words), offer)

    def _choose(self, ways: Sequence[Way]) -> None:
        places = self._hand.places
        answers = [(self._told(way), partial(self._act, way, places)) for way in ways]
        if len(answers) == 1:
            self._act(ways[0], places)
        else:
            self._ask(self._shell.words.say("terminal_which_way"), answers)

    def _told(self, way: Way) -> str:
        """A way, as the meld that it leads to. Refuses one that is not legal."""
        melds, last = after_way(self._draft.asked(), way).melds, way[-1]
        if isinstance(last, Meld):
            return self._shell.words.say(f"terminal_way_{last.kind}", cards=last.cards)
        key = "terminal_way_swap" if isinstance(last, Swap) else "terminal_way_lay_off"
        return self._shell.words.say(key, meld=last.meld + 1, cards=melds[last.meld].cards)

    def _act(self, way: Way, places: Sequence[int]) -> None:
        def act() -> None:
            for action in way:
                self._draft.act(action, places if len(way) == 1 else ())
            self._hand.chosen = []

        self._unless_regretted(self._draft.action_warning(*way), "terminal_lay_anyway", act)

    def _unless_regretted(
        self, warning: Refusal | None, anyway: str, go_on: Callable[[], None]
    ) -> None:
        words = self._shell.words
        if warning is None:
            go_on()
        else:
            answers = [(words.say(anyway), go_on), (words.say("terminal_play_on"), lambda: None)]
            self._ask(words.error(warning), answers)

    def _ask(self, text: str, answers: Sequence[Answer]) -> None:
        self._shell.open(ChoiceDialog(text, answers, self._same_question()))

    def _same_question(self) -> Callable[[], bool]:
        asked = self._visit.scene.question
        return lambda: self._visit.scene.question == asked
