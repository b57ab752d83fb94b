"""What a node does with those who come to its port. All on loopback, with no mDNS."""

import sys
from contextlib import asynccontextmanager, suppress
from functools import partial
from types import SimpleNamespace

import pytest
import trio
import trio.testing

from hand_p2p.home import seat_path
from hand_p2p.node.net import listener
from hand_p2p.node.net.dial import connect, greet
from hand_p2p.node.net.link import Link, LinkLost
from hand_p2p.node.net.tls import make_listener_context, secure
from hand_p2p.node.store.game_files import read_seat_file
from hand_p2p.rules.intents import Autoplay
from hand_p2p.rules.refusal import Refusal
from hand_p2p.tasks import background
from hand_protocol.crypto.secret import Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import pack
from hand_protocol.sync.handshake import LINK_VERSION, BySeat, Hello, Refused
from tests.node.evening import CODE, PATIENCE_SECONDS, is_over
from tests.node.unruly import HERE, STRANGERS, WATCHERS, call, neighbour, pester

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's loopback"),
]

KIB = 1024


@pytest.fixture
async def host(evening):
    return await evening.host(always_ready=True)


@pytest.fixture
def unpaced(monkeypatch):
    monkeypatch.setattr(listener, "HANDSHAKES_PER_SECOND", 1000)
    monkeypatch.setattr(listener, "CODES_PER_SECOND", 1000)


@pytest.fixture
def port(host):
    return host.address[1]


@pytest.fixture
def dial(port, nursery):
    """Calls the host, and stays on the line until the test ends."""

    async def hold(source, task_status):
        async with call(port, source) as peer:
            task_status.started(peer)
            await trio.sleep_forever()

    return lambda source=HERE: nursery.start(hold, source)


@pytest.fixture
def join(evening, host):
    """Takes the other seat, and waits for the deal."""

    async def join(code=CODE, port=None):
        at = SimpleNamespace(address=(HERE, port)) if port else host
        guest = await evening.join(at, "Mona", code=code, always_ready=True)
        await guest.until(lambda scene: scene.view)
        return guest

    return join


@asynccontextmanager
async def server(handler):
    """Another program's TLS port."""
    context, _ = make_listener_context()
    async with background() as nursery:
        serve = partial(trio.serve_tcp, port=0, host=HERE)
        (listener,) = await nursery.start(serve, lambda tcp: handler(secure(tcp, context)))
        yield listener.socket.getsockname()[1]


async def refusal(awaitable):
    with pytest.raises((Invalid, Refusal)) as caught:
        await awaitable
    return caught.value.code


async def last_word(peer):
    """Why the node ends the link, which it then must."""
    with pytest.raises(Invalid) as caught, trio.fail_after(PATIENCE_SECONDS):
        while True:
            await peer.link.expect(list)
    with pytest.raises(LinkLost):
        await peer.link.receive()
    return caught.value.code


async def finish(*nodes):
    for node in nodes:
        await node.send(Autoplay("normal"))
    for node in nodes:
        assert not (await node.until(is_over)).reseats
    assert len({node.log.read_bytes() for node in nodes}) == 1


async def test_strangers_frames_must_be_small_and_well_formed(port, dial, join):
    hello = pack(Hello(LINK_VERSION, b"", bytes(32), b"A" + bytes(32)))
    for length in (4 * KIB + 1, 2**32 - 1):
        await (peer := await dial()).announce(length)
        assert await last_word(peer) == "frame_too_large"
    for frame in (b"", bytes(4 * KIB), b"\x91" * 4000, b"\xdd\xff\xff\xff\xff", hello[:-1]):
        (peer := await dial()).link.post(frame)
        assert await last_word(peer) == "malformed"
    (peer := await dial()).link.post(hello)
    assert await last_word(peer) == "point_outside_group"

    async with await trio.open_tcp_stream(HERE, port) as browser:
        await browser.send_all(b"GET / HTTP/1.1\r\n\r\n")
        with suppress(trio.BrokenResourceError):
            while await browser.receive_some():
                pass
    await join()


async def test_watchers_frames_must_be_too_in_the_lobby_and_in_play(host, dial, join):
    async def misbehave():
        await (peer := await dial()).enter()
        await peer.announce(256 * KIB + 1)
        assert await last_word(peer) == "frame_too_large"
        await (peer := await dial()).enter()
        peer.link.post(bytes(256 * KIB))
        assert await last_word(peer) == "malformed"

    await misbehave()
    guest = await join()
    await misbehave()
    await finish(host, guest)


async def test_another_protocol_version_is_named_at_either_end(dial, join):
    async def newer_host(stream):
        async with background() as nursery:
            link = Link(stream, nursery)
            await link.receive()
            link.send(Refused(LINK_VERSION + 1, "other_protocol_version"))
            with suppress(LinkLost):
                await link.receive()

    (peer := await dial()).link.send(["hello", LINK_VERSION + 1, "any", "shape"])
    assert await peer.link.receive() == pack(Refused(LINK_VERSION, "other_protocol_version"))
    async with server(newer_host) as port:
        with pytest.raises(Refusal, match="other_protocol_version") as caught:
            await join(port=port)
    assert caught.value.facts == {"theirs": LINK_VERSION + 1, "ours": LINK_VERSION}


