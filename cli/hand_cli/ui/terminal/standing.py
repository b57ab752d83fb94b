"""The score sheet at a live table: between rounds, on request, and at the end with the rematch."""

from functools import partial

from rich.text import Text

from hand_cli.present.narration import tell_cheat
from hand_cli.present.questions import questions, status
from hand_cli.ui.terminal import ink
from hand_cli.ui.terminal.chat import chat_key
from hand_cli.ui.terminal.keys import Key
from hand_cli.ui.terminal.sheet import SheetPage
from hand_cli.ui.terminal.visit import Visit
from hand_p2p.rules.intents import Again
from hand_p2p.rules.round import Round

UNATTENDED_SECONDS = 10  # A watcher's screen, or one that a bot plays, goes back by itself.


class StandingPage(SheetPage):
    def __init__(self, visit: Visit, *, asked_for: bool) -> None:
        super().__init__(lambda: visit.sheet)
        self._visit = visit
        self._table = visit.scene.table
        self._unattended = not asked_for and (visit.scene.seat is None or visit.scene.autoplay)

    def on_mount(self) -> None:
        if self._unattended:
            self.set_timer(UNATTENDED_SECONDS, partial(self.shell.soon, self._time_up))

    def _time_up(self) -> None:
        if self.shell.top is self and self._visit.scene.phase == "playing":
            self.shell.close(self)

    def follow(self) -> None:
        if self._visit.scene.table != self._table:
            self.shell.close(self)

    def last_round(self) -> Round | None:
        return self._visit.scene.last_round

    def keys(self) -> list[Key]:
        visit = self._visit
        ended = visit.scene.phase != "playing"
        again = [
            Key("y", partial(visit.send, answer.intent), "again")
            for question in questions(visit.scene, self.words)
            for answer in question.answers
            if isinstance(answer.intent, Again)
        ]
        leave = [Key("q", visit.end, "leave")] * ended
        return [*again, *leave, *super().keys(), chat_key(self, visit)]

    def remarks(self, width: int) -> list[Text]:
        scene, words = self._visit.scene, self.words
        told = [(tell_cheat(cheat, words), ink.ALERT) for cheat in scene.cheats]
        if scene.phase != "over":
            told.append((status(scene, words), ink.GOLD if self._visit.draft.turn else ink.PLAIN))
        elif self._visit.tally.games > 1:
            told.append((self._visit.tally.told(words), ink.PLAIN))
        if scene.phase != "playing":
            names = self._visit.sheet.names
            for vote in scene.votes:
                if vote.about == "again" and vote.agreed:
                    agreed = [names[seat] for seat in vote.agreed]
                    told.append((words.say("told_vote_again", agreed=agreed), ink.PLAIN))
            told += [(question.text, ink.BOLD) for question in questions(scene, words)]
        return [line for text, style in told for line in ink.wrapped(text, width, style)]
