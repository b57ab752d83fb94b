"""The port on which phones were last served. A page that is still open calls it again."""

from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json

from hand_p2p.disk import write_whole

_FILE_NAME = "phones.json"


class _Record(Struct):
    port: int = 0


def last_port(home: Path) -> int:
    try:
        return json.decode((home / _FILE_NAME).read_bytes(), type=_Record).port
    except (OSError, DecodeError):
        return 0


def note_port(home: Path, port: int) -> None:
    with suppress(OSError):  # The phones can scan the code again.
        write_whole(home / _FILE_NAME, json.encode(_Record(port)), is_synced=False)
