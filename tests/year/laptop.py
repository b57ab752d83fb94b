"""A real library in a real folder, with a wrong clock, a zone of its own, and a disk that fails."""

import errno
import os
import time
from contextlib import contextmanager
from datetime import datetime
from unittest.mock import patch

from hand_p2p import disk
from hand_p2p.library.library import Library

ZONES = ("UTC", "AST-3", "HST10", "IST-5:30", "NZST-12")


class Killed(BaseException):
    pass


class Laptop:
    at_work = None  # The one whose library was called last.

    def __init__(self, name, home, random, true_time):
        self.name, self.home, self._true_time = name, home, true_time
        self._zone = random.choice(ZONES)
        self._clock_error = random.choice([0, 0, 300, -7200, 3 * 86400, -400 * 86400])
        self.room = None  # How many more writes the disk takes.
        self.fuse = None  # How many more writes until it is killed.
        self.restart()

    def __repr__(self):
        return f"{self.name}'s laptop"

    def restart(self):
        self.fuse, self.library = None, _LibraryAt(self)

    def clock(self):
        return self._true_time() + self._clock_error

    def now(self):
        self.wake()
        return datetime.fromtimestamp(self.clock()).astimezone()

    def wake(self):
        Laptop.at_work = self
        if os.environ.get("TZ") != self._zone:
            os.environ["TZ"] = self._zone
            time.tzset()

    def sync(self):
        if self.fuse is not None:
            self.fuse -= 1
            if self.fuse < 0:
                raise Killed
        if self.room is not None:
            self.room -= 1
            if self.room < 0:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


class _LibraryAt(Library):
    def __init__(self, laptop):
        super().__init__(laptop.home, laptop.clock)
        self._laptop = laptop

    def scan(self):
        self._laptop.wake()
        super().scan()

    def writing(self):
        self._laptop.wake()
        return super().writing()

    def publish(self):
        self._laptop.wake()
        return super().publish()


@contextmanager
def failing_disks():
    """Each write asks its laptop in place of being synced, which also saves the time."""
    try:
        with (
            patch.dict(os.environ),
            patch.object(disk, "sync", lambda _: Laptop.at_work and Laptop.at_work.sync()),
            patch.object(disk, "sync_folder", lambda _: None),
        ):
            yield
    finally:
        Laptop.at_work = None
        time.tzset()
