"""From the files that are held to the rows of a snapshot."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from hand_p2p.game.errors import as_refusal
from hand_p2p.game.fold import start_chain
from hand_p2p.game.naming import marked_players
from hand_p2p.home import (
    date_in,
    first_lobbies,
    game_id,
    is_from_this_evening,
    last_played,
    lobby_path,
    seat_path,
)
from hand_p2p.league.branch import Branch
from hand_p2p.league.dates import moment_of
from hand_p2p.league.leagues import Leagues
from hand_p2p.league.ledger import Group
from hand_p2p.league.names import name_key
from hand_p2p.league.part import Part
from hand_p2p.league.whole_game import WholeGame
from hand_p2p.library.copies import Copy
from hand_p2p.library.fault import Fault
from hand_p2p.library.file_index import FileIndex, HeldFile
from hand_p2p.library.ledger_files import LedgerFiles
from hand_p2p.library.snapshot import UNDATED, GameEntry, GroupEntry, shown_date
from hand_p2p.rules.refusal import Refusal
from hand_protocol.text import NAME_CHARS_MAX, clean_text


def game_entries(
    home: Path, index: FileIndex, copies: Sequence[Copy], leagues: Leagues, seats: set[str]
) -> list[GameEntry]:
    """The newest first. `seats` are the names, without an ending, of the logs that have one."""
    played = {name: -place for place, name in enumerate(last_played(home))}

    def recency(path: Path) -> tuple[int, str]:
        return played.get(path.name, -len(played)), path.name

    by_head, by_id = {copy.part.head: copy for copy in copies}, defaultdict(list)
    for file, part in index.sound():
        by_id[part.id].append((file, part))
    entries = []
    for held in leagues.games:
        game, score = held.game, held.game.score
        files = [each for id in game.ids for each in by_id.get(id, ())]
        resumable = (f.path for f, part in files if _may_resume(f, part, game, seats))
        resumes = tuple(sorted(resumable, key=recency, reverse=True))
        path = by_head[score.last.head].path
        entry = GameEntry(
            path,
            game_id(path),
            shown_date(game.date),
            score,
            game,
            paths={part.head: by_head[part.head].path for part in game.parts},
            files=tuple(file.path for file, _ in files),
            resumes=resumes,
            overtaken=tuple(file.path for file, part in files if _is_overtaken(part, game)),
            has_left=bool(resumes) and has_left(home, resumes[0]),
            is_checked=all(by_head[part.head].is_checked for part in score.parts),
            groups=tuple(held.groups),
            is_struck=held.is_struck,
        )
        entries.append(entry)
    broken = [file for file in index.held.values() if not file.sound_part]
    missing = {f"{stem}.handlog" for stem in seats} - index.held.keys() - index.unread.keys()
    lost = [index.folder / name for name in missing]
    lost += [file.path for file in broken if file.path.stem in seats]
    entries = _with_lost_logs(home, lost, entries)
    resumed = {path for entry in entries for path in entry.resumes}
    entries += [_refused(file) for file in broken if file.path not in resumed]
    entries.sort(key=lambda entry: (entry.date, recency(entry.path)), reverse=True)
    return [*_lobbies(home), *entries]


def _may_resume(file: HeldFile, part: Part, game: WholeGame, seats: Container[str]) -> bool:
    if part.kind == "pad":
        return part.id == game.score.last.id and not game.score.sheet.over
    if not seats or file.path.stem not in seats:
        return False
    if part.sheet.over:  # For its last sheet, and a rematch.
        return is_from_this_evening(file.path)
    return not _is_overtaken(part, game)


def _is_overtaken(part: Part, game: WholeGame) -> bool:
    score = game.score
    is_current = part.id == score.last.id or len(part.sheet.rows) >= len(score.sheet.rows)
    return not part.sheet.over and (score.sheet.over or not is_current)


def has_left(home: Path, log: Path) -> bool:
    with suppress(OSError):
        notes = seat_path(home, log).with_suffix(".notes").read_bytes()
        from hand_p2p.peer.files.seat_file import SeatNotes  # Slow to import, and seldom needed.

        return SeatNotes.decode(notes).has_left
    return False


def _with_lost_logs(home: Path, logs: list[Path], entries: list[GameEntry]) -> list[GameEntry]:
    """Resuming one fetches it from the others. If another copy is here, it is that game's seat."""
    for log in logs:
        if (start := _start_of(seat_path(home, log))) is None:
            continue
        same = (at for at, each in enumerate(entries) if each.game and start.id in each.game.ids)
        if (at := next(same, None)) is None:
            date = date_in(log.name) or UNDATED
            entry = GameEntry(log, game_id(log), date, Branch.of(start), is_lost=True)
            entries.append(replace(entry, files=(log,), resumes=(log,)))
        elif (entry := entries[at]).may_go_on:
            entries[at] = replace(entry, files=(*entry.files, log), resumes=(*entry.resumes, log))
    return entries


