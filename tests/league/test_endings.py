"""Which of a game's endings counts. The logs are real ones, on the toy curve."""

from copy import copy

import pytest
from msgspec.structs import replace

from hand_p2p.league.ledger import Counted, Left, Stood, undoing
from hand_p2p.league.part import part_of
from hand_p2p.saved import open_game
from tests.game.circle import Circle
from tests.league.scores import after, leagues_of, pad
from tests.simulator.curves import toy_curve


@pytest.fixture(autouse=True)
def cheap_arithmetic():
    with toy_curve():
        yield


def paused(seats):
    return Circle(seats, rounds=3, house={"minimum": 0}).until("draw", rounds=1)


def at_home(circle):
    """A laptop's own copy, which then goes its own way."""
    own = copy(circle)
    own.steps, own._own = list(circle.steps), {}
    return own


def part(circle):
    return part_of(open_game(circle.log(), verify=False))


def game_of(*circles, records=()):
    [held] = leagues_of(*map(part, circles), records=records).games
    return held.game


def people(game):
    return [player.name for player in game.score.players if player.is_human]


@pytest.mark.parametrize("plays_on", [False, True])
def test_one_friend_at_home_does_not_end_a_paused_game_for_everyone(plays_on):
    table = paused(3)
    alone = at_home(table).reseat(bots=[0, 1])
    alone = alone.until() if plays_on else alone.reseat(stop=True)
    for copies in ([alone], [table, alone]):
        game = game_of(*copies)
        assert game.score.sheet == table.table.game.sheet and len(people(game)) == 3
        assert len(game.other_endings) == 1


def test_of_two_sides_that_both_finish_the_larger_counts():
    table = paused(5)
    larger = at_home(table).reseat(bots=[3, 4]).until("draw", rounds=2).reseat(stop=True)
    smaller = at_home(table).reseat(bots=[0, 1, 2]).until()
    game = game_of(smaller, larger)
    assert (len(people(game)), len(game.score.sheet.rows), len(game.other_endings)) == (3, 2, 1)


@pytest.mark.parametrize(
    ("seats", "removed", "left", "stands"),
    [
        (2, [1], [], False),
        (2, [1], [1], True),
        (3, [2], [], True),
        (3, [1, 2], [1, 2], True),
        (3, [1, 2], [2], False),  # One who left is no excuse for going on without the other.
        (4, [2, 3], [], True),
        (5, [2, 3, 4], [], False),
        (5, [2, 3, 4], [4], True),
    ],
)
def test_an_ending_stands_if_enough_of_those_who_did_not_leave_saw_it(seats, removed, left, stands):
    table = paused(seats).reseat(bots=removed).reseat(stop=True)
    records = [Left(part(table).id, seat, 1) for seat in left]
    assert game_of(table, records=records).score.sheet.over == stands


def test_someone_who_came_back_counts_and_their_leaving_excuses_no_later_removal():
    table = paused(2).reseat(bots=[1]).until("commit", rounds=2).reseat(back=[1])
    records = [Left(part(table).id, 1, 1)]
    assert game_of(at_home(table).until()).score.sheet.over
    game = game_of(table.reseat(bots=[1]).until(), records=records)
    assert (game.score.sheet.over, len(game.score.sheet.rows)) == (False, 2)


def test_leaving_counts_as_losing_and_the_bot_has_no_row():
    table = paused(2).reseat(bots=[1]).until()
    standings = leagues_of(part(table), records=[Left(part(table).id, 1, 1)]).standings("friends")
    rows = {row.name: row for row in standings.ranked().values()}
    assert sorted(rows) == ["Ali", "Mona"] and rows["Mona"].rating < 1000 < rows["Ali"].rating
    assert (rows["Mona"].games, rows["Mona"].wins, rows["Mona"].rounds) == (1, 0, 1)


def test_a_members_last_word_decides_if_its_ending_is_held_and_can_be_undone():
    table = paused(3)
    alone, together = at_home(table).reseat(bots=[0, 1]).until(), table.until()
    game = game_of(alone, together)
    [other] = game.other_endings
    said = [Counted(other.last.id, game.score.key, at=1), Counted(other.last.id, other.key, at=2)]
    assert len(people(game_of(alone, together, records=said))) == 1
    assert len(people(game_of(together, records=said))) == 3
    assert len(people(game_of(alone, together, records=[*said, *undoing(said[1:])]))) == 3


def test_an_ending_from_an_earlier_release_stands_but_does_not_beat_a_fuller_table():
    table = paused(3)
    alone = at_home(table).reseat(bots=[0, 1]).until()
    [ending] = game_of(alone).other_endings
    records = [Stood(ending.last.id, ending.key)]
    assert game_of(alone, records=records).score.sheet.over
    assert len(people(game_of(alone, table.until(), records=records))) == 3


def test_a_game_that_was_finished_twice_counts_by_the_part_that_began_first():
    first = pad(1, (0,))
    [held] = leagues_of(first, after(first, pad(15, (1,))), after(first, pad(8, (0,)))).games
    assert held.game.score.last.id == pad(8).id and len(held.game.other_endings) == 1


def test_a_pad_that_is_only_opened_and_ended_does_not_end_the_game():
    first = pad(1, (0,), rounds=3)
    ended = replace(after(first, pad(2, (), rounds=3)), stopped=True)
    game = leagues_of(first, ended).games[0].game
    assert not game.score.sheet.over and len(game.other_endings) == 1
    [held] = leagues_of(first, ended, after(first, pad(8, (1,), rounds=3))).games
    assert (held.game.score.last.id, held.game.others) == (pad(8).id, ())
