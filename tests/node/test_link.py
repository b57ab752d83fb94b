"""Frames on a link: whole, in order, and held back only when they can wait."""

import pytest
import trio
from hypothesis import given
from hypothesis import strategies as st
from trio.testing import memory_stream_pair

from hand_p2p.node.net.link import HOLD_SECONDS, Link
from hand_protocol.errors import Invalid
from hand_protocol.sync.frames import LENGTH_BYTES, FrameReader, framed


@given(st.lists(st.binary(max_size=40), max_size=6), st.integers(1, 50))
def test_frames_come_out_whole_however_the_stream_is_cut(frames, size):
    stream, reader, read = b"".join(map(framed, frames)), FrameReader(), []
    for start in range(0, len(stream), size):
        reader.feed(stream[start : start + size])
        while reader.has_frame:
            read.append(reader.take())
    assert read == frames


def test_too_long_a_frame_is_refused_by_its_length_alone():
    reader = FrameReader()
    reader.feed(framed(bytes(reader.bytes_max + 1))[:LENGTH_BYTES])
    with pytest.raises(Invalid, match="frame_too_large"):
        assert reader.has_frame


@pytest.fixture
async def ends(nursery):
    near, far = memory_stream_pair()
    return Link(near, nursery), far


async def test_a_frame_that_can_wait_goes_with_the_next_that_cannot(ends, autojump_clock):
    link, far = ends
    link.post(b"passed on", can_wait=True)
    await trio.sleep(HOLD_SECONDS / 2)
    link.post(b"our own")
    assert await far.receive_some() == framed(b"passed on") + framed(b"our own")
    assert trio.current_time() == HOLD_SECONDS / 2


async def test_frames_that_can_wait_do_not_keep_each_other_waiting(ends, autojump_clock):
    link, far = ends
    for frame in (b"first", b"second"):
        link.post(frame, can_wait=True)
        await trio.sleep(HOLD_SECONDS / 3)
    assert await far.receive_some() == framed(b"first") + framed(b"second")
    assert trio.current_time() == HOLD_SECONDS


async def test_a_held_frame_still_goes_when_the_link_is_closed(ends, autojump_clock):
    link, far = ends
    link.post(b"passed on", can_wait=True)
    link.close()
    assert await far.receive_some() == framed(b"passed on")
