"""What hides a table from friends, and what they are told then."""

import pytest

from tests.lan.players import AUTO, Player, finish, host, join, lobby, run

pytestmark = pytest.mark.slow

ARABIC_NAME = "عبدالرحمنبنعبدالعزيزبنعبداللهعلي"


def test_router_drops_multicast_so_the_lobby_explains_and_the_address_works(lan):
    lan.drop_multicast()
    ali, ours = host(lan.computer(), 2, *AUTO), lan.computer()
    assert "join by the address" in lobby(ours).says("No table is in sight")
    finish([ali, join(ours, "--at", ali.address, *AUTO)])


def test_guest_wifi_keeps_everyone_apart_so_the_lobby_suggests_a_hotspot(lan):
    ours, theirs = lan.computer(), lan.computer()
    lan.separate(ours, theirs)
    ali = host(theirs, 2)
    mona = join(ours, "--at", ali.address)
    assert "hotspot" in lobby(ours).says("guest Wi-Fi")
    assert "doctor" in mona.says(f"No table answered at {ali.address}")
    assert mona.exit_status() == 1


def test_with_port_5353_held_a_player_still_finds_tables(lan):
    ours = lan.computer()
    ours.hold_mdns_port()
    finish([host(lan.computer(), 2, *AUTO), join(ours, *AUTO)])


def test_with_port_5353_held_a_host_is_told_and_is_joined_by_address(lan):
    ours = lan.computer()
    ours.hold_mdns_port()
    ali = host(ours, 2, *AUTO)
    assert "join by its address" in ali.expect("notice", code="mdns_port_held")["message"]
    finish([ali, join(lan.computer(), "--at", ali.address, *AUTO)])


def test_with_no_usable_interface_the_lobby_says_so_and_solo_and_replay_work(lan):
    ours = lan.computer()
    ours.ip("link set wlan0 down")
    lobby(ours).says("not on a network")
    finish([Player(ours, "solo", "--seats", 2, "--rounds", 1, *AUTO)])
    assert '"over": true' in run(ours, "replay", "last", "--json").stdout


def test_table_of_a_host_who_loses_power_leaves_the_list(lan):
    ali, listing = host(lan.computer(), 3), lobby(lan.computer())
    mona = join(lan.computer())
    listing.says("Ali: Classic, 2 of 3 seats taken")
    lan.unplug(ali.computer)  # With no power, not even the kernel says goodbye.
    ali.kill()
    listing.says("The table of Ali is gone")
    mona.expect("notice", code="lobby_out_of_reach")


def test_table_is_listed_once_the_wifi_comes_on_and_is_joined_after_it_moves(lan):
    theirs, ours = lan.computer(), lan.computer()
    theirs.ip("link set wlan0 down")
    ali, listing = host(theirs, 2, *AUTO), lobby(ours)
    ali.expect("notice", code="no_network")
    theirs.ip("link set wlan0 up")
    listing.says("Ali: Classic")
    theirs.move_to("192.168.77.100")
    finish([ali, join(ours, *AUTO)])


def test_lobby_that_was_asleep_lists_a_table_opened_meanwhile(lan):
    listing = lobby(lan.computer())
    listing.says("No table is in sight")
    lan.unplug(listing.computer)
    witness = lobby(lan.computer())
    host(lan.computer(), 2)
    witness.says("Ali: Classic")
    witness.kill()  # Or its questions would bring the answers.
    lan.plug_in(listing.computer)
    listing.says("Ali: Classic")


def test_same_name_twice_a_final_dot_and_32_arabic_letters_all_work(lan):
    assert len(ARABIC_NAME) == 32
    listing = lobby(lan.computer())
    host(lan.computer(), 5, "--code", "111111", name=ARABIC_NAME)
    host(lan.computer(), 4, "--code", "222222", name="Ali.")
    ali = host(lan.computer(), 3, *AUTO, name="Ali.")
    for name, seats in [(ARABIC_NAME, 5), ("Ali.", 4), ("Ali.", 3)]:
        assert name in listing.says(f"1 of {seats} seats")

    # The code tells the two tables of that name apart.
    guests = [join(lan.computer(), "--table", "Ali.", *AUTO, name=n) for n in ("Ali.", ARABIC_NAME)]
    finish([ali, *guests])
    assert sorted(ali.view["players"]) == ["Ali.", "Ali. 2", ARABIC_NAME]
