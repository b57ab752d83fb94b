"""What the table asks of the player apart from a move, and what the player may ask of it."""

from functools import partial

from hand_cli.present.seat.asking import Question, gist
from hand_cli.present.seat.votes import has_agreed
from hand_cli.ui.terminal.dialogs import Answer, ChoiceDialog
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.visit import Visit
from hand_p2p.rules.intents import Autoplay, Drop, Intent, Leave, Stop

AUTOPLAY_LEVEL = "normal"


def question_dialog(shell: Shell, visit: Visit, question: Question) -> ChoiceDialog:
    # It may open in the middle of someone's typing, so the answer under Enter changes nothing.
    answers: list[Answer] = [(shell.words.say("terminal_not_now"), lambda: None)]

    def stands() -> bool:
        return gist(question) in map(gist, visit.model.questions(shell.words))

    answers += visit.answers_to(question)
    if question.declining:
        answers.append((question.decline, partial(visit.do, question.declining)))
    return ChoiceDialog(" ".join([question.text, *question.votes]), answers, stands)


def open_table_menu(shell: Shell, visit: Visit) -> None:
    """The ways of stepping away. Where nothing is at stake, it just gets up."""
    scene, say = visit.scene, shell.words.say
    if scene.phase in ("over", "forked", "closed") or scene.seat is None or scene.is_practice:
        visit.end()
        return

    def stands() -> bool:
        return visit.scene.phase == scene.phase

    def sending(key: str, intent: Intent) -> Answer:
        return say(key), partial(visit.send, intent)

    stay: Answer = (say("terminal_stay"), lambda: None)
    leave = sending("terminal_leave", Leave())
    if scene.phase == "lobby":
        text = say("terminal_close_table" if scene.hosting else "terminal_leave_table")
        shell.open(ChoiceDialog(text, [stay, (say("terminal_leave"), visit.end)], stands))
        return

    def confirm_leaving() -> None:
        shell.open(ChoiceDialog(say("terminal_leave_sure"), [stay, leave], stands))

    def confirm_drop(seat: int, name: str) -> None:
        answers = [(say("answer_wait"), stay[1]), sending("answer_drop_bot", Drop((seat,)))]
        text = say("terminal_drop_sure", name=name)
        shell.open(ChoiceDialog(text, answers, lambda: seat in visit.model.awaited))

    stopping = has_agreed(scene, "stop")
    answers = [
        stay,
        (say("terminal_pause"), visit.end),
        sending("terminal_autoplay_off", Autoplay(None))
        if scene.autoplay
        else sending("terminal_autoplay_on", Autoplay(AUTOPLAY_LEVEL)),
        sending("terminal_stop_withdraw" if stopping else "terminal_stop", Stop(not stopping)),
        (say("terminal_leave_for_good"), confirm_leaving),
    ]
    # Someone who is in reach and never moves holds the table up as much as one who is gone.
    for seat in visit.model.awaited:
        name = visit.sheet.names[seat]
        answers.append((say("terminal_propose_drop", name=name), partial(confirm_drop, seat, name)))
    shell.open(ChoiceDialog(say("terminal_step_away"), answers, stands))
