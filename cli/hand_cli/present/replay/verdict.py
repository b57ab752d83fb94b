"""What checking a saved game has shown, and what it has not."""

from typing import TYPE_CHECKING

from hand_cli.present.words import Words

if TYPE_CHECKING:
    from hand_p2p.game.audit import SavedGame


def verdict(saved: "SavedGame", words: Words) -> str:
    """For a game that has passed every check."""
    carried = len(saved.replay.record.carried)
    if not saved.signed:
        told = [words.say("proofs_unsigned")]
    else:
        told = [words.say("proofs_checked_here" if carried else "proofs_checked")]
    if carried:
        told.append(words.say("proofs_carried", count=carried))
    if any(note.changes for note in saved.reseats):
        told.append(words.say("proofs_removed"))
    if saved.steps_after_end:
        told.append(words.say("proofs_after_end"))
    return " ".join(told)
