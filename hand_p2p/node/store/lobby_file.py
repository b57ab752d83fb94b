"""The file from which a lobby is resumed."""

from contextlib import suppress
from pathlib import Path

from hand_p2p.disk import lock_seat, write_whole
from hand_p2p.peer.files.kept_lobby import KeptLobby


class LobbyFile:
    def __init__(self, path: Path, *, locks: bool) -> None:
        """One that follows a game shares that game's lock."""
        self._path = path
        self._lock = lock_seat(path) if locks else None

    def read(self) -> KeptLobby:
        return KeptLobby.decode(self._path.read_bytes(), self._path)

    def write(self, kept: KeptLobby) -> None:
        write_whole(self._path, kept.encode())

    def delete(self) -> None:
        self._path.unlink(missing_ok=True)
        self.close()

    def close(self) -> None:
        if self._lock:
            self._lock.release()
            with suppress(OSError):
                self._path.with_suffix(".lock").unlink()
