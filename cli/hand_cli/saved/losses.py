"""What the people in each saved game lost by the coach's estimate. A game is reviewed once."""

import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import msgspec

from hand_cli.present.coach.trend import GameLosses, review_key
from hand_cli.present.listing import Listed
from hand_cli.present.replay.seating import players_at
from hand_p2p.bots.coach.review import review_round
from hand_p2p.disk import write_whole
from hand_p2p.library.copies import Copies
from hand_p2p.rules.refusal import Refusal

_CACHE_NAME = "losses.cache"


def losses_in(home: Path, game: Listed, between_turns: Callable[[], object]) -> GameLosses:
    """Slow, the first time. A file that no longer opens has none."""
    # Another network would give other estimates, which could not share a chart with these.
    network = zlib.crc32(files("hand_p2p.bots").joinpath("experience.json").read_bytes())
    cache, key = home / _CACHE_NAME, f"{network} {review_key(game)}"
    known: dict[str, GameLosses] = {}
    with suppress(OSError, ValueError, msgspec.DecodeError):  # A lost cache costs only time.
        known = msgspec.json.decode(cache.read_bytes(), type=dict[str, GameLosses])
    if key not in known:
        try:
            known[key] = _review(home, game.path, between_turns)
            write_whole(cache, msgspec.json.encode(known), is_synced=False)
        except (OSError, Refusal) as error:
            logging.getLogger(__name__).info("A game's losses were not saved: %s", error)
    return known.get(key, {})


def _review(home: Path, path: Path, between_turns: Callable[[], object]) -> GameLosses:
    saved, found = Copies(home).open_whole(path, verify=False), GameLosses()
    record = saved.replay.record
    for round in range(len(record.rounds)):
        players = players_at(saved, (round, len(record.rounds[round].turns)), at_move=True)
        people = [seat for seat, player in enumerate(players) if player.is_human]
        review = review_round(saved.replay.positions(round), people, between_turns)
        found[len(record.carried) + round] = list(map(review.loss_of, range(len(players))))
    return found
