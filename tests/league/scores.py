"""Games with real cards, which are cheap to make and to check."""

import hashlib
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from hand_cli.present.pictures.league import LeagueChoice, league_page
from hand_cli.present.words import Words
from hand_p2p.league.branch import Branch
from hand_p2p.league.leagues import Leagues
from hand_p2p.league.ledger import OWN, Group, Ledger
from hand_p2p.league.pad import Pad, PadRound
from hand_p2p.league.pad_json import pad_file
from hand_p2p.league.part import Part, part_of
from hand_p2p.league.saved_game import game_of_pad
from hand_p2p.library.library import Library
from hand_p2p.rules.house import make_rules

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


def after(earlier, later):
    return replace(later, carried=earlier.sheet.rows, continues=earlier.id)


def as_file(game):
    return game if isinstance(game, bytes) else pad_file(game)


def as_part(game):
    return game if isinstance(game, Part) else part_of(game_of_pad(game))


def score_of(game):
    return Branch.of(as_part(game)).score_so_far()


def leagues_of(*games, records=()):
    """With no files at all."""
    return Leagues(map(as_part, games), {OWN: Ledger(records)})


def keep(home, *games):
    """Pads, or the bytes of logs, as if they had been played at that laptop."""
    library = home if isinstance(home, Library) else Library(home)
    for data in map(as_file, games):
        new = library.examine(data)
        if new.part.group and library.ledgers.is_kept(new.part.group.id) is None:
            library.keep_group(new.part.group, keeps=True)
        library.keep(data, new)
    library.publish()
    return library


def entries(home):
    return Library(home).refresh().entries


def league_in(home, scope=THURSDAY.id, **choice):
    chosen, now = LeagueChoice(scope, **choice), datetime(2026, 6, 1, tzinfo=UTC)
    return league_page(Library(home).refresh(), chosen, [scope], now, "lowest_wins", Words())


def results(home, scope=THURSDAY.id):
    """Each row's games and wins."""
    return {row.name: row.figures[:2] for row in league_in(home, scope).table.rows}
