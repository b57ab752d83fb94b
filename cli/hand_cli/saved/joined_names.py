"""Which names the owner has said are one player's."""

import json
from pathlib import Path

import msgspec

from hand_p2p.disk import write_whole
from hand_p2p.game.names import counted_under, name_key, with_join
from hand_p2p.rules.refusal import Refusal

FILE_NAME = "joined-names.json"


def joined_names(home: Path) -> dict[str, str]:
    """Each name, and the one that it counts under."""
    try:
        return msgspec.json.decode((home / FILE_NAME).read_bytes(), type=dict[str, str])
    except (OSError, msgspec.DecodeError):
        return {}


def join_names(home: Path, name: str, under: str) -> dict[str, str]:
    """With `under` empty, the name stands alone again."""
    joined = joined_names(home)
    if under and name_key(name) == name_key(counted_under(joined, under)):
        raise Refusal("league_same_name")
    return save_joined_names(home, with_join(joined, name, under))


def save_joined_names(home: Path, joined: dict[str, str]) -> dict[str, str]:
    home.mkdir(parents=True, exist_ok=True)
    write_whole(home / FILE_NAME, json.dumps(joined, ensure_ascii=False, indent=1).encode())
    return joined
