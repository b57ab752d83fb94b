"""Which way up the score sheets are written tonight, so that it outlasts a restart."""

import logging
from datetime import datetime
from pathlib import Path

from hand_p2p.disk import write_whole
from hand_p2p.league.dates import NIGHT
from hand_p2p.rules.house import Variant
from hand_p2p.rules.sheet import highest_wins_by_default

_NAME = "evening-signs"


def signs_tonight(home: Path) -> str:
    """Empty before the evening's first game."""
    try:
        kept = (home / _NAME).read_bytes()
    except OSError:
        return ""
    return next((signs for signs in ("highest_wins", "lowest_wins") if kept == _line(signs)), "")


def settle_signs(home: Path, variant: Variant) -> str:

    signs = "highest_wins" if highest_wins_by_default(variant) else "lowest_wins"
    try:
        write_whole(home / _NAME, _line(signs), is_synced=False)
    except OSError as error:
        logging.getLogger(__name__).info("The sheet's direction was not saved: %s", error)
    return signs


def _line(signs: str) -> bytes:
    return f"{(datetime.now() - NIGHT).date()} {signs}\n".encode()
