"""Which names the owner has said are one player's."""

import json
from pathlib import Path

import msgspec

from hand_p2p.disk import write_whole
from hand_p2p.game.names import name_key
from hand_p2p.rules.refusal import Refusal

_FILE_NAME = "joined-names.json"


def joined_names(home: Path) -> dict[str, str]:
    """Each name, and the one that it counts under."""
    try:
        return msgspec.json.decode((home / _FILE_NAME).read_bytes(), type=dict[str, str])
    except (OSError, msgspec.DecodeError):
        return {}


def join_names(home: Path, name: str, under: str) -> dict[str, str]:
    """With `under` empty, the name stands alone again."""
    joined = {one: to for one, to in joined_names(home).items() if name_key(one) != name_key(name)}
    if under:
        under = next((to for one, to in joined.items() if name_key(one) == name_key(under)), under)
        if name_key(name) == name_key(under):
            raise Refusal("league_same_name")
        moved = [one for one, to in joined.items() if name_key(to) == name_key(name)]
        joined |= dict.fromkeys([name, *moved], under)
    write_whole(home / _FILE_NAME, json.dumps(joined, ensure_ascii=False, indent=1).encode())
    return joined
