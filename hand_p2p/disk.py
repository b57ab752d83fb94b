"""Writing files so that a crash cannot tear them, and keeping two processes off one seat."""

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hand_p2p.rules.refusal import Refusal

if TYPE_CHECKING:
    from filelock import BaseFileLock

SCANNER_PAUSES_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.5, 1)

Stamp = tuple[int, int, int]  # It differs once a file has changed.


@contextmanager
def refusing_disk_errors(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_closed = isinstance(error, PermissionError) or error.errno == errno.EROFS
        code = "folder_read_only" if is_closed else "cannot_save"
        raise Refusal(code, path=str(home), reason=error.strerror or str(error)) from None


def check_writable(folder: Path, *, is_private: bool) -> None:
    """Raises `OSError`."""
    folder.mkdir(mode=0o700 if is_private else 0o777, parents=True, exist_ok=True)
    probe = folder / f"{os.getpid()}.new"
    probe.touch()
    with suppress(OSError):
        probe.unlink()


def lock_seat(path: Path) -> "BaseFileLock":
    """Two processes on one seat would sign two histories."""
    from filelock import FileLock, Timeout  # Not at launch, since it loads asyncio.

    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise Refusal("seat_in_use") from None
    return lock


def lock_folder(home: Path) -> "BaseFileLock":
    """Held for one write, so that two programs cannot each merge into the same file."""
    from filelock import FileLock

    home.mkdir(parents=True, exist_ok=True)
    return FileLock(home / "library.lock")


def stamp_of(stat: os.stat_result) -> Stamp:
    return stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns


def stamps_in(folder: Path, endings: tuple[str, ...]) -> dict[str, Stamp]:
    """By name. Hidden files are a file manager's, and are left out."""
    stamps = {}
    with suppress(OSError), os.scandir(folder) as files:
        for file in files:
            with suppress(OSError):
                if file.name.endswith(endings) and not file.name.startswith("."):
                    stamps[file.name] = stamp_of(file.stat())
    return stamps


def append_whole(path: Path, lines: bytes) -> None:
    """They start on a new line, in case a crash tore the last. A full disk leaves none of them."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        return write_whole(path, lines, mode=0o666)
    with path.open("r+b", buffering=0) as file:
        end, data = file.seek(0, os.SEEK_END), b"\n" + lines
        try:
            while file.tell() < end + len(data):
                file.write(data[file.tell() - end :])
            return sync(file.fileno())
        except OSError:
            file.truncate(end)
            raise


def write_whole(
    path: Path,
    data: bytes,
    mode: int = 0o600,
    *,
    is_synced: bool = True,
    by_way_of: Path | None = None,
) -> None:
    """After a crash the file is the old one or the new one, and never part of each."""
    fresh = by_way_of or path.with_suffix(f".{os.getpid()}.new")  # Two programs may share a folder.
    try:
        with open(fresh, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            if is_synced:
                sync(file.fileno())
        _put_in_place(fresh, path)
    except OSError:
        with suppress(OSError):
            fresh.unlink()
        raise
    if is_synced:
        sync_folder(path.parent)


def _put_in_place(fresh: Path, path: Path) -> None:
    """On Windows a file cannot be renamed while a virus scanner is reading it."""
    for pause in SCANNER_PAUSES_SECONDS if sys.platform == "win32" else ():
        with suppress(PermissionError):
            fresh.replace(path)
            return
        time.sleep(pause)
    fresh.replace(path)


def sync(descriptor: int) -> None:
    """On macOS `fsync` leaves the data in the drive's own cache. Not every drive can do better."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """A new name is durable only once its folder is. Windows and some file systems cannot."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        with suppress(OSError):
            os.fsync(descriptor)
        os.close(descriptor)
