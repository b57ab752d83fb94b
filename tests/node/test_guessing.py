"""Each computer gives ten guesses at a code, however they are asked for."""

from contextlib import suppress
from functools import partial

import pytest
import trio

from hand_p2p.node.net.link import Link, LinkLost
from hand_p2p.node.net.tls import make_listener_context, secure
from hand_p2p.node.runner import open_node
from hand_p2p.peer.options import Join
from hand_p2p.peer.play import dialling
from hand_p2p.rules.refusal import Refusal
from hand_protocol.errors import Invalid
from hand_protocol.sync import guessing
from hand_protocol.sync.handshake import ByCode, Challenge, Hello, Proof
from tests.node.evening import CODE
from tests.node.unruly import HERE, call, neighbour
from tests.seeding import seeded_world


async def guess(node, count):
    for number in range(count):
        async with call(node.address[1], neighbour(number)) as peer:
            with pytest.raises(Invalid, match="wrong_code"):
                await peer.guess()


async def false_table(nursery, guesses, port=0):
    """Takes the caller's proof, which tests one guess, and hangs up."""
    context, _ = make_listener_context()

    async def answer(tcp):
        link = Link(secure(tcp, context), nursery)
        with suppress(LinkLost):
            await link.expect(Hello)
            link.send(Challenge(bytes(32), ByCode("listener", "000000").opening))
            guesses.append(await link.expect(Proof))

    (listener,) = await nursery.start(partial(trio.serve_tcp, port=port, host=HERE), answer)
    return HERE, listener.socket.getsockname()[1]


async def test_a_restart_gives_no_fresh_guesses(evening):
    ali = await evening.host(bots=1, always_ready=True)
    await ali.until(lambda scene: scene.view)
    await guess(ali, 6)
    await ali.stop()
    again = await evening.resume(ali)
    await guess(again, 3)
    assert again.scene.invitation.code == CODE
    await guess(again, 1)
    await again.until(lambda scene: scene.invitation.code != CODE)


async def test_a_crowd_of_false_tables_gets_ten_guesses_from_a_newcomer(
    evening, nursery, monkeypatch
):
    monkeypatch.setattr(guessing, "WRONG_PER_ADDRESS_MAX", 100)  # They all share one address.
    guesses = []
    addresses = [await false_table(nursery, guesses) for _ in range(14)]
    with pytest.raises(Refusal, match="code_used_up"):
        async with open_node(evening.options("Mona"), Join(CODE, tuple(addresses)), seeded_world()):
            pass
    assert len(guesses) == 10


async def test_a_false_table_that_hangs_up_gets_ten_guesses_from_a_watcher(
    evening, nursery, monkeypatch
):
    monkeypatch.setattr(guessing, "WRONG_PER_ADDRESS_MAX", 100)
    monkeypatch.setattr(dialling, "REDIAL_SECONDS", 0.05)
    ali = await evening.host(bots=1, always_ready=True)
    await ali.until(lambda scene: scene.view)
    watcher = await evening.watch(ali)
    await watcher.until(lambda scene: scene.view)
    await ali.stop()
    await false_table(nursery, guesses := [], ali.address[1])
    scene = await watcher.until(lambda scene: scene.phase == "closed")
    assert (scene.notices[0].code, len(guesses)) == ("code_used_up", 10)


async def test_a_wrong_code_is_named_and_disturbs_nobody(evening):
    ali = await evening.host(always_ready=True)
    with pytest.raises(Refusal, match="wrong_code"):
        await evening.join(ali, "Omar", code="000000")
    mona = await evening.join(ali, "Mona", always_ready=True)
    assert (await mona.until(lambda scene: scene.view)).invitation.code == CODE
