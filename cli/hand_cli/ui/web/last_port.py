"""The port on which each table's phones were last served, which an open page calls again."""

from contextlib import suppress
from pathlib import Path

from msgspec import DecodeError, Struct, json

from hand_p2p.disk import write_whole

_FILE_NAME = "phones.json"
_TABLES_KEPT = 8


class _Record(Struct):
    port: int = 0  # The latest.
    by_node: dict[int, int] = {}  # By the port for computers, which a resumed table keeps too.


def last_port(home: Path, node_port: int) -> int:
    record = _read(home)
    return record.by_node.get(node_port, record.port)


def note_port(home: Path, node_port: int, port: int) -> None:
    others = [each for each in _read(home).by_node.items() if each[0] != node_port]
    record = _Record(port, dict([*others, (node_port, port)][-_TABLES_KEPT:]))
    with suppress(OSError):  # The phones can scan the code again.
        write_whole(home / _FILE_NAME, json.encode(record), is_synced=False)


def _read(home: Path) -> _Record:
    try:
        return json.decode((home / _FILE_NAME).read_bytes(), type=_Record)
    except (OSError, DecodeError):
        return _Record()
