"""The hosting options: the variant, the seats, the bots and the house rules."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import structs
from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult

from hand_cli.present.rules_text import house_value
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.dialogs import ChoiceDialog, Leaf, Prompt, parse_number
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.widgets import Canvas, Menu, MenuItem
from hand_p2p.bots.levels import LEVELS
from hand_p2p.peer.options import Setup
from hand_p2p.rules import house as limits
from hand_p2p.rules.house import HOUSE_VALUES, VARIANTS, make_rules

_LABEL_CELLS = 32


@dataclass(frozen=True)
class _Row:
    label: str
    value: Any
    values: Sequence[Any]
    change: Callable[[Any], None]
    told: Callable[[Any], str] = str
    about: str = ""


class OptionsPage(Leaf):
    def __init__(
        self, purpose: str, setup: Setup, accept: Callable[[Setup], object], rows: Sequence[str]
    ) -> None:
        """`purpose` is the key of the first entry's words. `rows` may add "bots" and "level"."""
        super().__init__()
        self._purpose, self._setup, self._accept, self._extra = purpose, setup, accept, rows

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

    def _rows(self) -> dict[str, _Row]:
        setup, say, rules = self._setup, self.say, self._setup.rules
        told = partial(house_value, words=self.words)

        def row(key: str, values: Sequence[Any], told: Callable[[Any], str] = str) -> _Row:
            def change(value: Any) -> None:
                self._change(**{key: value})

            return _Row(say(f"terminal_option_{key}"), getattr(setup, key), values, change, told)

        seats = range(limits.SEATS_MIN, limits.SEATS_MAX + 1)
        rounds = [None] * (rules.variant == "hareega") + [*range(1, limits.ROUNDS_MAX + 1)]
        rows = {
            "variant": _Row(
                say("label_variant"),
                rules.variant,
                VARIANTS,
                self._change_variant,
                lambda variant: say(f"variant_{variant}"),
                say(f"variant_{rules.variant}_about"),
            ),
            "seats": row("seats", [setup.seats] if rules.variant == "partners" else seats),
            "bots": row("bots", range(setup.seats)),
            "level": row("level", LEVELS, lambda level: say(f"level_{level}")),
            "rounds": _Row(
                say("label_rounds"),
                rules.rounds,
                rounds,
                lambda count: self._change(rules=replace(rules, rounds=count)),
                lambda count: say("rules_no_limit") if count is None else str(count),
            ),
            "hints": row("hints", (False, True), told),
        }
        for key, value in structs.asdict(rules.house).items():
            label, about = say(f"house_{key}"), say(f"house_{key}_about")
            change = partial(self._change_house, key)
            rows[key] = _Row(label, value, HOUSE_VALUES[key], change, told, about)
        return {
            key: rows[key] for key in rows if key in self._extra or key not in ("bots", "level")
        }

    def _entries(self) -> list[MenuItem]:
        entries = [MenuItem(ink.said(self.say(self._purpose), ink.BOLD), self._submit)]
        for key, row in self._rows().items():
            if key == "minimum":
                entries.append(MenuItem(self.say("terminal_presets"), self._offer_presets))
            label = ink.cell(ink.said(row.label), _LABEL_CELLS) + Text(f"‹ {row.told(row.value)} ›")
            entries.append(MenuItem(label, partial(self._edit, row), key))
        return entries

    def _draw_about(self, width: int) -> list[Text]:
        row = self._rows().get(self.query_one(Menu).current.id)
        about = self.draw_refused(width) or ink.wrapped(row.about if row else "", width)
        return [ink.rule(width), *about, *[Text()] * (2 - len(about))]

    def _step(self, by: int) -> None:
        if row := self._rows().get(self.query_one(Menu).current.id):
            row.change(row.values[(row.values.index(row.value) + by) % len(row.values)])

    def _edit(self, row: _Row) -> None:
        if len(row.values) <= len(VARIANTS) + 1:
            self._step(1)
            return
        low, high = row.values[row.values[0] is None], row.values[-1]
        text = f"{row.label} ({low}–{high})"
        self.shell.open(Prompt(text, lambda typed: row.change(parse_number(typed, low, high))))

    def _change(self, **changes: Any) -> None:
        setup = replace(self._setup, **changes)
        self._setup = replace(setup, bots=min(setup.bots, setup.seats - 1))

    def _change_house(self, key: str, value: object) -> None:
        rules = self._setup.rules
        self._change(rules=replace(rules, house=replace(rules.house, **{key: value})))

    def _change_variant(self, variant: str) -> None:
        """What the player changed stays, and the rest follows the new variant."""
        old = self._setup.rules
        usual = make_rules(old.variant)
        changed = structs.asdict(old.house).items() - structs.asdict(usual.house).items()
        rules = make_rules(
            variant, dict(changed), None if old.rounds == usual.rounds else old.rounds
        )
        seats = limits.PARTNERS_SEATS if variant == "partners" else self._setup.seats
        self._change(rules=rules, seats=seats)

    def _offer_presets(self) -> None:
        def use(house: dict[str, object]) -> None:
            rules = self._setup.rules
            self._change(rules=make_rules(rules.variant, house, rules.rounds))

        answers = [(self.say("terminal_preset_usual"), partial(use, {}))]
        for name, house in self.shell.launch.settings.presets.items():
            label = self.say("preset_online") if name == "online" else name
            answers.append((label, partial(use, house)))
        self.shell.open(ChoiceDialog(self.say("terminal_presets"), answers))

    def _submit(self) -> None:
        self._setup.rules.check(self._setup.seats)
        self.shell.close(self)
        self._accept(self._setup)
