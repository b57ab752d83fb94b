"""How long the table's clock gives a turn."""

from collections.abc import Sized

from hand_p2p.rules.sheet import Sheet

SUMMARY_SECONDS = 20


def allowance(turn_seconds: int, sheet: Sheet, turns_played: Sized) -> int:
    """A round's first turn begins while everyone is still reading the last one's score."""
    return turn_seconds + (SUMMARY_SECONDS if sheet.rows and not turns_played else 0)
