"""Laptops at a group's table end with the same league, and send nothing else."""

import tempfile
from pathlib import Path
from random import Random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from hand_p2p.group.book import Joined, Played, Struck
from hand_p2p.group.exchange import FRAME_START
from hand_p2p.library.librarian import Librarian
from hand_p2p.peer.options import Host
from hand_p2p.rules.intents import KeepGroup
from tests.conftest import LONG
from tests.group.scores import THURSDAY, as_file, keep, league_in, pad
from tests.peer.evening import Evening, codes
from tests.simulator import faults
from tests.simulator.curves import toy_curve
from tests.simulator.world import World

PRIVATE = pad(99, names=("Secret", "Friend"), group=None)


def meet(homes, *laptops, says_yes=True):
    """The first hosts. Returns their people, and every frame of the exchange."""
    evening, frames = Evening(), []
    evening.librarian_for = lambda index: Librarian(homes / str(laptops[index]))
    noted = evening.referee.note_sent
    evening.referee.note_sent = lambda c, frame: (frames.append(frame), noted(c, frame))
    people = [evening.host(seats=5, group=THURSDAY, flags={"group": "thursday"})]
    people += [evening.join(f"Guest {n}", group="Thursday" * says_yes) for n in laptops[1:]]
    settle(people)
    return people, [frame for frame in frames if frame.startswith(FRAME_START)]


def settle(people):
    for _ in range(2):
        people[0].world.wait(4)
        for person in people:
            person.until(lambda scene: not scene.group.is_exchanging, 600)


@settings(max_examples=200 if LONG else 10, phases=[Phase.generate])
@given(
    st.lists(
        st.lists(st.tuples(st.integers(0, 5), st.integers(1, 3)), max_size=4),
        min_size=3,
        max_size=3,
    ),
    st.permutations([(0, 1), (1, 2), (2, 0)]),
)
def test_in_any_order_all_end_with_one_league_and_nothing_else_is_sent(holdings, meetings):
    with tempfile.TemporaryDirectory() as folder, toy_curve():
        homes, sent = Path(folder), []
        for laptop, games in enumerate(holdings):
            copies = (
                pad(number, (number % 3, 1, 2)[:rounds], rounds=3) for number, rounds in games
            )
            books = keep(homes / str(laptop), *copies, *[PRIVATE] * (laptop == 0)).books
            books.answer(THURSDAY, keeps=True)
            said = [Played(game=PRIVATE.id), Struck(game=pad(0).id), Joined(name="Omar", under="O")]
            books.write(THURSDAY.id, f"Owner {laptop}", said[(laptop + 2) % 3])
        for laptops in meetings:
            sent += meet(homes, *laptops)[1]
        tables = [league_in(homes / str(laptop)).table for laptop in range(3)]
        longest = {
            number: max(r for games in holdings for n, r in games if n == number)
            for games in holdings
            for number, _ in games
        }
        assert tables[0] == tables[1] == tables[2]
        assert sum(row.figures[3] for row in tables[0].rows) == 3 * sum(
            r for n, r in longest.items() if n
        )
        assert not any(b"Secret" in frame for frame in sent)


def test_a_guest_is_asked_once_and_until_then_gives_and_takes_nothing(evening, tmp_path):
    keep(tmp_path / "0", pad(1))
    (_, mona), _ = meet(tmp_path, 0, 1, says_yes=False)
    assert mona.scene.group.is_asked and not (tmp_path / "1" / "games").exists()
    mona.press(KeepGroup(False))
    settle([mona])
    (ali, mona), _ = meet(tmp_path, 0, 1, says_yes=False)
    assert not (mona.scene.group.is_asked or mona.scene.group.is_kept)
    mona.press(KeepGroup())
    settle([ali, mona])
    assert league_in(tmp_path / "1").table == league_in(tmp_path / "0").table
    assert len(league_in(tmp_path / "1").table.rows) == 3


def test_a_forged_game_and_a_newer_record_are_named_and_the_rest_is_kept(evening, tmp_path):
    keep(tmp_path / "0", pad(1), pad(2))
    honest = Librarian._do

    def lying(librarian, job):
        result = honest(librarian, job)
        if getattr(result, "game", "") == pad(2).id:
            return replace(result, data=as_file(pad(2)).replace(b'"winner": 1', b'"winner": 7'))
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Librarian, "_do", lying)
        (_, mona), _ = meet(tmp_path, 0, 1)
    assert codes(mona.scene) == ["exchange_game_refused"]
    assert [row.figures[0] for row in league_in(tmp_path / "1").table.rows] == [1, 1, 1]


def test_a_meeting_with_nothing_new_costs_a_few_small_frames(evening, tmp_path):
    for laptop in "01":
        keep(tmp_path / laptop, *map(pad, range(50)))
    assert sum(map(len, meet(tmp_path, 0, 1)[1])) < 500


@pytest.mark.parametrize("seed", range(200 if LONG else 4))
def test_books_are_exchanged_under_the_simulators_faults(seed, tmp_path):
    class WithGroup(World):
        homes = tmp_path

    random, weights = Random(seed), faults.WEIGHTS.copy()
    del weights[faults.cheat]
    with toy_curve():
        world = WithGroup(seed, weights)
        world.host.entrance = Host(replace(world.host.entrance.setup, group=THURSDAY))
        for computer in world.computers:
            games = [pad(random.randrange(12)) for _ in range(4)]
            keep(tmp_path / str(computer.index), *games)
        world.run()
        world.network.run_until(world.network.now + 60)
    there = [c for c in world.computers if c.match and c.match.own_seats and not c.is_gone]
    for one in there:
        for other in (c for c in there if c.secret.key in one.match.standing.heard):
            assert league_in(tmp_path / str(one.index)) == league_in(tmp_path / str(other.index))
    assert all(not c.scene.group.is_exchanging for c in there)
