from ipaddress import ip_address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hand_p2p.node.net import interfaces as addresses
from hand_p2p.node.net.interfaces import dialable
from hand_p2p.peer.addresses import Interface, format_address, parse_address
from hand_p2p.rules.refusal import Unreadable


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("192.168.1.20:41234", ("192.168.1.20", 41234)),
        (" 192.168.1.20 : 41234\n", ("192.168.1.20", 41234)),
        ("١٩٢٫١٦٨٫١٫٢٠:٤١٢٣٤", ("192.168.1.20", 41234)),
        ("\u2068192.168.1.20:41234\u2069", ("192.168.1.20", 41234)),
        ("[fe80::1%wlan0]:7", ("fe80::1%wlan0", 7)),
        ("fd00::1:7", ("fd00::1", 7)),
        ("mona-laptop.local:65535", ("mona-laptop.local", 65535)),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, address):
    assert parse_address(typed) == address
    assert parse_address(format_address(address)) == address


@pytest.mark.parametrize(
    "typed",
    ["", "482193", "192.168.1.20", ":7", "192.168.1.300:7", "a:0", "a:65536", "a:-1", "a b:7"],
)
def test_what_is_not_an_address_is_refused(typed):
    with pytest.raises(Unreadable, match="bad_address"):
        parse_address(typed)


@given(st.text() | st.from_regex(r"[\[\]a-f0-9:.%]{1,20}:[0-9]{1,6}", fullmatch=True))
def test_any_text_is_an_address_or_a_named_error(typed):
    try:
        _, port = parse_address(typed)
    except Unreadable as refusal:
        assert refusal.code == "bad_address"
    else:
        assert 0 < port < 2**16


def test_link_local_address_is_dialled_on_each_of_our_links(monkeypatch):
    ours = [
        Interface(name, index, ip_address(ip), ip_network(ip))
        for name, index, ip in [("a", 2, "fe80::2"), ("b", 5, "fe80::5"), ("c", 6, "10.0.0.6")]
    ]
    monkeypatch.setattr(addresses, "interfaces", lambda: ours)
    assert dialable(("fe80::9%theirs", 7)) == [("fe80::9%2", 7), ("fe80::9%5", 7)]
    assert dialable(("169.254.0.9", 7)) == [("169.254.0.9", 7)]
