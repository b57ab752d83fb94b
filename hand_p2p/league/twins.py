"""Parts that have different ids and are one game all the same."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from hand_p2p.league.dates import moment_of
from hand_p2p.league.names import name_key
from hand_p2p.league.part import Part
from hand_p2p.rules.sheet import Row


class Twins:
    """Finds them without comparing each part with every other."""

    def __init__(self, parts: Iterable[Part] = ()) -> None:
        self._by_start: dict[object, dict[str, Part]] = defaultdict(dict)
        self._by_row: dict[object, dict[str, Part]] = defaultdict(dict)
        for part in parts:
            self.add(part)

    def add(self, part: Part) -> None:
        """A pad takes the place of its earlier self."""
        key = part.id if part.kind == "pad" else part.head
        if part.kind != "record" and part.sheet.rows:
            self._by_start[part.names, part.sheet.rows[0]][key] = part
        for place in _places(part) if part.kind == "pad" else ():
            self._by_row[place][key] = part

    def source_of(self, record: Part) -> Part | None:
        """A record has no id of the table that it was exported from, only its names and scores."""
        rows = record.sheet.rows
        starting = self._by_start.get((record.names, rows[0]), {}).values() if rows else ()
        fitting = (part for part in starting if part.sheet.rows[: len(rows)] == rows)
        return min(fitting, key=lambda part: part.id, default=None)

    def paused_logs_of(self, record: Part) -> list[Part]:
        """Copies of its table's log that stop before it does."""
        rows = record.sheet.rows
        starting = self._by_start.get((record.names, rows[0]), {}).values() if rows else ()
        paused = (part for part in starting if part.kind == "log" and not part.sheet.over)
        return [part for part in paused if rows[: len(part.sheet.rows)] == part.sheet.rows]

    def pads_like(self, pad: Part) -> list[Part]:
        """Those with its date, its players and most of its rounds."""
        near = {id: p for place in _places(pad) for id, p in self._by_row.get(place, {}).items()}
        return [near[id] for id in sorted(near) if has_most_rounds_of(pad, near[id])]


def has_most_rounds_of(one: Part, other: Part) -> bool:
    """Of a game's two rounds one is not most, so a single number that differs is allowed too."""
    ours, theirs = ([*map(_entered, part.sheet.rows)] for part in (one, other))
    if not one.sheet.over:  # The other may have gone on since.
        theirs = theirs[: len(ours)]
    if not other.sheet.over:
        ours = ours[: len(theirs)]
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    same = sum(block.size for block in blocks)
    pairs = (pair for rows in zip(ours, theirs, strict=False) for pair in zip(*rows, strict=False))
    is_one_slip = len(ours) == len(theirs) and sum(a != b for a, b in pairs) == 1
    return 2 * same > max(len(ours), len(theirs)) or (same > 0 and is_one_slip)


def _entered(row: Row) -> tuple[int | None, ...]:
    """Without the totals, which one correction changes in every later row."""
    return row.winner, *row.penalties


def _places(pad: Part) -> Iterator[object]:
    table = (moment_of(pad.date), *map(name_key, pad.names))
    return ((table, _entered(row)) for row in pad.sheet.rows)
