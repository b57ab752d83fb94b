"""What the table asks of the player apart from a move, and what the player may ask of it."""

from functools import partial

from hand_cli.present.seat.asking import Question, gist
from hand_cli.ui.terminal.dialogs import Answer, ChoiceDialog
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.visit import Visit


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
    """The ways of stepping away. Where there is only one, it is taken."""
    phase, items = visit.scene.phase, visit.model.menu(shell.words)
    if len(items) == 1:
        visit.do(items[0].request)
        return
    stay: Answer = (shell.words.say("terminal_stay"), lambda: None)
    answers: list[Answer] = [stay]
    answers += [(item.label, partial(visit.do, item.request)) for item in items]
    title = shell.words.say("menu_title")
    shell.open(ChoiceDialog(title, answers, lambda: visit.scene.phase == phase))
