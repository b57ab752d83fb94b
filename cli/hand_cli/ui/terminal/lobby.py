"""A table that is gathering: its code, its seats and its rules."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from hand_cli.present.rules_text import host_terms, rules_summary
from hand_cli.present.score_sheet import tell_tally
from hand_cli.present.seat.asking import Question
from hand_cli.present.seat.presence import absence
from hand_cli.present.seat.questions import league_questions, lobby_notices, status
from hand_cli.present.seats import names_of, seat_label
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
        stay, shell, scene = self._stay, self.shell, self._stay.scene
        keys = self.menu_keys()
        if scene.seat is not None:
            keys.append(Key("n", self._rename, "name"))
        if scene.hosting:
            keys.append(Key("b", self._add_bot, "add_bot", None in scene.players))
            keys.append(Key("o", self._change_rules, "options"))
        return [
            *keys,
            Key("r", lambda: shell.open(rules_reader(scene.sheet.rules, shell)), "rules"),
            chat_key(self, stay),
            Key("q escape", partial(open_table_menu, shell, stay), "leave"),
        ]

    def _draw_head(self, width: int) -> list[Text]:
        scene, lines = self._stay.scene, [ink.rule(width, self.say("label_gathering"))]
        if invitation := scene.invitation:
            code = Text(f"  {invitation.code[:3]} {invitation.code[3:]}  ", ink.LIT)
            lines.append(Text.assemble(ink.said(self.say("terminal_table_code")), " ", code))
            addresses = self.say("terminal_addresses", addresses=invitation.addresses[:3])
            lines += ink.wrapped(addresses, width, indent=2)
        if scene.games:
            lines += ink.wrapped(tell_tally(scene, self.words), width)
        rules = [*rules_summary(scene.sheet.rules, self.words), *host_terms(scene, self.words)]
        return [*lines, *ink.wrapped(" · ".join(rules), width, ink.SOFT), ink.rule(width)]

    def _entries(self) -> list[MenuRow]:
        scene, entries = self._stay.scene, []
        if scene.seat is not None and (me := scene.players[scene.seat]):
            label = self.say("label_unready" if me.ready else "label_ready")
            toggle = partial(self._stay.send, Ready(not me.ready))
            entries += [MenuRow(ink.said(label, ink.BOLD), toggle, "ready"), MenuRow("")]
        for question in league_questions(scene, self.words):
            ask = partial(self._ask, question)
            entries += [
                MenuRow(ink.said(question.title, ink.GOLD), ask, question.id),
                MenuRow(""),
            ]
        for seat, player in enumerate(scene.players):
            who, notes = self.say("seat_empty"), []
            if player:
                who = seat_label(player, scene.players, self.words)
                you = self.say("terminal_seat_you") if seat == scene.seat else ""
                notes = list(filter(None, (you, absence(scene, seat, self.words))))
            if scene.sheet.rules.variant == "partners":
                notes.append(self.say("label_team", number=seat % 2 + 1))
            ready = Text("✓", ink.GOOD) if player and player.ready else " "
            name = ink.name_text(who, 120, ink.PLAIN if player else ink.SOFT)
            note = ink.said(self.words.listing(notes), ink.SOFT)
            label_text = Text.assemble(f"{seat + 1} ", ready, " ", name, "  ", note)
            arrange = partial(self._arrange, seat) if scene.hosting else None
            entries.append(MenuRow(label_text, arrange, str(seat)))
        return entries

    def _ask(self, question: Question) -> None:
        self.shell.open(question_dialog(self.shell, self._stay, question))

    def _draw_status(self, width: int) -> list[Text]:
        scene = self._stay.scene
        notices = lobby_notices(scene, self.words)
        alerts = [line for text in notices for line in ink.wrapped(text, width, ink.ALERT)]
        told = ink.wrapped(status(scene, self.words), width, ink.GOLD)
        return alerts + (self.draw_refused(width) or told)

    def _arrange(self, seat: int) -> None:
        scene, send = self._stay.scene, self._stay.send
        if scene.players[seat] is None and not scene.queue:
            self._add_bot()
            return
        names = names_of(scene.players, self.words)
        answers: list[Answer] = [
            (
                self.say("terminal_swap_seats", number=other + 1, name=names[other]),
                partial(send, SwapSeats(seat, other)),
            )
            for other in range(len(names))
            if other != seat
        ]
        answers += [
            (
                self.say("terminal_give_seat", name=each.name),
                partial(send, GiveSeat(each.name, seat)),
            )
            for each in scene.queue
        ]
        if seat in scene.removable:
            answers.append((self.say("terminal_unseat"), partial(send, Unseat(seat))))

        def same_seats() -> bool:
            return names_of(self._stay.scene.players, self.words) == names

        self.shell.open(ChoiceDialog(names[seat], answers, same_seats))

    def _add_bot(self) -> None:
        send = self._stay.send
        answers = [(self.say(f"level_{level}"), partial(send, AddBot(level))) for level in LEVELS]
        self.shell.open(ChoiceDialog(self.say("terminal_which_level"), answers))

    def _rename(self) -> None:
        self.shell.open(name_prompt(self.shell, lambda name: self._stay.send(Rename(name))))

    def _change_rules(self) -> None:
        form = self.shell.launch.rules_form(self._stay.scene)
        self.shell.open(OptionsPage(form, lambda: self._stay.send(form.intent())))
