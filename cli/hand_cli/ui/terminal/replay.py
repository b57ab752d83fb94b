"""Stepping through a saved game, while its proofs are checked and its turns reviewed behind."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult

from hand_cli.launch import Launch
from hand_cli.present import advice
from hand_cli.present.replaying import Cursor, Verification
from hand_cli.present.score_sheet import ScoreSheet, score_sheet
from hand_cli.ui.terminal import felt, ink
from hand_cli.ui.terminal.dialogs import Prompt, help_key, parse_number, rules_reader
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.open_hands import Closeness, draw_hands, draw_timeline
from hand_cli.ui.terminal.pages import Page
from hand_cli.ui.terminal.sheet import SheetPage
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.widgets import Canvas, Pane
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.refusal import Refusal

AUTOPLAY_SECONDS = 1.2

Review = tuple[list[advice.Note], Closeness]


class ReplayPage(Page):
    def __init__(self, game: Path, cursor: Cursor, done: Callable[[], object]) -> None:
        super().__init__()
        self._game, self._cursor, self._done = game, cursor, done
        self._eyes: int | None = None
        self._playing = False
        self._verification: Verification | None = None
        self._reviews: dict[int, Review] = {}
        self._reviewing = False

    def compose(self) -> ComposeResult:
        yield Canvas(self._draw_head)
        yield Pane(self._draw_melds)
        yield Canvas(self._draw_story)
        yield Canvas(self.draw_keys, id="keys")

    def on_mount(self) -> None:
        shell = self.shell
        self._ticks = self.set_interval(
            AUTOPLAY_SECONDS, partial(shell.soon, self._tick), pause=True
        )
        # Checking competes for the processor, so it waits until the first screen is up.
        self.call_after_refresh(shell.soon, self._verify)

    def on_unmount(self) -> None:
        if self._verification:
            self._verification.abandon()

    def follow(self) -> None:
        number, replay, words = self._cursor.round, self._cursor.saved.replay, self.words

        def review() -> Review:
            return advice.marks(replay, number, words), advice.chart(replay, number)

        def reviewed(result: Review) -> None:
            self._reviews[number], self._reviewing = result, False

        if self._verification and not self._reviewing and number not in self._reviews:
            self._reviewing = True
            self.shell.in_background(review, reviewed)

    def keys(self) -> list[Key]:
        cursor, shell, rules = self._cursor, self.shell, self._cursor.sheet.rules
        return [
            Key("left", cursor.back, "turn", sign="←→"),
            Key("right", cursor.forward),
            Key("space", self._play_or_pause, "pause" if self._playing else "play"),
            Key("[ pageup", lambda: cursor.jump(cursor.round - 1), "round", sign="[]"),
            Key("] pagedown", lambda: cursor.jump(cursor.round + 1)),
            Key("g", self._ask_round, "go_to"),
            Key("home", lambda: cursor.jump(cursor.round), "deal", useful=False),
            Key("end", lambda: cursor.jump(cursor.round, -1), "finish", useful=False),
            Key("v", self._next_eyes, "eyes"),
            Key("m", self._next_mark, "mark"),
            Key("tab", lambda: shell.open(SheetPage(self._sheet)), "scores"),
            Key("r", lambda: shell.open(rules_reader(rules, self.words)), "rules", useful=False),
            Key("q escape", self._done, "quit"),
            help_key(self),
        ]

    def pointed(self, pressed: ink.Spot, released: ink.Spot) -> None:
        kind, at = released
        if kind == "turn":
            self._cursor.jump(self._cursor.round, at)
        elif kind == "seat":
            self._eyes = None if self._eyes == at else at

    def _verify(self) -> None:
        redraw = partial(self.shell.soon, lambda: None)
        self._verification = Verification(self._game, self._cursor.saved, redraw)

    def _play_or_pause(self) -> None:
        self._playing = not self._playing
        if self._playing:
            self._ticks.reset()
        else:
            self._ticks.pause()

    def _tick(self) -> None:
        if self._playing and self.shell.top is self and not self._cursor.forward():
            self._play_or_pause()

    def _ask_round(self) -> None:
        def accept(text: str) -> None:
            self._cursor.jump(parse_number(text, 1, rounds) - 1)

        rounds = self._cursor.rounds
        self.shell.open(Prompt(f"{self.say('sheet_round')} (1–{rounds})", accept))

    def _next_eyes(self) -> None:
        order = [None, *range(self._cursor.sheet.seats)]
        self._eyes = order[(order.index(self._eyes) + 1) % len(order)]

    def _next_mark(self) -> None:
        cursor = self._cursor
        if cursor.round not in self._reviews:
            raise Refusal("terminal_reviewing")
        later = [note.turn + 1 for note in self._notes if note.turn + 1 > cursor.index]
        if not later:
            raise Refusal("terminal_no_more_marks")
        cursor.jump(cursor.round, later[0])

    @property
    def _review(self) -> Review:
        return self._reviews.get(self._cursor.round, ([], []))

    @property
    def _notes(self) -> list[advice.Note]:
        """Another player's marks would give their cards away."""
        return [note for note in self._review[0] if self._eyes in (None, note.seat)]

    def _sheet(self) -> ScoreSheet:
        saved, signs = self._cursor.saved, self.shell.launch.settings.score_signs
        return score_sheet(self._cursor.sheet, saved.players, saved.reseats, signs, self.words)

    def _draw_head(self, width: int) -> list[Text]:
        cursor, sheet, words, round = self._cursor, self._sheet(), self.words, self._cursor.cards
        title = felt.title(cursor.sheet.rules, len(cursor.position.game.sheet.rows), words)
        turn = self.say("terminal_turn_of", number=cursor.index, turns=len(cursor.positions) - 1)
        eyes = self.say("label_all_hands")
        if self._eyes is not None:
            eyes = self.say("label_eyes_of", name=sheet.names[self._eyes])
        large = width >= 120 and self.size.height >= 44
        return [
            ink.rule(width, f"{title} · {turn}", ink.said(eyes, ink.GOLD)),
            *draw_hands(cursor, sheet, self._eyes, self._review[1], width, words, large=large),
            *felt.draw_piles(round.stock, round.fire, round.minimum, width, words, large=large),
        ]

    def _draw_melds(self, width: int) -> list[Text]:
        round, names, position = self._cursor.cards, self._sheet().names, self._cursor.position
        before: tuple[Meld, ...] = position.before.in_play().melds if position.before else ()
        changed = [at for at, meld in enumerate(round.melds) if before[at : at + 1] != (meld,)]
        owners, height = [names[seat] for seat in round.owners], self.query_one(Pane).size.height
        return felt.draw_melds(round.melds, owners, changed, width, height, self.words)

    def _draw_story(self, width: int) -> list[Text]:
        cursor, words, verification = self._cursor, self.words, self._verification
        story = ink.wrapped(cursor.told(words, self._eyes), width)
        for note in self._notes:
            if note.turn + 1 == cursor.index:
                story += ink.wrapped(f"! {note.text}", width, ink.ALERT, indent=2)
        story += self.draw_refused(width)
        proofs = (
            verification.told(words) if verification else self.say("proofs_checking", percent=0)
        )
        if cursor.saved.cut:
            proofs += " " + self.say("game_cut_short", file=self._game.name)
        style = ink.ALERT if verification and verification.refusal else ink.SOFT
        return [
            *[Text()] * (3 - len(story)),
            *story,
            draw_timeline(cursor, self._notes, width),
            *ink.wrapped(proofs, width, style),
        ]


class ReplayApp(Shell):
    def __init__(self, launch: Launch, game: Path, encoding: str) -> None:
        """Refuses a bad file before the screen is taken over."""
        super().__init__(launch, encoding)
        self._game, self._cursor = game, Cursor(game)

    def on_mount(self) -> None:
        self.open(ReplayPage(self._game, self._cursor, self.exit))
