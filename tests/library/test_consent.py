"""Which of a laptop's games it may send to a group."""

from pathlib import Path

from hand_p2p.league import decisions
from hand_p2p.league.ledger import Group, Played, TakenOut, undoing
from hand_p2p.library.deleting import bring_back, delete
from hand_p2p.library.exporting import export_all
from hand_p2p.library.library import Library
from tests.league.scores import THURSDAY, after, as_file, keep, league_in, pad, results
from tests.peer.evening import Evening
from tests.simulator.curves import toy_curve

PRIVATE = pad(1, (0,), group=None, rounds=4)
LATER = after(PRIVATE, pad(2, (1,), rounds=4))


def sendable(library):
    games = library.refresh().leagues.of_group(THURSDAY.id)
    return {part.id for each in games if each.may_send for part in each.game.parts}


def test_a_part_that_claims_to_go_on_from_a_private_game_does_not_release_it(cli, home, tmp_path):
    library = keep(home, PRIVATE)
    library.keep_group(THURSDAY, keeps=True)
    (file := tmp_path / "from-a-friend.json").write_bytes(as_file(LATER))
    cli("import", file)
    assert sendable(library) == {LATER.id}


def test_a_game_that_its_owner_goes_on_with_for_a_group_travels_whole(cli, home, monkeypatch):
    library = keep(home, PRIVATE)
    library.keep_group(THURSDAY, keeps=True)
    monkeypatch.setattr("hand_cli.commands.play._play", lambda *_: keep(home, LATER))
    cli("continue", "last", "--group", "Thursday")
    assert sendable(library) == {PRIVATE.id, LATER.id}


def test_undoing_a_deletion_gives_no_consent_that_had_been_withdrawn(home):
    library = keep(home, pad(1), pad(2))
    ledger = library.decide("Ali", decisions.take_out, pad(1).id, THURSDAY.id).leagues.all_ledgers
    library.write(decisions.deciding([THURSDAY.id], undoing(ledger.every(TakenOut))), "Mona")
    for entry in library.refresh().entries:
        bring_back(library, "Ali", delete(library, "Ali", entry.path.name))
    assert sendable(library) == {pad(2).id}


def test_a_group_whose_name_folds_to_nothing_is_not_kept_unasked(tmp_path):
    keep(tmp_path / "1", pad(1)).keep_group(THURSDAY, keeps=False)
    with toy_curve():
        evening = Evening()
        evening.library_for = lambda number: Library(Path(tmp_path, str(number)))
        host = evening.host(seats=5, group=Group(THURSDAY.id, "\N{ARABIC TATWEEL}"))
        guest = evening.join("Guest")
        host.world.wait(10)
    assert not guest.scene.group.is_kept and not Library(tmp_path / "1").refresh().kept_groups


def test_a_game_that_was_struck_out_stays_so_outside_its_group(home):
    library = keep(home, pad(1), pad(2))
    for game in (pad(1), pad(2)):
        library.decide("Ali", decisions.strike, game.id, True)
    library.write(decisions.deciding([THURSDAY.id], [TakenOut(pad(1).id)]), "Mona")
    library.keep_group(THURSDAY, keeps=False)
    assert not results(home, "friends")
    library.decide("Ali", decisions.strike, pad(1).id, False)
    assert results(home, "friends")["Ali"] == (1, 1)


def test_the_league_says_who_changed_what_and_nothing_of_a_private_game(home):
    library = keep(home, pad(1), secret := pad(2, names=("Secret", "Friend"), group=None))
    library.decide("Mona", decisions.strike, pad(1).id, True)
    library.decide("Omar", decisions.strike, pad(1).id, False)
    library.write(decisions.deciding([THURSDAY.id], [TakenOut(secret.id)]), "Omar")
    struck = "Mona struck a game out: Ali, Mona, Omar (2026-01-02)."
    assert league_in(home).changes == [
        f"Omar took a game out: {secret.id[:8]}.",
        f"Omar undid this: {struck}",
        struck,
    ]


def test_a_game_that_an_earlier_release_went_on_with_for_a_group_travels_whole(home):
    keep(home, PRIVATE, LATER)
    (home / "migration.json").unlink()
    assert sendable(Library(home)) == {PRIVATE.id, LATER.id}


def test_a_game_that_a_friend_put_back_counts_on_a_new_laptop_too(cli, home, tmp_path):
    library = keep(tmp_path / "old", pad(1))
    ledger = library.decide("Ali", decisions.take_out, pad(1).id, THURSDAY.id).leagues.all_ledgers
    library.write(decisions.deciding([THURSDAY.id], undoing(ledger.every(TakenOut))), "Mona")
    library.ledgers.mark(THURSDAY.id, [("came", pad(1).id)])
    export_all(library, tmp_path / "all.zip", None)
    cli("import", tmp_path / "all.zip")
    assert results(home) == results(tmp_path / "old") != {} and not sendable(Library(home))


def test_the_league_says_when_a_friend_has_put_back_a_game_that_was_deleted_here(home):
    library = keep(home, pad(1), pad(2))
    delete(library, "Ali", library.refresh().entries[0].path.name)
    assert "does not have" not in " ".join(league_in(home).table.notes)
    taken_out = library.refresh().leagues.all_ledgers.every(TakenOut)
    put_back = [*undoing(taken_out), Played(pad(2).id)]
    library.write(decisions.deciding([THURSDAY.id], put_back), "Mona")
    assert "does not have" in " ".join(league_in(home).table.notes)


def test_putting_a_game_back_also_undoes_what_was_said_of_parts_that_are_not_here(home):
    first = pad(1, (0,))
    later, library = after(first, pad(2, (1,))), keep(home, first)
    library.write(decisions.deciding([THURSDAY.id], map(TakenOut, (first.id, later.id))), "Mona")
    library.decide("Ali", decisions.put_in, first.id, THURSDAY.id)
    assert sendable(keep(library, later)) == {first.id, later.id}