async def test_32_strangers_may_wait_10_seconds_and_none_pushes_a_friend_out(port):
    lasted = {}

    async def stand(name, source, task_status):
        since = trio.current_time()
        async with await trio.open_tcp_stream(HERE, port, local_address=source) as tcp:
            task_status.started()
            assert await tcp.receive_some() == b""
        lasted[name] = trio.current_time() - since

    with trio.fail_after(PATIENCE_SECONDS):
        async with trio.open_nursery() as nursery:
            await nursery.start(stand, "friend", HERE)
            for number in range(40):
                await nursery.start(stand, number, neighbour(0))
    assert {name for name in lasted if lasted[name] < 10} == set(range(41 - 32))


async def test_sixth_wrong_code_in_a_minute_is_not_even_tried(dial, join, mock_clock):
    mock_clock.rate = 1
    assert await refusal(join("000000")) == "wrong_code"
    # Giving up halfway, or trying many at once, earns no more tries.
    peers = [await dial() for _ in range(4)]
    for peer in peers:
        await peer.challenge()
    for peer in peers:
        peer.link.close()
    assert await refusal((await dial()).guess()) == "too_many_wrong_codes"
    assert await refusal(join()) == "too_many_wrong_codes"
    assert await refusal((await dial(neighbour(0))).guess()) == "wrong_code"
    mock_clock.jump(60)
    await join()


async def test_after_10_wrong_codes_the_table_takes_a_new_one(host, dial, join, unpaced):
    for number in range(10):
        assert (host.scene.invitation.code, host.scene.notices) == (CODE, ())
        assert await refusal((await dial(neighbour(number // 5))).guess()) == "wrong_code"
    scene = await host.until(lambda scene: scene.notices)
    assert [notice.code for notice in scene.notices] == ["code_replaced"]
    assert await refusal(join(CODE)) == "wrong_code"
    await join(host.scene.invitation.code)


@pytest.mark.usefixtures("unpaced")
async def test_17th_watcher_is_refused_until_one_leaves(evening, host, dial, join, monkeypatch):
    monkeypatch.setattr(
        "hand_p2p.node.net.link.SILENCE_SECONDS", PATIENCE_SECONDS
    )  # Ours are mute.
    for _ in range(16):
        await (peer := await dial()).enter()
    assert await refusal(evening.watch(host)) == "too_many_watchers"
    peer.link.post(b"")
    await last_word(peer)
    assert (await evening.watch(host)).scene.seat is None
    await join()  # A player is no watcher.


async def test_relay_in_the_middle_is_refused_with_the_right_code_or_key(host, port, join):
    async def pump(source, sink):
        with suppress(trio.BrokenResourceError):
            async for data in source:
                await sink.send_all(data)

    async def relay(stream):
        async with call(port) as onward, background() as nursery:
            nursery.start_soon(pump, onward.stream, stream)
            await pump(stream, onward.stream)

    async def show_key(port, secret):
        async with call(port) as peer:
            table = bytes.fromhex(host.scene.table)
            await greet(peer.link, peer.certificate, table, BySeat(secret))

    async with server(relay) as relays_port:
        assert await refusal(join(port=relays_port)) == "wrong_code"
        assert host.scene.players[1] is None

        guest = await join()
        secret = Secret(read_seat_file(seat_path(guest.options.home, guest.log)).secret)
        await show_key(port, secret)
        assert await refusal(show_key(relays_port, secret)) == "not_at_this_table"
        assert await refusal(show_key(port, Secret(bytes(32)))) == "not_at_this_table"


async def test_last_words_are_read_though_an_answer_can_no_longer_be_sent():
    hung_up = trio.Event()

    async def say_goodbye(stream):
        await stream.send_all(b"\0\0\0\3bye")
        await trio.aclose_forcefully(stream)
        hung_up.set()

    async with server(say_goodbye) as port, background() as nursery:
        link, _ = await connect((HERE, port), nursery)
        await hung_up.wait()
        for _ in range(3):  # The first is answered by a reset, and the next fails.
            link.send("still there?")
            await trio.testing.wait_all_tasks_blocked(0.01)
        assert await link.receive() == b"bye"


async def test_a_caller_waits_its_turn_at_a_node_that_has_answered(monkeypatch):
    monkeypatch.setattr("hand_p2p.node.net.dial.CONNECT_SECONDS", 1)

    async def keep_in_line(stream):
        await trio.sleep(1.5)
        await stream.send_all(b"\0\0\0\2hi")
        await trio.sleep_forever()

    async with server(keep_in_line) as port, background() as nursery:
        link, _ = await connect((HERE, port), nursery)
        assert await link.receive() == b"hi"


async def test_friend_joins_and_plays_while_strangers_flood_stall_and_guess(host, port, join):
    async with background() as nursery:
        for number, pest in enumerate(STRANGERS.values()):
            await nursery.start(pester, pest, 8, port, [neighbour(number)])
        # The guessers use up one code between them, and are then shut out for a minute.
        scene = await host.until(lambda scene: scene.invitation.code != CODE)
        await finish(host, await join(scene.invitation.code))


async def test_game_goes_on_while_watchers_flood_and_stall(host, port, join, monkeypatch):
    monkeypatch.setattr(listener, "CODES_PER_SECOND", 10)
    guest = await join()
    async with background() as nursery:
        for number, pest in enumerate(WATCHERS.values()):
            await nursery.start(pester, pest, 2, port, [neighbour(number)])
        await finish(host, guest)
