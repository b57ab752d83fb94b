"""The table in play, for a player or a watcher."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from hand_cli.present.coach.steps import Lit
from hand_cli.present.seat import actions
from hand_cli.present.seat.asking import Question, gist
from hand_cli.present.seat.ways import fitting
from hand_cli.ui.terminal import felt, ink
from hand_cli.ui.terminal.asking import open_table_menu, question_dialog
from hand_cli.ui.terminal.chat import Log, chat_key
from hand_cli.ui.terminal.dialogs import ChoiceDialog, help_key, rules_reader
from hand_cli.ui.terminal.hand import draw_hand
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.pages import Page
from hand_cli.ui.terminal.standing import StandingPage
from hand_cli.ui.terminal.stay import Stay
from hand_cli.ui.terminal.widgets import Canvas, Pane
from hand_p2p.rules.intents import Autoplay
from hand_p2p.rules.refusal import Refusal

TALL_ROWS = 38  # From this height, cards are drawn large.


class TablePage(Page):
    def __init__(self, stay: Stay) -> None:
        super().__init__()
        self._stay, self._draft, self._hand = stay, stay.draft, stay.hand
        self._asked: list[object] = []
        self._cheats_told = (stay.picture.table, 0)
        rows_read = len(stay.picture.sheet.rows) - (1 if stay.model.has_new_result else 0)
        self._sheet_shown = (stay.picture.table, rows_read, "playing")

    def compose(self) -> ComposeResult:
        yield Canvas(self._draw_head)
        with Container(id="middle"):
            with Container(id="felt"):
                yield Canvas(self._draw_piles)
                yield Pane(self._draw_melds)
            yield Log(self._stay, self.say("terminal_log"))
        yield Canvas(self._draw_status)
        yield Canvas(self._draw_hand)
        yield Canvas(self.draw_keys, id="keys")

    def on_mount(self) -> None:
        self.set_interval(1, self._tick)

    def _tick(self) -> None:
        if self._stay.picture.has_clock:
            self.shell.soon(self._stay.tick)

    def follow(self) -> None:
        """Put the score sheet, a cheat or a question to the player, each once."""
        self._hand.follow()
        self._stay.keep_work()
        table, shell = self._stay.picture, self.shell
        sheet = (table.table, len(table.sheet.rows), table.phase)
        pending = self._questions
        self._asked = [asked for asked in self._asked if asked in map(gist, pending)]
        told = self._cheats_told[1] if self._cheats_told[0] == table.table else 0
        if table.cheats[told:]:
            self._cheats_told = (table.table, told + 1)
            text = table.cheats[told]
            shell.open(ChoiceDialog(text, [(self.say("terminal_understood"), lambda: None)]))
        elif sheet != self._sheet_shown:
            same_table, self._sheet_shown = sheet[0] == self._sheet_shown[0], sheet
            if same_table and table.phase != "closed":
                shell.open(StandingPage(self._stay, asked_for=False))
        elif fresh := [question for question in pending if gist(question) not in self._asked]:
            self._asked.append(gist(fresh[0]))
            if table.phase == "playing" and not fresh[0].is_answered:
                shell.open(question_dialog(shell, self._stay, fresh[0]))

    def keys(self) -> list[Key]:
        stay, shell, table = self._stay, self.shell, self._stay.picture
        return [
            *([Key("v", self._ask_again, "answer")] if self._questions else []),
            *(
                [Key("b", partial(stay.send, Autoplay(None)), "take_back")]
                if table.is_on_autoplay
                else []
            ),
            *([Key("p", self._follow_hint, "follow")] if self._has_hint else []),
            *(self._card_keys() if self._draft.hand else ()),
            Key("tab", self._open_sheet, "scores"),
            Key("pageup", self.query_one(Pane).scroll_page_up),
            Key("pagedown", self.query_one(Pane).scroll_page_down),
            chat_key(self, stay),
            Key("r", lambda: shell.open(rules_reader(table.rules, shell)), "rules", False),
            Key("q", partial(open_table_menu, shell, stay), "leave"),
            help_key(self, mouse="terminal_mouse"),
        ]

    def _card_keys(self) -> list[Key]:
        hand, turn, do = self._hand, self._draft.turn, self._stay.do
        drawing = turn is not None and turn.needs_card
        playing = turn is not None and not drawing
        laying = turn is not None and playing and not turn.discard_only
        table = self._stay.picture
        return [
            Key("d", partial(do, actions.DrawAction()), "draw", drawing),
            Key("t", partial(do, actions.TakeAction()), "take", drawing),
            Key("m", lambda: do(actions.LayAction(hand.named(hand.chosen))), "meld", laying),
            Key("l", self._add, "lay_off", turn is not None and laying and turn.is_open),
            Key("x", self._discard, "discard", playing),
            Key(
                "u backspace",
                partial(do, actions.UndoAction()),
                "undo",
                turn is not None and turn.before is not None,
            ),
            Key("left", partial(hand.step, -1), "card", sign="←→"),
            Key("right", partial(hand.step, 1)),
            Key("home", partial(hand.point_at, 0)),
            Key("end", partial(hand.point_at, -1)),
            Key("space", hand.choose, "pick"),
            Key("up", partial(hand.choose, True)),
            Key("down", partial(hand.choose, False)),
            Key("escape", hand.chosen.clear, "unpick", useful=False),
            Key(", < shift+left", partial(hand.carry, -1), "carry", sign="Shift←→"),
            Key(". > shift+right", partial(hand.carry, 1)),
            Key("g", hand.gather, "gather", len(hand.chosen) > 1),
            Key("s", partial(do, actions.SortAction()), "sort", len(hand.chosen) <= 1),
            Key("a", partial(do, actions.ArrangeAction()), "arrange", table.may_arrange),
            Key(
                "h",
                partial(do, actions.SuggestAction()),
                "hint",
                table.may_hint and turn is not None,
            ),
        ]

    def pointed(self, pressed: ink.Spot, released: ink.Spot) -> None:
        hand, (source, place), (target, at) = self._hand, pressed, released
        if source == "card":
            hand.point_at(place)
            if pressed == released:
                hand.choose()
                return
            if place not in hand.chosen:
                hand.chosen = []
        if source == "card" and target == "card":
            hand.move(hand.places, at)
        elif target == "meld" and source in ("card", "meld"):
            self._add(at)
        elif source == "stock":
            self._stay.do(actions.DrawAction())
        elif source == "fire" and self._draft.asked().needs_card:
            self._stay.do(actions.TakeAction())
        elif target == "fire":
            self._discard()

    def _add(self, meld: int | None = None) -> None:
        self._stay.do(actions.AddAction(self._hand.named(self._hand.places), meld))

    def _discard(self) -> None:
        self._draft.asked()
        card, *others = self._hand.named(self._hand.places)
        if others:
            raise Refusal("terminal_discard_one")
        self._stay.do(actions.DiscardAction((card,)))

    @property
    def _questions(self) -> list[Question]:
        return self._stay.model.questions(self.words)

    @property
    def _lit(self) -> Lit:
        pointer = self._stay.model.pointer(self.words)
        return pointer.lit if pointer else Lit()

    @property
    def _has_hint(self) -> bool:
        pointer = self._stay.model.pointer(self.words)
        requests = (each.request for each in pointer.answers) if pointer else ()
        return actions.FollowHintAction() in requests

    def _follow_hint(self) -> None:
        self._stay.do(actions.FollowHintAction())

    def _ask_again(self) -> None:
        if self._stay.picture.phase != "playing":
            self._open_sheet()
        else:
            unanswered_first = min(self._questions, key=lambda question: question.is_answered)
            self.shell.open(question_dialog(self.shell, self._stay, unanswered_first))

    def _open_sheet(self) -> None:
        self.shell.open(StandingPage(self._stay, asked_for=True))

    @property
    def _tall(self) -> bool:
        return self.size.height >= TALL_ROWS

    def _draw_head(self, width: int) -> list[Text]:
        table, notes = self._stay.picture, []
        if table.invitation:
            notes.append(self.say("terminal_code", code=table.invitation.code))
            notes += table.invitation.addresses[: width >= 100]
        if table.shuffles_checked:
            notes.append(self.say("terminal_shuffles", count=table.shuffles_checked))
        head = ink.rule(width, table.title, ink.said(" · ".join(notes), ink.SOFT))
        return [head, *felt.draw_seats(table, width, self.words)]

    def _draw_piles(self, width: int) -> list[Text]:
        if (piles := self._stay.picture.piles) is None:
            return [ink.rule(width)]
        fire, tall = self._draft.fire, self._tall
        return felt.draw_piles(piles.stock, fire, piles.minimum, width, self.words, large=tall)

    def _draw_melds(self, width: int) -> list[Text]:
        if (piles := self._stay.picture.piles) is None:
            return []
        melds, turn, cards = self._draft.melds, self._draft.turn, self._hand.cards
        owners = piles.owners + [self.say("you")] * len(melds)
        lit = self._lit.melds or (fitting(turn, cards) if turn and cards else ())
        height = self.query_one(Pane).size.height
        return felt.draw_melds(melds, owners, lit, width, height, self.words)

    def _draw_status(self, width: int) -> list[Text]:
        table, model = self._stay.picture, self._stay.model
        alerts = [row for line in table.notices for row in ink.wrapped(line, width, ink.ALERT)]
        pointer = model.pointer(self.words)
        told = pointer.text if pointer else model.prompt(self.words)
        if table.is_on_autoplay and table.phase == "playing" and not table.is_held_up:
            told = self.say("told_autoplay_on")
        if table.slow:
            told += " " + self.say("terminal_awaited", names=table.slow)
        if (seconds := model.clock.seconds_left) is not None:
            told += f" ({self.say('label_seconds', count=seconds)})"
        style = ink.ALERT if table.is_held_up else ink.LIT if self._draft.turn else ink.BOLD
        return alerts + (self.draw_refused(width) or ink.wrapped(told, width, style))

    def _draw_hand(self, width: int) -> list[Text]:
        if not self._stay.picture.is_seated:
            return [ink.rule(width, self.say("terminal_watching"))]
        return draw_hand(self._hand, width, self.words, self._lit, tall=self._tall)
