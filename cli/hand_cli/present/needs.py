"""'What do I need?' in words."""

from collections.abc import Sequence
from functools import lru_cache

from hand_cli.present.score_sheet import bonus_name
from hand_cli.present.words import Words
from hand_p2p.rules.needs import Way, is_near_the_end, is_out_of_reach, ways_to_lead
from hand_p2p.rules.sheet import Sheet


def needs_told(sheet: Sheet, seat: int | None, names: Sequence[str], words: Words) -> list[str]:
    """Empty before the last rounds."""
    if seat is None or seat in sheet.left or not is_near_the_end(sheet):
        return []
    ways, is_hopeless = _worked_out(sheet, seat)
    if not ways:
        return [words.say("need_nothing_can" if is_hopeless else "need_others_too")]
    title = words.say("need_to_lead")
    return [title, *(_told(way, names, words) for way in ways)]


@lru_cache(maxsize=16)
def _worked_out(sheet: Sheet, seat: int) -> tuple[list[Way], bool]:
    ways = ways_to_lead(sheet, seat)
    return ways, not ways and is_out_of_reach(sheet, seat)


def _told(way: Way, names: Sequence[str], words: Words) -> str:
    how = words.say("label_a_hand" if way.is_hand else "need_go_out")
    how = bonus_name(way.bonus, words) or how
    how = words.say("need_fed", how=how) if way.is_fed else how
    holdings = [
        words.say(
            "need_holds" if len(seats) == 1 else "need_hold_together",
            names=[names[seat] for seat in seats],
            points=points,
        )
        for seats, points in way.at_least
    ]
    return words.say("need_if" if holdings else "need_enough", how=how, holdings=holdings)
