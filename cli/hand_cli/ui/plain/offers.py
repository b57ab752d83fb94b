"""Questions that are answered with a number, or with yes."""

from collections.abc import Awaitable, Callable, Sequence

from hand_cli.ui.plain.console import Console
from hand_cli.ui.plain.vocabulary import is_word, read_number
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain

Deed = Callable[[], Awaitable[None]]
Offer = tuple[str, Deed]


class Offers:
    """The table's questions stand until they are settled. A command's own last for one line."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._standing: list[Deed] = []
        self._choices: list[Deed] = []
        self._confirmable: Deed | None = None
        self._refusals: list[Deed] = []

    def stand(self, questions: Sequence[tuple[str, Sequence[Offer]]]) -> None:
        self._standing, self._choices = [], []
        for text, choices in questions:
            self._list(text, choices, self._standing)

    def on_no(self, refusals: Sequence[Offer]) -> None:
        """What "no" says to the standing questions."""
        self._refusals = [deed for _, deed in refusals]
        for label in dict(refusals):
            self._console.say("plain_no_choice", label=label)

    def choose(self, text: str, choices: Sequence[Offer]) -> None:
        self._choices = []
        if len(choices) == 1:
            self.confirm(text, choices)
        else:
            self._list(text, choices, self._choices)

    def confirm(self, text: str, choices: Sequence[Offer]) -> None:
        """Yes is the first of them, and any others have numbers."""
        (label, self._confirmable), *others = choices
        self._choices = []
        self._console.show(*text.splitlines())
        self._console.say("plain_yes_choice", label=label)
        self._list("", others, self._choices)

    def withdraw(self) -> None:
        self._choices, self._confirmable = [], None

    async def answer(self, line: str) -> bool:
        """False if the line is no answer, but a command."""
        deeds, confirmable = self._choices or self._standing, self._confirmable
        refusals = [] if self._choices or confirmable else self._refusals
        self.withdraw()
        if is_word(line, "no") and refusals:
            for refuse in refusals:
                await refuse()
            self._console.say("plain_no_sent")
        elif is_word(line, "no"):
            self._console.say("plain_never_mind")
        elif is_word(line, "yes") and confirmable:
            await confirmable()
        elif is_word(line, "yes") or plain(line).isdecimal():
            if not deeds:
                raise Refusal("plain_nothing_asked")
            only = is_word(line, "yes") and len(deeds) == 1
            self._choices = deeds  # A slip of the finger leaves the question open.
            deed = deeds[0 if only else read_number(line, len(deeds)) - 1]
            self._choices = []
            await deed()
        else:
            return False
        return True

    def _list(self, text: str, choices: Sequence[Offer], deeds: list[Deed]) -> None:
        self._console.show(*text.splitlines())
        for label, deed in choices:
            deeds.append(deed)
            self._console.say("plain_choice", number=len(deeds), label=label)
