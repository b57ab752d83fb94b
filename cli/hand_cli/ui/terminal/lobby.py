"""A table that is gathering: its code, its seats and its rules."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from hand_cli.present.seat.asking import Question
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.asking import open_table_menu, question_dialog
from hand_cli.ui.terminal.chat import Log, chat_key
from hand_cli.ui.terminal.dialogs import Answer, ChoiceDialog, Leaf, name_prompt, rules_reader
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.options import OptionsPage
from hand_cli.ui.terminal.stay import Stay
from hand_cli.ui.terminal.widgets import Canvas, Menu, MenuRow
from hand_p2p.bots.levels import LEVELS
from hand_p2p.rules.intents import AddBot, GiveSeat, Ready, Rename, SwapSeats, Unseat


class LobbyPage(Leaf):
    def __init__(self, stay: Stay) -> None:
        super().__init__()
        self._stay = stay

    def compose(self) -> ComposeResult:
        yield Canvas(self._draw_head)
        yield Menu(self._entries)
        yield Log(self._stay, self.say("terminal_log"))
        yield Canvas(self._draw_status)
        yield Canvas(self.draw_keys, id="keys")

    def keys(self) -> list[Key]:
        stay, shell, table = self._stay, self.shell, self._stay.picture
        keys = self.menu_keys()
        if table.is_seated:
            keys.append(Key("n", self._rename, "name"))
        if table.is_hosting:
            keys.append(Key("b", self._add_bot, "add_bot", any(not s.kind for s in table.seats)))
            keys.append(Key("o", self._change_rules, "options"))
        return [
            *keys,
            Key("r", lambda: shell.open(rules_reader(table.rules, shell)), "rules"),
            chat_key(self, stay),
            Key("q escape", partial(open_table_menu, shell, stay), "leave"),
        ]

    def _draw_head(self, width: int) -> list[Text]:
        table, lines = self._stay.picture, [ink.rule(width, self.say("label_gathering"))]
        if invitation := table.invitation:
            code = Text(f"  {invitation.code[:3]} {invitation.code[3:]}  ", ink.LIT)
            lines.append(Text.assemble(ink.said(self.say("terminal_table_code")), " ", code))
            addresses = self.say("terminal_addresses", addresses=invitation.addresses[:3])
            lines += ink.wrapped(addresses, width, indent=2)
        if table.tally:
            lines += ink.wrapped(table.tally, width)
        return [*lines, *ink.wrapped(" · ".join(table.terms), width, ink.SOFT), ink.rule(width)]

    def _entries(self) -> list[MenuRow]:
        table, rows = self._stay.picture, []
        if table.is_seated:
            label = self.say("label_ready" if table.is_unready else "label_unready")
            toggle = partial(self._stay.send, Ready(table.is_unready))
            rows += [MenuRow(ink.said(label, ink.BOLD), toggle, "ready"), MenuRow("")]
        for question in self._stay.model.questions(self.words):
            ask = partial(self._ask, question)
            rows += [MenuRow(ink.said(question.title, ink.GOLD), ask, question.id), MenuRow("")]
        for number, seat in enumerate(table.seats):
            you = self.say("terminal_seat_you") if seat.is_you else ""
            team = "" if seat.partner is None else self.say("label_team", number=number % 2 + 1)
            note = ink.said(self.words.listing(filter(None, (you, seat.absence, team))), ink.SOFT)
            ready = Text("✓", ink.GOOD) if seat.is_ready else " "
            name = ink.name_text(seat.label, 120, ink.PLAIN if seat.kind else ink.SOFT)
            line = Text.assemble(f"{number + 1} ", ready, " ", name, "  ", note)
            arrange = partial(self._arrange, number) if table.is_hosting else None
            rows.append(MenuRow(line, arrange, str(number)))
        return rows

    def _ask(self, question: Question) -> None:
        self.shell.open(question_dialog(self.shell, self._stay, question))

    def _draw_status(self, width: int) -> list[Text]:
        table = self._stay.picture
        alerts = [line for text in table.notices for line in ink.wrapped(text, width, ink.ALERT)]
        return alerts + (self.draw_refused(width) or ink.wrapped(table.status, width, ink.GOLD))

    def _arrange(self, seat: int) -> None:
        table, send = self._stay.picture, self._stay.send
        if not table.seats[seat].kind and not table.waiting:
            self._add_bot()
            return
        names = table.sheet.names
        answers: list[Answer] = [
            (
                self.say("terminal_swap_seats", number=other + 1, name=names[other]),
                partial(send, SwapSeats(seat, other)),
            )
            for other in range(len(names))
            if other != seat
        ]
        answers += [
            (self.say("terminal_give_seat", name=name), partial(send, GiveSeat(name, seat)))
            for name in table.waiting
        ]
        if table.seats[seat].is_removable:
            answers.append((self.say("terminal_unseat"), partial(send, Unseat(seat))))
        self.shell.open(
            ChoiceDialog(names[seat], answers, lambda: self._stay.picture.sheet.names == names)
        )

    def _add_bot(self) -> None:
        send = self._stay.send
        answers = [(self.say(f"level_{level}"), partial(send, AddBot(level))) for level in LEVELS]
        self.shell.open(ChoiceDialog(self.say("terminal_which_level"), answers))

    def _rename(self) -> None:
        self.shell.open(name_prompt(self.shell, lambda name: self._stay.send(Rename(name))))

    def _change_rules(self) -> None:
        form = self.shell.launch.rules_form(self._stay.model.scene)
        self.shell.open(OptionsPage(form, lambda: self._stay.send(form.intent())))
