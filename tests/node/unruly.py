"""Peers that misbehave towards a node on this computer's loopback."""

import itertools
import secrets
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache, partial

import trio

from hand_p2p.node.net.dial import greet
from hand_p2p.node.net.link import Link, LinkLost
from hand_p2p.node.net.tls import dialer_context
from hand_p2p.peer.messages.lobby import Arrive
from hand_p2p.peer.votes import notes
from hand_p2p.tasks import background
from hand_protocol.crypto.certificate import certificate_hash
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import FRAME_BYTES_MAX, pack, unpack
from hand_protocol.sync.frames import LENGTH_BYTES, framed
from hand_protocol.sync.handshake import LINK_VERSION, ByCode, Challenge, Hello, Proof
from hand_protocol.sync.messages import Status, Want
from tests.node.evening import CODE, PATIENCE_SECONDS

HERE = "127.0.0.1"
TURNED_AWAY = (Invalid, LinkLost, OSError, trio.BrokenResourceError, trio.ClosedResourceError)


def neighbour(number):
    """All of 127.0.0.0/8 is this computer, so one process can call from many addresses."""
    return f"127.7.{number // 250 % 250}.{number % 250 + 1}"


@dataclass
class Call:
    stream: trio.SSLStream
    link: Link

    @property
    def certificate(self):
        return certificate_hash(self.stream.getpeercert(binary_form=True))

    async def enter(self):
        """Give the code, and ask to watch. Returns the node's first frame."""
        await greet(self.link, self.certificate, b"", ByCode("dialer", CODE))
        self.link.silence_seconds = float("inf")
        self.link.send(Arrive("watch", (), ()))
        return await self.link.expect(list)

    async def challenge(self):
        self.link.send(Hello(LINK_VERSION, b"", secrets.token_bytes(32), _opening()))
        await self.link.expect(Challenge)

    async def guess(self):
        """As a wrong code looks to the node, without the caller's half of the work."""
        await self.challenge()
        self.link.send(Proof(bytes(32)))
        await self.link.expect(Proof)

    async def announce(self, length):
        await self.stream.send_all(length.to_bytes(LENGTH_BYTES, "big"))


@asynccontextmanager
async def call(port, source=HERE):
    tcp = await trio.open_tcp_stream(HERE, port, local_address=source)
    async with tcp, background() as nursery:
        stream = trio.SSLStream(tcp, dialer_context())
        await stream.do_handshake()
        yield Call(stream, Link(stream, nursery))


@cache
def _opening():
    return ByCode("dialer", "000000").opening


# A pest calls `got_in` once the node has taken it as far as it means to go.


async def _knock(port, source, got_in):
    async with await trio.open_tcp_stream(HERE, port, local_address=source):
        got_in()


async def _shake_hands(port, source, got_in):
    async with call(port, source):
        got_in()


async def _guess(port, source, got_in):
    async with call(port, source) as peer:
        await peer.challenge()
        got_in()
        peer.link.send(Proof(bytes(32)))
        await peer.link.receive()


async def _stall(port, source, got_in):
    async with call(port, source) as peer:
        await peer.challenge()
        got_in()
        await peer.link.receive()


async def _come_and_go(port, source, got_in):
    async with call(port, source) as peer:
        await peer.enter()
        got_in()


async def _watch(misbehave, port, source, got_in, reads=True):
    async with call(port, source) as peer:
        await peer.enter()
        while (frame := await peer.link.receive()).startswith(notes.FRAME_START):
            pass
        head = unpack(frame, Status).head
        got_in()
        async with background() as nursery:
            nursery.start_soon(misbehave, peer, head)
            while reads:
                await peer.link.receive()
            await trio.sleep_forever()


async def _repeat(peer, message):
    frame = pack(message)
    while True:
        await peer.stream.send_all(framed(frame) * 100)


async def _chatter(peer, head):
    await _repeat(peer, Status(head, (), ()))


async def _beg(peer, head):
    await _repeat(peer, Want(head, ()))


async def _dribble(peer, _):
    await peer.announce(FRAME_BYTES_MAX)
    while True:
        await peer.stream.send_all(b"\0")


STRANGERS = {
    "connect and hang up": _knock,
    "hang up after the TLS handshake": _shake_hands,
    "guess codes": _guess,
    "stall in the handshake": _stall,
}
WATCHERS = {
    "come and go": _come_and_go,
    "flood with heartbeats": partial(_watch, _chatter),
    "keep asking for the log": partial(_watch, _beg),
    "ask and never read": partial(_watch, _beg, reads=False),
    "send a byte at a time": partial(_watch, _dribble),
}


async def pester(pest, count, port, sources, task_status=trio.TASK_STATUS_IGNORED):
    """This many at once, over and over. It has started when the first has got in."""
    sources, got_in = itertools.cycle(sources), trio.Event()

    async def persist():
        while True:
            try:
                await pest(port, next(sources), got_in.set)
            except* TURNED_AWAY:
                pass

    async with trio.open_nursery() as nursery:
        for _ in range(count):
            nursery.start_soon(persist)
        with trio.fail_after(PATIENCE_SECONDS):
            await got_in.wait()
        task_status.started()
