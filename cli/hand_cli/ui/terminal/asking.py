"""What the table asks of the player apart from a move, and what the player may ask of it."""

from functools import partial

from hand_cli.present.seat.asking import Question, gist
from hand_cli.ui.terminal.dialogs import Answer, ChoiceDialog
from hand_cli.ui.terminal.shell import Shell
from hand_cli.ui.terminal.stay import Stay


def question_dialog(shell: Shell, stay: Stay, question: Question) -> ChoiceDialog:
    # It may open in the middle of someone's typing, so the answer under Enter changes nothing.
    answers: list[Answer] = [(shell.words.say("terminal_not_now"), lambda: None)]

    def stands() -> bool:
        return gist(question) in map(gist, stay.model.questions(shell.words))

    answers += stay.answers_to(question)
    if question.declining:
        answers.append((question.decline, partial(stay.do, question.declining)))
    return ChoiceDialog(" ".join([question.text, *question.votes]), answers, stands)


def open_table_menu(shell: Shell, stay: Stay) -> None:
    """The ways of stepping away. Where there is only one, it is taken."""
    phase, items = stay.picture.phase, stay.model.menu(shell.words)
    if len(items) == 1:
        stay.do(items[0].request)
        return
    answers: list[Answer] = [(shell.words.say("terminal_stay"), lambda: None)]
    answers += [(item.label, partial(stay.do, item.request)) for item in items]
    title = shell.words.say("menu_title")
    shell.open(ChoiceDialog(title, answers, lambda: stay.picture.phase == phase))
