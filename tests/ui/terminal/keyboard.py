"""A player who uses nothing but keys."""

from hand_cli.present.seat.ways import fitting
from hand_cli.ui.terminal.dialogs import ChoiceDialog


async def play_round(terminal):
    """Play until the score sheet has one more row. Returns the number of turns played."""
    await terminal.shows("Your hand")
    visit, turns = terminal.app.stay, 0
    rows = len(visit.model.scene.sheet.rows)
    while True:
        await terminal.until(lambda: visit.draft.turn or len(visit.model.scene.sheet.rows) > rows)
        if len(visit.model.scene.sheet.rows) > rows:
            return turns
        await play_turn(terminal)
        turns += 1


async def play_turn(terminal):
    """Draw, lay all that can be laid, and throw the last card that is in no meld."""
    visit = terminal.app.stay
    draft = visit.draft

    async def press(*keys):
        await terminal.press(*keys)
        while isinstance(terminal.app.top, ChoiceDialog):
            await terminal.press("enter")

    if draft.turn.needs_card:
        await press("d")
        await terminal.until(lambda: draft.turn and not draft.turn.needs_card)
    await press("a")
    _, points, minimum = draft.opening or (0, 0, 0)
    if draft.bunches and points >= minimum and not draft.turn.discard_only:
        await press("m")
    while fits := [card for card in draft.hand if fitting(draft.turn, (card,))]:
        await terminal.pick(fits[0])
        await press("l")
    asked = visit.model.scene.question
    await press("end", "x")
    await terminal.until(lambda: visit.model.scene.question != asked)
