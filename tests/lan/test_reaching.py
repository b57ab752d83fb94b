"""Networks on which players must still reach each other, with no help from anyone."""

import time

import pytest

from tests.lan.network import eventually
from tests.lan.players import (
    AUTO,
    finish,
    host,
    join,
    let_bots_play,
    lobby,
    play_into_round,
    sit_down,
)

pytestmark = pytest.mark.slow

NAP_SECONDS = 20


def test_docker_and_a_vpn_have_addresses_too(lan):
    computers = [lan.computer() for _ in range(3)]
    for number, computer in enumerate(computers, 2):
        computer.add_adapter("docker0", "172.17.0.1/16")
        computer.add_adapter("corp0", f"192.168.7.{number}/24")  # Nothing gives this VPN away.
        computer.ip("route add default via 192.168.7.1")
    # With one port for all, whoever dials a friend's Docker address reaches themselves.
    players = sit_down(computers, "--port", 41234, *AUTO)
    assert players[0].expect("table")["addresses"][0] == "192.168.7.2:41234"
    finish(players)


def test_two_players_share_a_computer_that_has_only_loopback(lan):
    computer = lan.offline_computer()
    finish([host(computer, 2, *AUTO), join(computer, *AUTO)])


def test_network_has_only_link_local_ipv6(lan):
    first, second, third = (lan.computer(ipv4=False, ipv6=True) for _ in range(3))
    ali = host(first, 3, *AUTO)
    (shown,) = ali.expect("table")["addresses"]
    assert shown.startswith("[fe80::")
    finish([ali, join(second, *AUTO), join(third, "--at", shown, *AUTO, name="Omar")])


def test_player_whose_firewall_only_lets_them_dial_out_reaches_everyone(lan):
    ali, walled = host(lan.computer(), 4), lan.computer()
    walled.firewall()
    # One guest sits before her and one after, so it cannot be that only one of a pair dials.
    listing, omar = lobby(ali.computer), join(lan.computer(), name="Omar")
    listing.says("2 of 4")
    mona = join(walled, "--at", ali.address)
    listing.says("3 of 4")
    others = [ali, omar, join(lan.computer(), name="Huda")]

    assert mona.seat == 2
    eventually(lambda: walled.peers() == {other.computer.address for other in others})
    let_bots_play([mona, *others])
    finish([mona, *others])


def test_two_players_who_cannot_reach_each_other_play_through_a_third(lan):
    computers = [lan.computer() for _ in range(3)]
    lan.separate(*computers[1:])
    players = sit_down(computers)
    play_into_round(players)
    assert computers[1].peers() == computers[2].peers() == {computers[0].address}
    let_bots_play(players)
    finish(players)


def test_addresses_change_in_the_middle_of_a_round(lan):
    players = sit_down([lan.computer(), lan.computer()])
    play_into_round(players)
    # Both move, so that neither can be found but by announcing itself again.
    for number, player in enumerate(players, 100):
        player.computer.move_to(f"192.168.77.{number}")
    let_bots_play(players)
    finish(players)


def test_play_resumes_by_itself_after_a_laptop_sleeps(lan):
    ali, mona, omar = players = sit_down([lan.computer() for _ in range(3)])
    play_into_round(players)

    lan.unplug(mona.computer)
    wakes_at = time.monotonic() + NAP_SECONDS
    let_bots_play(players)
    for awake in (ali, omar):
        awake.expect("waiting", seats=[mona.seat])
    mona.expect("waiting", seats=sorted([ali.seat, omar.seat]))
    time.sleep(max(wakes_at - time.monotonic(), 0))
    lan.plug_in(mona.computer)

    finish(players)
    assert not any(note["changes"] for note in ali.events("reseat"))
