"""What earlier releases stored in other forms, as the records that say the same today."""

from collections.abc import Container, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, json
from msgspec.structs import replace

from hand_p2p.disk import stamps_in, write_whole
from hand_p2p.home import date_in, game_id, games_folder
from hand_p2p.league.decisions import Writes, go_on_in
from hand_p2p.league.endings import is_standing
from hand_p2p.league.leagues import Leagues
from hand_p2p.league.ledger import Joined, Stood
from hand_p2p.league.names import name_key
from hand_p2p.league.pad_json import id_by_start
from hand_p2p.league.part import Part
from hand_p2p.library.checker import Examined
from hand_p2p.rules.refusal import Refusal
from hand_protocol.text import NAME_CHARS_MAX, clean_text

JOINED_NAMES = "joined-names.json"
NAME_FILES = (JOINED_NAMES, "renamed.json")
# A folder or a zip that lacks this file is from a release in which every ending counted. It lists
# the games from that time whose endings have yet to be written down.
MARKER = "migration.json"


def earlier_files(home: Path) -> list[str]:
    """The first call is made before this release can add a game."""
    try:
        return json.decode((home / MARKER).read_bytes(), type=list[str])
    except FileNotFoundError:
        found = stamps_in(games_folder(home), (".handlog", ".json"))
        names = sorted(name for name in found if name.isprintable())
        note_earlier_files(home, names)
        return names
    except (OSError, DecodeError):
        return []


def note_earlier_files(home: Path, names: list[str]) -> None:
    with suppress(OSError):  # A read-only folder is migrated in memory, at each launch.
        home.mkdir(parents=True, exist_ok=True)
        write_whole(home / MARKER, json.encode(names))


def endings_that_counted(leagues: Leagues, heads: Container[str]) -> Iterator[Stood]:
    """Those of these copies that would no longer stand."""
    for held in leagues.games:
        for branch in (held.game.score, *held.game.others):
            is_ending = branch.sheet.over and branch.last.head in heads
            if is_ending and not is_standing(branch, ()):
                yield Stood(game=branch.last.id, ending=branch.key)


def continued_for_groups(leagues: Leagues, heads: Container[str]) -> Writes:
    """Going on with a game for a group did not use to give the group its earlier parts."""
    writes = Writes()
    for held in leagues.games:
        for group, share in held.groups.items():
            named = (part for part in share.game.parts if part.group and part.group.id == group)
            is_partial = share.may_send and share.game.parts != held.game.parts
            if is_partial and any(part.head in heads for part in named):
                writes |= go_on_in(leagues, held.game.ids[0], group)
    return writes


def joins_in(file_name: str, data: bytes, parts: Iterable[Part]) -> list[Joined]:
    """They have no time and no maker, so reading the file again writes the same records, and
    whatever the owner has said since stands."""
    try:
        if file_name == JOINED_NAMES:
            joins = [(*pair, None) for pair in json.decode(data, type=dict[str, str]).items()]
            return _clean(joins)
        renamed = json.decode(data, type=dict[str, dict[int, str]])
    except (DecodeError, UnicodeError):
        raise Refusal("ledger_unreadable") from None
    return _clean(
        (part.names[seat], name, part.id)
        for part in parts
        for seat, name in renamed.get(part.id[:16], {}).items()
        if 0 <= seat < len(part.names)
    )


def with_its_old_id(read: Examined, file_name: str) -> Examined:
    """A pad that was written by hand got its id from its date as that laptop's clock showed it.
    Ledgers know it by that id, and the file's name still has that date."""
    pad, named = read.pad, date_in(file_name)
    if not (pad and pad.date and pad.date.tzinfo and pad.is_edited and named):
        return read
    local = named.replace(second=pad.date.second, microsecond=pad.date.microsecond)
    old_id = id_by_start(local, pad.players, pad.rounds)
    if old_id[:8] != game_id(Path(file_name)):
        return read
    return Examined.of_pad(replace(pad, id=old_id))


def _clean(joins: Iterable[tuple[str, str, str | None]]) -> list[Joined]:
    cleaned = (
        Joined(clean_text(name, NAME_CHARS_MAX), clean_text(under, NAME_CHARS_MAX), only_in)
        for name, under, only_in in joins
    )
    return [j for j in cleaned if j.name and j.under and name_key(j.name) != name_key(j.under)]