def _refused(file: HeldFile) -> GameEntry:
    fault = file.fault or Fault.behind(file.error or Refusal("not_a_game"))
    date = shown_date((file.part and file.part.date) or date_in(file.path.name))
    entry = GameEntry(file.path, game_id(file.path), date, None, files=(file.path,), fault=fault)
    return replace(entry, error=file.error or fault.headline)


def _lobbies(home: Path) -> Iterator[GameEntry]:
    for log in first_lobbies(home):
        from hand_p2p.peer.files.kept_lobby import KeptLobby  # Slow to import, and seldom needed.

        path = lobby_path(home, log)
        with suppress(OSError, Refusal):
            scene = KeptLobby.decode(path.read_bytes(), path).lobby.scene(())
            seated = enumerate(filter(None, scene.players))
            start = Part(tuple(replace(player, served_by=at) for at, player in seated), scene.sheet)
            date = datetime.fromtimestamp(path.stat().st_mtime)
            yield GameEntry(
                log, "", date, Branch.of(start), resumes=(log,), is_lost=True, is_lobby=True
            )


def _start_of(seat_file: Path) -> Part | None:
    from hand_p2p.peer.files.seat_file import SeatFile

    try:
        with as_refusal():
            chain = start_chain(SeatFile.decode(seat_file.read_bytes(), seat_file).charter)
    except (Refusal, OSError):
        return None
    sheet, players = chain.fold.game.sheet, marked_players(chain.roster, chain.charter)
    return Part(players, sheet, carried=len(sheet.rows), id=chain.table.hex())


def group_entries(ledgers: LedgerFiles, leagues: Leagues) -> list[GroupEntry]:
    """A group whose ledger has lost its records goes by the name that its games have for it."""
    named = {p.group.id: p.group.name for h in leagues.games for p in h.game.parts if p.group}
    active = {id: moment_of(held.game.date) for held in leagues.games for id in held.groups}
    namesakes, entries = defaultdict(list), []
    for id in ledgers.groups:
        ledger = ledgers.ledgers[id]
        name = ledger.name or clean_text(named.get(id, ""), NAME_CHARS_MAX) or id[:8]
        entry = GroupEntry(Group(id, name), name, ledger.rules, is_left=not ledgers.is_kept(id))
        founding = ledger.founding
        made = (founding.at, founding.by) if founding else (float("inf"), "")
        namesakes[name_key(name), entry.is_left].append((made, id, entry))
        active[id] = max(active.get(id, 0), ledger.next_moment)
    for same in map(sorted, namesakes.values()):
        makers = [by for (_, by), _, _ in same]
        for (_, by), id, entry in same:
            if len(same) > 1:
                label = f"{entry.label} ({by if by and makers.count(by) == 1 else id[:4]})"
                entry = replace(entry, label=label, older="" if id == same[0][1] else same[0][1])
            entries.append(entry)
    return sorted(entries, key=lambda entry: (-active[entry.group.id], entry.group.id))
