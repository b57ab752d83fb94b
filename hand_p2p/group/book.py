"""A group's book: a set of small records, merged by union and folded in one fixed order."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from functools import cached_property
from typing import Annotated

from msgspec import DecodeError, Meta, Struct, json

from hand_p2p.rules.house import SEATS_MAX, Rules
from hand_p2p.rules.refusal import Refusal
from hand_protocol.text import NAME_CHARS_MAX, clean_text

RECORDS_MAX = 40_000
GAMES_MAX = 10_000
RECORD_BYTES_MAX = 2048

GroupId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
GameId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
_Text = Annotated[str, Meta(max_length=NAME_CHARS_MAX)]


class Group(Struct, frozen=True):
    id: GroupId
    name: str


class _Made(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    at: Annotated[int, Meta(ge=0, le=2**33)] = 0
    by: _Text = ""  # Empty where any laptop would write the same record.


class Named(_Made, frozen=True, tag="name"):
    name: _Text


class Played(_Made, frozen=True, tag="game"):
    """Its `at` dates a game that has no date of its own."""

    game: GameId


class Joined(_Made, frozen=True, tag="join"):
    """A name counts under another, which is also how someone is renamed."""

    name: _Text
    under: _Text


class UsualRules(_Made, frozen=True, tag="rules"):
    rules: Rules


class Struck(_Made, frozen=True, tag="strike"):
    game: GameId


class Season(_Made, frozen=True, tag="season"):
    name: _Text
    first: date
    last: date


class Undone(_Made, frozen=True, tag="undo"):
    record: Annotated[str, Meta(max_length=16)]


Record = Named | Played | Joined | UsualRules | Struck | Season | Undone
_DECODER = json.Decoder(Record)


def id_of(record: Record) -> str:
    return hashlib.sha256(json.encode(record)).hexdigest()[:16]


def read_records(lines: bytes) -> tuple[list[Record], list[bytes]]:
    """The records, and the lines that are none that this release knows."""
    records, refused = [], []
    for line in filter(bytes.strip, lines.split(b"\n", RECORDS_MAX)[:RECORDS_MAX]):
        with suppress(DecodeError, Refusal, UnicodeError, RecursionError):
            if len(line) <= RECORD_BYTES_MAX and _is_sound(record := _DECODER.decode(line)):
                records.append(record)
                continue
        refused.append(line)
    return records, refused


def _is_sound(record: Record) -> bool:
    if isinstance(record, UsualRules):
        record.rules.check(SEATS_MAX - 1)
    names = [record.by, getattr(record, "name", "?"), getattr(record, "under", "?")]
    return all(names[1:]) and all(name == clean_text(name, NAME_CHARS_MAX) for name in names)


class Book:
    def __init__(self, records: Iterable[Record] = (), released: Iterable[str] = ()) -> None:
        self.records = frozenset(records)
        self.released = frozenset(
            released
        )  # This laptop's own word on which games are the group's.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Book) and (self.records, self.released) == (
            other.records,
            other.released,
        )

    @cached_property
    def in_order(self) -> list[Record]:
        return sorted(self.records, key=lambda record: (record.at, json.encode(record)))

    @cached_property
    def in_force(self) -> list[Record]:
        undone = {record.record for record in self.records if isinstance(record, Undone)}
        return [record for record in self.in_order if not undone or id_of(record) not in undone]

    @property
    def name(self) -> str:
        return next((r.name for r in reversed(self.in_force) if isinstance(r, Named)), "?")

    @property
    def rules(self) -> Rules | None:
        return next((r.rules for r in reversed(self.in_force) if isinstance(r, UsualRules)), None)

    @cached_property
    def games(self) -> dict[str, int]:
        """Each game's id, and when it began, or 0."""
        return {r.game: r.at for r in self.in_force if isinstance(r, Played)}

    @cached_property
    def struck(self) -> dict[str, Struck]:
        return {r.game: r for r in self.in_force if isinstance(r, Struck)}

    @property
    def joins(self) -> list[Joined]:
        return [record for record in self.in_force if isinstance(record, Joined)]

    @property
    def seasons(self) -> list[Season]:
        return list({r.name: r for r in self.in_force if isinstance(r, Season)}.values())

    def moment_after(self, now: int) -> int:
        """For a new record, which must follow those that were made on a faster clock."""
        latest = (record.at + 1 for record in self.records if not isinstance(record, Played))
        return min(max([now, *latest]), 2**33)

    def encode(self) -> bytes:
        return lines_of(self.in_order)


def lines_of(records: Iterable[Record]) -> bytes:
    return b"".join(json.encode(record) + b"\n" for record in records)
