"""A computer's files, on a disk that loses what was not synced when the power fails."""

from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import PurePath

from hand_p2p.peer import effects
from hand_p2p.peer.events import FilesOpened, LobbyOpened
from hand_p2p.peer.files.kept_lobby import KeptLobby
from hand_p2p.peer.files.seat_file import SeatFile, SeatNotes
from hand_p2p.peer.play.reopening import SideFiles, reopened
from hand_protocol.log.files import LOG_MAGIC, block, header, read_blocks
from hand_protocol.sync.effects import Append, SetAside


@dataclass
class GameFiles:
    seat: SeatFile | None
    log: bytes = header(LOG_MAGIC)
    notes: SeatNotes = field(default_factory=SeatNotes)
    drafts: bytes = b""
    evidence: list = field(default_factory=list)

    @property
    def steps(self):
        return read_blocks(self.log, LOG_MAGIC)[0]


class Disk:
    def __init__(self, world, risk):
        """`risk` is called where the power may fail."""
        self.games = {}
        self.evening = b""
        self.lobby = None  # With the table that it follows.
        self._world = world
        self._risk = risk
        self._unsynced = None
        self._copied = {}

    def backup(self):
        return deepcopy(self.games)

    def copy_logs_to(self, home, but=""):
        """To where a node would have written them, for the library."""
        for table, files in self.games.items():
            if table.hex() != but and files.steps and self._copied.get(table) != files.log:
                self._copied[table] = files.log
                (home / "games").mkdir(exist_ok=True)
                (home / "games" / f"played_{_path(table)}").write_bytes(files.log)

    def reopen(self):
        """The lobby, or else the last game that can be resumed, or None."""
        if self.lobby:
            table, kept = self.lobby
            last = self._reopen_game()
            is_newer = last and next(reversed(self.games)) != table
            if not is_newer:
                return LobbyOpened(KeptLobby.decode(kept.encode(), ""), last)
        return self._reopen_game()

    def _reopen_game(self):
        for table, files in reversed(self.games.items()):
            if files.seat is not None:
                steps, end = read_blocks(files.log, LOG_MAGIC)
                files.log = files.log[:end]
                beside = SideFiles(files.notes.encode(), files.drafts, files.evidence)
                return reopened(files.seat, _path(table), steps, beside)
        return None

    def store(self, table, write):
        files = self.games.get(table)
        match write:
            case effects.Create(seat):
                self.games[table] = GameFiles(seat)
                return FilesOpened(seat, _path(table))
            case Append(steps):
                self._unsynced = files, b"".join(map(block, steps))
                self._risk()
                files.log += self._unsynced[1]
                self._unsynced = None
            case SetAside(length):
                files.log = header(LOG_MAGIC) + b"".join(map(block, files.steps[:length]))
            case effects.KeepSeat(seat):
                files.seat = seat
            case effects.SaveDrafts(data):
                files.drafts = data
            case effects.KeepEvening(evening):
                self.evening = evening.encode()
            case effects.KeepLobby(kept):
                self.lobby = kept and (table, kept)
            case effects.SaveAddresses(seat, notes):
                files.seat, files.notes = seat, notes
            case effects.KeepEvidence(_, data):
                files.evidence.append(data)
            case effects.ForgetSeat():
                files.seat = None
            case effects.CloseFiles(discard=True):
                del self.games[table]
        return None

    def lose_power(self):
        """Of what was written and not synced, any first part may survive."""
        if self._unsynced:
            (files, data), self._unsynced = self._unsynced, None
            kept = data[: self._world.random.randint(0, len(data))]
            self._world.counts["unsynced writes lost or torn"] += kept != data
            files.log += kept


def _path(table):
    return PurePath(f"{table[:4].hex()}.handlog")
