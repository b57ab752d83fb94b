"""The phones that have been here, kept so that they find their seats again after a restart.

A phone makes its own secret, and only its hash is kept. So nothing on this computer's disk or
screen is a link to a friend's hand.
"""

import hashlib
import logging
import time
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from hand_p2p.home import EVENING_SECONDS
from hand_p2p.peer.screens import OWNER

ENTRIES_KEPT = 64

_V = TypeVar("_V")


class _Record(Struct):
    port: int = 0  # A page that is still open on a phone calls this port again.
    shared_table: str = ""  # The last one at which this screen showed no hand.
    admitted: dict[str, float] = {}  # When each phone last came.
    seats: dict[str, str] = {}  # The phone that holds each seat, by the seat's salt in hex.


class PhoneBook:
    def __init__(self, home: Path) -> None:
        self._path = home / "phones.json"
        try:
            self._record = msgspec.json.decode(self._path.read_bytes(), type=_Record)
        except (OSError, msgspec.DecodeError):
            self._record = _Record()  # The phones can scan the code again, and claim their seats.

    @property
    def port(self) -> int:
        return self._record.port

    def is_shared(self, table: str) -> bool:
        return "" != table == self._record.shared_table

    def is_admitted(self, phone: str) -> bool:
        """The code is asked for once in an evening."""
        return abs(time.time() - self._record.admitted.get(phone, 0)) < EVENING_SECONDS

    def holder_of(self, salt: bytes) -> str | None:
        return self._record.seats.get(salt.hex())

    def admit(self, phone: str) -> None:
        self._record.admitted = _latest(self._record.admitted, phone, time.time())
        self._save()

    def seat(self, phone: str, salt: bytes) -> None:
        self._record.seats = _latest(self._record.seats, salt.hex(), phone)
        self._save()

    def free_owners_seat(self) -> None:
        if self._record.seats.pop(OWNER.hex(), None):
            self._save()

    def note(self, port: int, shared_table: str) -> None:
        if (port, shared_table) != (self._record.port, self._record.shared_table):
            self._record.port, self._record.shared_table = port, shared_table
            self._save()

    def _save(self) -> None:
        fresh = self._path.with_suffix(".new")
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            fresh.write_bytes(msgspec.json.encode(self._record))
            fresh.replace(self._path)
        except OSError as error:
            logging.getLogger(__name__).info("The phones were not saved: %s", error)


def phone_id(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _latest(entries: dict[str, _V], key: str, value: _V) -> dict[str, _V]:
    older = [entry for entry in entries.items() if entry[0] != key]
    return dict([*older, (key, value)][-ENTRIES_KEPT:])
