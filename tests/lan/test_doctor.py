import json
import re

import pytest

from tests.lan.players import host, run

pytestmark = pytest.mark.slow


def doctor(computer, *args):
    """The findings by their codes."""
    result = run(computer, "doctor", "--json", *args)
    report = json.loads(result.stdout)
    assert (result.returncode, result.stderr) == (0 if report["ok"] else 1, "")
    return {finding["code"]: finding for finding in report["findings"]}


def advice(finding):
    return " ".join(finding["advice"])


def test_healthy_network_needs_no_advice_even_with_docker(lan):
    ours, theirs = lan.computer(), lan.computer()
    for computer in (ours, theirs):
        computer.add_adapter("docker0", "172.17.0.1/16")
    ali = host(theirs, 2)
    found = doctor(ours, "--at", ali.address)
    assert list(found) == ["connected", "mdns_port_free", "echo", "table", "address"]
    assert found["table"]["facts"] == {"name": "Ali", "address": ali.address}
    assert not any(map(advice, found.values()))


def test_router_that_drops_multicast_is_named(lan):
    lan.drop_multicast()
    found = doctor(lan.computer(), "--at", host(lan.computer(), 2).address)
    assert "drops multicast" in found["address_unheard"]["message"]
    assert "join --at" in advice(found["address_unheard"])


def test_guest_wifi_is_named_in_both_languages(lan):
    ours, theirs = lan.computer(), lan.computer()
    lan.separate(ours, theirs)
    ali = host(theirs, 2)
    assert re.search("Guest Wi-Fi.*hotspot", advice(doctor(ours)["no_tables"]))
    arabic = run(ours, "doctor", "--lang", "ar", "--no-mdns", "--at", ali.address)
    assert arabic.returncode == 1
    assert re.search("مشكلة.*لا يستجيب.*شبكات الضيوف.*نقطة اتصال", arabic.stdout, re.DOTALL)


def test_hosts_firewall_is_named(lan):
    theirs = lan.computer()
    theirs.firewall("udp dport 5353")
    host(theirs, 2)
    assert "Let someone else host" in advice(doctor(lan.computer())["table_silent"])


def test_our_own_firewall_and_vpn_are_named(lan):
    ours = lan.computer()
    ours.firewall()
    ours.add_adapter("wg0", "10.8.0.2/24")
    found = doctor(ours, "--at", host(lan.computer(), 2).address)
    assert list(found) == ["connected", "vpn", "mdns_port_free", "no_echo", "address"]
    assert found["connected"]["facts"]["address"] == ours.address
    assert found["vpn"]["facts"] == {"names": ["wg0"]}
    assert "5353" in advice(found["no_echo"])


def test_held_port_and_wrong_port_are_named(lan):
    ours, theirs = lan.computer(), lan.computer()
    ours.hold_mdns_port()
    host(theirs, 2, "--port", 41234)
    found = doctor(ours, "--at", f"{theirs.address}:41243")
    assert list(found) == ["connected", "mdns_port_held", "table", "address_closed"]


def test_network_with_only_ipv6_is_checked_too(lan):
    ours, theirs = (lan.computer(ipv4=False, ipv6=True) for _ in range(2))
    (shown,) = host(theirs, 2).expect("table")["addresses"]
    found = doctor(ours, "--at", shown)
    assert list(found) == ["no_router", "mdns_port_free", "echo", "table", "address"]


def test_adapter_that_is_down_is_no_network(lan):
    ours = lan.computer()
    ours.ip("link set wlan0 down")
    assert list(doctor(ours)) == ["no_network"]
