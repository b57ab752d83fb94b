"""`kill -9`, and what follows."""

import json

import pytest

from tests.lan.players import (
    CODE,
    Player,
    finish,
    let_bots_play,
    play_into_round,
    play_turn,
    run,
    sit_down,
)

pytestmark = pytest.mark.slow


def test_host_guest_and_watcher_are_killed_in_turn_and_resume(lan):
    players = sit_down([lan.computer() for _ in range(3)])
    watcher = Player(lan.computer(), "watch", CODE)
    play_into_round(players, [watcher])

    twin = run(players[0].computer, "resume", "--ui", "json")
    assert (twin.returncode, twin.stdout) == (1, "")
    assert "already playing this seat" in twin.stderr

    for index in (0, 1):
        victim, hands = players[index], [player.hand for player in players]
        victim.kill()
        players[2].expect("waiting", seats=[victim.seat])
        players[index] = victim.resume()
        assert [player.hand for player in players] == hands
        play_turn(players)

    watcher.kill()
    play_turn(players)  # Nobody waits for a watcher.
    watcher = watcher.resume()
    watcher.expect("view", seat=None, hand=[], fire=players[0].view["fire"])

    let_bots_play(players)
    finish([*players, watcher])


def test_everyone_is_killed_and_resumes_the_next_day_at_new_addresses(lan):
    players = sit_down([lan.computer() for _ in range(3)])
    play_into_round(players)
    hands = [player.hand for player in players]

    for number, player in enumerate(players, 100):
        player.kill()
        player.computer.move_to(f"192.168.77.{number}")
    (torn,) = (players[1].home / "games").glob("*.handlog")
    torn.write_bytes(torn.read_bytes()[:-7])
    players = [player.resume() for player in players]

    for player, hand in zip(players, hands, strict=True):
        player.until(lambda: player.hand == hand)  # noqa: B023
    let_bots_play(players)
    finish(players)


def test_round_goes_on_without_the_host_who_sits_down_again_for_the_next(lan):
    players = sit_down([lan.computer() for _ in range(3)], rounds=2)
    ali, *guests = sorted(players, key=lambda player: player.seat)
    play_into_round(players, until=guests[0])
    hands = [guest.hand for guest in guests]

    lan.unplug(ali.computer)
    ali.kill()
    for guest in guests:
        guest.expect("waiting", seats=[ali.seat])
        guest.send("drop", seats=[ali.seat], bot=True)
    assert [guest.expect("reseat")["round"] for guest in guests] == [0, 0]

    # One discards, and the other draws from a stock that the host's key no longer locks.
    seen = play_turn(guests).question
    assert sorted([*guests[0].hand, seen["fire"][-1]]) == hands[0]
    assert guests[1].hand == sorted([*hands[1], seen["drawn"]])

    lan.plug_in(ali.computer)
    back = ali.resume()
    for guest in guests:
        guest.expect("vote", about="admit", seats=[ali.seat])
    let_bots_play(guests)
    assert len(back.expect("view", round=1, seat=ali.seat)["hand"]) >= 14
    let_bots_play([back])
    over = finish([back, *guests])

    verdict = json.loads(run(lan.offline_computer(), "verify", "--json", over["file"]).stdout)
    changes = [change for reseat in verdict["reseats"] for change in reseat["changes"]]
    assert [(change["seat"], change["kind"]) for change in changes] == [(0, "bot"), (0, "person")]
