"""Tells the game as it goes: what has happened, who is awaited, and what is asked of us."""

from hand_cli.present.rules_text import host_terms
from hand_cli.present.score_sheet import ScoreSheet, tell_tally
from hand_cli.present.seat.asking import Question, gist
from hand_cli.present.seat.narration import narrate
from hand_cli.present.seats import names_of
from hand_cli.present.sums import tell_sums
from hand_cli.ui.plain.console import Console
from hand_cli.ui.plain.moves import MoveCommands
from hand_cli.ui.plain.offers import Offers
from hand_cli.ui.plain.picture import (
    invitation_lines,
    meld_lines,
    open_hand_lines,
    seats_lines,
    table_lines,
    terms_lines,
)
from hand_cli.ui.plain.sheet import sheet_lines
from hand_p2p.peer.scene import Scene

SHEET_ROUNDS_SHOWN = 10
TURNS_WITH_HELP = 2


class Narrator:
    def __init__(self, console: Console, moves: MoveCommands, offers: Offers) -> None:
        self._model = moves.model
        self._console = console
        self._moves = moves
        self._offers = offers
        self._before: Scene | None = None
        self._status = ""
        self._asked = ""  # The question of a move that is put to the player, and not to a bot.
        self._questions: list[object] = []
        self._has_question = False
        self._turns = 0

    @property
    def sheet(self) -> ScoreSheet:
        return self._model.sheet(self._console.launch.settings.score_signs, self._console.words)

    @property
    def scene(self) -> Scene:
        """The last one told."""
        return self._model.scene

    @property
    def wants_input(self) -> bool:
        return _unready(self.scene) or self._has_question or bool(self._asked)

    def tell(self, scene: Scene) -> None:
        before, self._before = self._before, scene
        asked_before = self._asked
        self._asked = "" if scene.autoplay else scene.question
        asked = self._asked not in ("", asked_before)
        if scene is not self.scene:
            self._model.follow(scene)
        if self._asked != asked_before:
            self._offers.withdraw()
        if before is None or (scene.phase == "lobby" and before.phase != "lobby"):
            self._tell_setting(scene)
        self._tell_news(before, scene, asked)
        if before is not None and before.phase == scene.phase == "lobby":
            self._tell_new_setting(before, scene)
        if asked:
            self._tell_turn(scene)
        else:
            self._tell_status(scene)
        now = self._model.questions(self._console.words)
        if list(map(gist, now)) != self._questions:
            self._ask(now)
            if self._asked and not now and not asked:
                self._console.show(self._said())
            asked = True
        # A prompt after every piece of news would fill the screen with them.
        if self.wants_input and (asked or before is None):
            self._console.prompt()

    def look(self) -> None:
        """Everything that matters now, again."""
        console, scene = self._console, self.scene
        if scene.phase == "lobby":
            self._tell_setting(scene)
        elif scene.phase == "playing":
            console.show(*table_lines(scene, self._moves.draft, console.words))
            self._moves.show_hand()
        console.show(self._said())
        self._ask(self._model.questions(console.words))

    def _tell_setting(self, scene: Scene) -> None:
        console, words = self._console, self._console.words
        if scene.phase == "lobby":
            console.show(*invitation_lines(scene, words))
        console.show(*terms_lines(scene, words), *seats_lines(scene, words))
        if scene.phase == "lobby" and scene.seat is not None:
            console.say("plain_welcome_host" if scene.hosting else "plain_welcome_guest")
        else:
            console.say("plain_welcome")

    def _tell_new_setting(self, before: Scene, scene: Scene) -> None:
        console, words = self._console, self._console.words
        if _terms(before) != _terms(scene):
            console.show(*terms_lines(scene, words))
        if _seating(before) != _seating(scene):
            console.show(*seats_lines(scene, words))
        if _unready(scene) and not _unready(before):
            console.say("plain_welcome_guest")

    def _tell_news(self, before: Scene | None, scene: Scene, asked: bool) -> None:
        console, words = self._console, self._console.words
        for line in narrate(before, scene, words):
            if line.kind in ("deal", "round", "over"):
                console.show("")
            console.show(line.text)
            if line.kind == "round" and scene.last_round is not None:
                names = names_of(scene.players, words)
                console.show(*open_hand_lines(scene.last_round, names, words))
                sums = tell_sums(scene.last_round, scene.sheet, names, words)
                console.show(*(f"  {each}" for each in sums))
                console.show(*sheet_lines(self.sheet, words, SHEET_ROUNDS_SHOWN))
            if line.kind == "deal" and scene.shuffles_checked:
                console.say("plain_deal_checked", count=scene.shuffles_checked)
            if line.kind == "deal" and not asked:
                self._moves.show_hand()
            if line.kind == "over":
                self._tell_end(scene)
        was, view = before and before.view, scene.view
        if view and scene.seat is None and view.melds != (was.melds if was else ()):
            console.show(*meld_lines(view.melds, words))

    def _tell_end(self, scene: Scene) -> None:
        console = self._console
        if scene.sheet.stopped:
            console.show(*sheet_lines(self.sheet, console.words, SHEET_ROUNDS_SHOWN))
        if scene.games > 1:
            console.show(tell_tally(scene, console.words))
        if scene.file:
            console.say("plain_saved", file=scene.file)

    def _tell_turn(self, scene: Scene) -> None:
        console, view = self._console, scene.view
        assert view is not None
        if view.drawn:
            console.say("plain_drew", card=view.drawn)
        else:
            self._turns += 1
            console.show("", *table_lines(scene, self._moves.draft, console.words))
            if scene.turn_seconds:
                console.show(host_terms(scene, console.words)[-1])
        self._moves.show_hand()
        console.show(self._said())
        if self._turns <= TURNS_WITH_HELP and view.start is not None:
            step = "discard" if view.start.discard_only else view.ask
            console.say(f"plain_how_{step}", example=view.hand[0])

    def _tell_status(self, scene: Scene) -> None:
        """Only a wait that may last is worth a line: a screen reader reads every one."""
        view, told = scene.view, self._status
        if scene.phase == "playing" and not (scene.missing or scene.own_place):
            in_round = view is not None and view.round == len(scene.sheet.rows)
            player = scene.players[view.turn] if view and in_round else None
            if view and player and (player.kind == "bot" or view.turn == scene.seat):
                self._status = ""
                return
        if scene.sheet.over or scene.phase == "over":
            return
        if self._said() != told:
            self._console.show(self._status)

    def _said(self) -> str:
        self._status = self._model.prompt(self._console.words)
        return self._status

    def _ask(self, asked: list[Question]) -> None:
        self._questions = list(map(gist, asked))
        self._has_question = any(not each.is_answered for each in asked)
        self._offers.stand([(each.text, self._moves.offers_of(each)) for each in asked])
        self._offers.on_no([self._moves.refusal_of(each) for each in asked if each.declining])
        if asked and self.scene.phase == "over":
            self._console.say("plain_or_quit")


def _terms(scene: Scene) -> object:
    return scene.sheet.rules, scene.hints, scene.arrange, scene.turn_seconds


def _seating(scene: Scene) -> object:
    return [player and (player.name, player.kind) for player in scene.players]


def _unready(scene: Scene) -> bool:
    me = None if scene.seat is None else scene.players[scene.seat]
    return scene.phase == "lobby" and me is not None and not me.ready
