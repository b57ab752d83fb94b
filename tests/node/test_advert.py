from ipaddress import ip_address, ip_network

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from zeroconf import ServiceInfo

from hand_p2p.node.discovery.mdns import read_advert, write_advert
from hand_p2p.node.discovery.search import SERVICE
from hand_p2p.peer.addresses import ADDRESSES_MAX, Interface
from hand_p2p.peer.messages.advert import Advert, Nearby
from hand_protocol.text import NAME_CHARS_MAX

ADVERT = Advert("3fa9", "Mona", "saudi", seats=4, taken=2, started=True, port=41234)
FIELDS = write_advert(ADVERT, SERVICE, "hand-1", [], 0).properties


def heard(txt, hosts=("192.168.1.20",), ours=()):
    name = f"hand-1.{SERVICE}"
    info = ServiceInfo(SERVICE, name, 41234, properties=txt, parsed_addresses=list(hosts))
    return read_advert(info, ours)


@pytest.mark.parametrize(
    "changes",
    [{}, {"name": "Ali."}, {"name": "ع" * 32}, {"name": "🃏" * 32}, {"table": ""}, {"version": 9}],
)
def test_advert_arrives_as_it_was_sent(changes):
    advert = replace(ADVERT, **changes)
    txt = write_advert(advert, SERVICE, "hand-1", [], 0).text
    assert heard(txt) == Nearby(advert, (("192.168.1.20", 41234),))


def test_name_is_cleaned_and_cut():
    name = heard(FIELDS | {b"name": "\x1b[2J\u202eAli" + "i" * 200}).advert.name
    assert name == "[2JAl".ljust(NAME_CHARS_MAX, "i")


@pytest.mark.parametrize(
    "changes",
    [
        {b"table": "../x"},
        {b"variant": "poker"},
        {b"seats": "-1"},
        {b"seats": "9" * 200},
        {b"taken": "5"},
        {b"started": "perhaps"},
        {b"version": None},
    ],
)
def test_malformed_advert_is_ignored(changes):
    assert heard(FIELDS | changes) is None


def test_only_addresses_on_a_local_network_are_kept():
    hosts = ["8.8.8.8", "224.0.0.1", "0.0.0.0", "2600::7", "2600:1::7", "10.0.0.7"]
    ours = [Interface("wlan0", 2, ip_address("2600::1"), ip_network("2600::/64"))]
    assert heard(FIELDS, hosts, ours).addresses == (("2600::7", 41234), ("10.0.0.7", 41234))
    assert heard(FIELDS, ["8.8.8.8"]) is None


def test_addresses_are_bounded():
    assert len(heard(FIELDS, [f"10.0.0.{n}" for n in range(1, 99)]).addresses) == ADDRESSES_MAX


@given(st.binary() | st.dictionaries(st.sampled_from(list(FIELDS)), st.binary(max_size=200)))
def test_any_txt_is_ignored_or_fit_to_show(txt):
    node = heard(FIELDS | txt if isinstance(txt, dict) else txt)
    assert node is None or (len(node.advert.name) <= NAME_CHARS_MAX and node.advert.seats < 100)
