"""The score sheet as lines of text."""

from collections.abc import Iterator, Sequence

from hand_cli.output import columns
from hand_cli.present.score_sheet import ScoreSheet
from hand_cli.present.words import Words

Line = tuple[str, Sequence[int]]


def sheet_lines(sheet: ScoreSheet, words: Words, rounds_max: int | None = None) -> list[str]:
    rounds: list[Line] = [
        (f"{words.say('sheet_round')} {row.number}", row.scores)
        for row in sheet.rows[-(rounds_max or 0) :]
    ]
    burns = (
        f"{words.say('sheet_round')} {row.number}: {words.listing([name, note])}"
        for row in sheet.rows[-(rounds_max or 0) :]
        for name, note in zip(sheet.names, row.notes, strict=True)
        if note
    )
    lines = [*_grid([*rounds, *_sums(sheet, words)], sheet, words), *burns, *_notes(sheet, words)]
    return [words.say("sheet_title"), *(f"  {line}" for line in lines)]


def standing_lines(sheet: ScoreSheet, words: Words) -> list[str]:
    """The sheet without its rounds."""
    return [*_sentences(_sums(sheet, words), sheet, words), *_notes(sheet, words)]


def _sums(sheet: ScoreSheet, words: Words) -> list[Line]:
    points = [] if sheet.points is None else [(words.say("sheet_points"), sheet.points)]
    return [(words.say("sheet_total"), sheet.totals), *points]


def _grid(lines: list[Line], sheet: ScoreSheet, words: Words) -> list[str]:
    names = _names(sheet, words)
    # Columns mean nothing when read aloud, and right-to-left names would swap places above them.
    if words.spell_cards or words.lang != "en" or not "".join(names).isascii():
        return _sentences(lines, sheet, words)
    return columns([["", *names], *([title, *map(str, scores)] for title, scores in lines)])


def _sentences(lines: list[Line], sheet: ScoreSheet, words: Words) -> list[str]:
    def told(scores: Sequence[int]) -> Iterator[str]:
        for name, score in zip(_names(sheet, words), scores, strict=True):
            yield words.say("plain_score", name=name, score=score)

    return [f"{title}: {words.listing(told(scores))}" for title, scores in lines]


def _names(sheet: ScoreSheet, words: Words) -> list[str]:
    return [
        words.say("seat_left", name=name) if seat in sheet.left else name
        for seat, name in enumerate(sheet.names)
    ]


def _notes(sheet: ScoreSheet, words: Words) -> Iterator[str]:
    for team in sheet.teams:
        names = [sheet.names[seat] for seat in team.seats]
        yield words.say("sheet_team", names=names, total=team.total)
    if sheet.pot is not None:
        yield words.say("sheet_pot", pot=sheet.pot)
    yield sheet.caption
    yield from sheet.notes
