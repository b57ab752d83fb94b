"""Games with real cards, which are cheap to make and to check."""

import hashlib
import json
from datetime import datetime, timedelta

from hand_cli.present.pictures.league import LeagueChoice, league_page
from hand_cli.present.words import Words
from hand_cli.saved.shelf import read_collection
from hand_p2p.group.book import Group
from hand_p2p.group.pad import Pad, PadRound
from hand_p2p.group.pad_json import pad_to_json
from hand_p2p.library.librarian import Librarian
from hand_p2p.rules.house import make_rules
from hand_p2p.saved import open_game

THURSDAY = Group("a" * 32, "Thursday")
FRIENDS = ("Ali", "Mona", "Omar")


def pad(number, winners=(0, 1), names=FRIENDS, group=THURSDAY, rounds=2):
    """The seat s is left with 10 * (s + 1) in each round that it loses."""
    entered = tuple(
        PadRound(winner, tuple(None if s == winner else 10 * (s + 1) for s in range(len(names))))
        for winner in winners
    )
    return Pad(
        id=hashlib.sha256(str(number).encode()).hexdigest(),
        rules=make_rules("classic", {"minimum": 0}, rounds),
        players=tuple(names),
        rounds=entered,
        date=datetime(2026, 1, 1, 21) + timedelta(days=number),
        revision=len(entered),
        group=group,
    )


def as_file(game):
    return json.dumps(pad_to_json(game)).encode()


def keep(home, *games):
    librarian = Librarian(home)
    for game in games:
        if game.group:
            librarian.books.answer(game.group, keeps=True)
        librarian.copies.keep(as_file(game), open_game(as_file(game)))
    return librarian


def league_in(home, circle=THURSDAY.id, **choice):
    chosen, now = LeagueChoice(circle, **choice), datetime(2026, 6, 1)
    return league_page(read_collection(home), chosen, [circle], now, "lowest_wins", Words())
