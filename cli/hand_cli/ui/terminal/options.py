"""The setup form: the variant, the seats, the bots and the house rules."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from hand_cli.present.setup import SetupModel
from hand_cli.present.setup_rows import SetupOption, SetupRow, SetupValue
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.dialogs import Answer, ChoiceDialog, Leaf, Prompt
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.widgets import Canvas, Menu, MenuRow

_LABEL_CELLS = 32


class OptionsPage(Leaf):
    def __init__(self, form: SetupModel, accept: Callable[[], object]) -> None:
        super().__init__()
        self._form, self._accept = form, accept
        self._saved = ""

    def compose(self) -> ComposeResult:
        yield Canvas(lambda width: [ink.rule(width, self.say("terminal_options"))])
        yield Menu(self._entries)
        yield Canvas(self._draw_about)
        yield Canvas(self.draw_keys, id="keys")

    def keys(self) -> list[Key]:
        return [
            *self.menu_keys(),
            Key("left", partial(self._step, -1), "change", sign="←→"),
            Key("right space", partial(self._step, 1)),
            Key("s", self._submit, "start"),
            Key("escape q", partial(self.shell.close, self), "back"),
        ]

    @property
    def _current(self) -> SetupRow | None:
        key = self.query_one(Menu).current.id
        return next((row for row in self._form.picture(self.words).rows if row.key == key), None)

    def _entries(self) -> list[MenuRow]:
        form = self._form.picture(self.words)
        entries = [MenuRow(ink.said(form.go, ink.BOLD), self._submit)]
        group = ""
        for row in form.rows:
            if row.group and not group:
                entries.append(MenuRow(self.say("terminal_presets"), self._offer_presets))
            if row.group != group:
                entries.append(MenuRow(ink.said(group := row.group, ink.GOLD)))
            number = self.say("rules_no_limit") if row.value is None else row.value
            value = next((each.label for each in row.options if each.value == row.value), number)
            label = ink.cell(ink.said(row.label), _LABEL_CELLS) + Text(f"‹ {value} ›")
            entries.append(MenuRow(label, partial(self._edit, row), row.key))
        if form.is_own_preset and form.preset is not None:
            entries += self._own_preset_entries(form.presets[form.preset])
        return [*entries, MenuRow(self.say("label_save_preset") + "…", self._ask_preset_name)]

    def _draw_about(self, width: int) -> list[Text]:
        row = self._current
        about = self.draw_refused(width) or ink.wrapped(row.about if row else self._saved, width)
        return [ink.rule(width), *about, *[Text()] * (2 - len(about))]

    def _step(self, by: int) -> None:
        if row := self._current:
            values: list[SetupValue] = [option.value for option in row.options]
            values = values or [*range(row.low, row.high + 1)]
            place = values.index(row.value) + by if row.value in values else 0
            self._form.change(row.key, values[place % len(values)])

    def _edit(self, row: SetupRow) -> None:
        if row.options:
            self._step(1)
        else:
            text = f"{row.label} ({row.low}–{row.high})"
            self.shell.open(Prompt(text, lambda typed: self._form.change(row.key, typed or None)))

    def _offer_presets(self) -> None:
        presets = self._form.picture(self.words).presets
        answers = [(each.label, partial(self._form.use_preset, each.value)) for each in presets]
        self.shell.open(ChoiceDialog(self.say("terminal_presets"), answers))

    def _ask_preset_name(self) -> None:
        def save(name: str) -> None:
            self._saved = self.shell.launch.save_preset(name, self._form, replacing=True)

        def accept(name: str) -> None:
            if self._form.has_preset(name):
                replace = (self.say("label_replace_preset"), partial(save, name))
                self.shell.soon(
                    partial(self._confirm, self.say("preset_exists", name=name), replace)
                )
            else:
                save(name)

        self.shell.open(Prompt(self.say("label_preset_name"), accept))

    def _own_preset_entries(self, preset: SetupOption) -> list[MenuRow]:
        launch, key = self.shell.launch, str(preset.value)
        rename, delete = self.say("label_rename_preset"), self.say("label_delete_preset")

        def ask_name() -> None:
            accept = partial(launch.rename_preset, key, form=self._form)
            self.shell.open(Prompt(self.say("label_preset_name"), accept, preset.label))

        question = self.say("label_ask_delete_preset", name=preset.label)
        answer = (delete, partial(launch.delete_preset, key, self._form))
        return [
            MenuRow(f"{rename}: {preset.label}…", ask_name),
            MenuRow(f"{delete}: {preset.label}…", partial(self._confirm, question, answer)),
        ]

    def _confirm(self, question: str, answer: Answer) -> None:
        self.shell.open(
            ChoiceDialog(question, [(self.say("browser_cancel"), lambda: None), answer])
        )

    def _submit(self) -> None:
        self.shell.close(self)
        if self._form.sets_usual_rules:  # That is written in a ledger, which may have to wait.
            self.shell.run_worker(
                partial(self.shell.launch.remember_setup, self._form), thread=True
            )
        else:
            self.shell.launch.remember_setup(self._form)
        self._accept()
