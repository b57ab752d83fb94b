import re
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import pack, unpack
from hand_protocol.log.entry import Entry, Step
from hand_protocol.sync.handshake import Hello, read
from hand_protocol.sync.messages import Message, Want
from hand_protocol.text import clean_text


@pytest.mark.parametrize(
    "hex",
    [
        pytest.param("91cc05", id="an integer in a longer form"),
        pytest.param("dc000105", id="an array in a longer form"),
        pytest.param("91ca40a00000", id="a float"),
        pytest.param("91c3", id="true for an integer"),
        pytest.param("810105", id="a map"),
        pytest.param("91d40105", id="an extension"),
        pytest.param("91d6ff00000005", id="a timestamp"),
        pytest.param("910500", id="bytes after the end"),
        pytest.param("9205", id="cut short"),
    ],
)
def test_only_the_canonical_bytes_are_accepted(hex):
    assert unpack(bytes.fromhex("9105"), tuple[int, ...]) == (5,)
    with pytest.raises(Invalid, match="malformed"):
        unpack(bytes.fromhex(hex), tuple[int, ...])


@pytest.mark.parametrize(
    "data",
    [b"\xdd\xff\xff\xff\xff", b"\xc6\xff\xff\xff\xff", b"\x91" * 200_000, b"\xdc\x04\x00" * 80_000],
    ids=["four billion items", "four billion bytes", "deep", "deep and wide"],
)
def test_a_small_frame_cannot_ask_for_much_memory(data):
    tracemalloc.start()
    try:
        with pytest.raises(Invalid, match="malformed"):
            unpack(data, Message)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()


@given(st.binary(max_size=300), st.sampled_from([Entry, Step, Message, Hello]))
def test_noise_is_refused_by_name(data, shape):
    try:
        assert pack(read(data, shape)) == data
    except Invalid as invalid:
        assert invalid.code == "malformed"


def test_names_lose_what_could_disturb_a_screen_and_keep_the_rest():
    assert clean_text(" \x1b[31mA\u202eli\n ", 32) == "[31mAli"
    assert clean_text("می\u200cخواهم", 32) == "می\u200cخواهم"
    assert clean_text("ع" * 40, 32) == "ع" * 32


@given(st.text(st.characters()))
def test_cleaning_twice_changes_nothing(text):
    assert clean_text(clean_text(text, 8), 8) == clean_text(text, 8)


def test_a_want_may_list_as_many_hashes_as_the_protocol_says():
    limits = (Path(__file__).parents[2] / "PROTOCOL.md").read_text("utf-8")
    most = int(re.search(r"\| Hashes in a `want`.*\| (\d+)", limits)[1])
    assert unpack(pack(Want(bytes(32), (bytes(32),) * most)), Want)
    with pytest.raises(Invalid):
        unpack(pack(Want(bytes(32), (bytes(32),) * (most + 1))), Want)
