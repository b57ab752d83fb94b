"""Calling another node."""

import logging
import secrets
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import trio

from hand_p2p.node.net.call_tries import CallTries
from hand_p2p.node.net.interfaces import dialable
from hand_p2p.node.net.link import Link, LinkLost
from hand_p2p.node.net.tls import dialer_context, secure
from hand_p2p.peer.addresses import Address, format_address
from hand_p2p.peer.effects import Visit
from hand_p2p.peer.messages.lobby import Start
from hand_p2p.peer.messages.seats import Lobby
from hand_protocol.crypto.certificate import certificate_hash
from hand_protocol.errors import Invalid
from hand_protocol.sync.guessing import GuardedCode
from hand_protocol.sync.handshake import ByCode, Calling, Challenge, Credential, Proof

CONNECT_SECONDS = 5.0
HANDSHAKE_SECONDS = 10.0
OTHER_ADDRESSES_SECONDS = 2.0  # After a refusal, how long the remaining addresses have to connect.

log = logging.getLogger(__name__)


async def connect(address: Address, nursery: trio.Nursery) -> tuple[Link, bytes]:
    """A link that is not authenticated yet, and the hash of the listener's certificate."""
    stream = None
    try:
        with trio.fail_after(CONNECT_SECONDS):
            stream = secure(await trio.open_tcp_stream(*address), dialer_context())
        with trio.fail_after(HANDSHAKE_SECONDS):  # A flooded listener keeps us in line that long.
            await stream.do_handshake()
    except BaseException as error:
        if stream is not None:
            await trio.aclose_forcefully(stream)
        if isinstance(error, OSError | UnicodeError | trio.TooSlowError | trio.BrokenResourceError):
            raise LinkLost from None
        raise
    return Link(stream, nursery), certificate_hash(stream.getpeercert(binary_form=True))


async def greet(
    link: Link,
    certificate: bytes,
    table: bytes,
    credential: Credential,
    proving: AbstractContextManager[None] | None = None,
) -> None:
    """`proving` is entered before our proof goes out, and left once theirs has been checked."""
    calling = Calling(credential, table, certificate, secrets.token_bytes(32))
    link.silence_seconds = HANDSHAKE_SECONDS
    link.send(calling.hello)
    proof = await trio.to_thread.run_sync(calling.answer, await link.expect(Challenge))
    with proving or nullcontext():
        link.send(proof)
        calling.finish(await link.expect(Proof))
    link.authenticated()


async def visit(
    order: Visit, guard: GuardedCode, own: bytes, nursery: trio.Nursery
) -> tuple[Link, Lobby | Start]:
    """Dial all the addresses at once, and keep the first node that takes the code."""
    tries, one_at_a_time = CallTries(order.addresses, own), trio.Lock()
    results: list[tuple[Link, Lobby | Start]] = []

    async def attempt(address: Address, connecting: trio.CancelScope) -> None:
        link = None
        try:
            with connecting:
                link, certificate = await connect(address, nursery)
            if link is None or not tries.should_ask(certificate):
                return
            async with one_at_a_time:
                with trio.fail_after(HANDSHAKE_SECONDS):
                    credential = await trio.to_thread.run_sync(ByCode, "dialer", guard.code)
                    await greet(link, certificate, b"", credential, _as_guess(guard, address[0]))
                    link.send(order.arrive)
                    answer: Lobby | Start = await link.expect(Lobby | Start)  # type: ignore[arg-type]
                results.append((link, answer))
                link = None
                attempts.cancel_scope.cancel()
        except Invalid as invalid:
            tries.note_refusal(invalid)
            for scope in scopes.values():
                scope.deadline = trio.current_time() + OTHER_ADDRESSES_SECONDS
        except (LinkLost, trio.TooSlowError):
            log.debug("no answer from %s", format_address(address))
        finally:
            if link is not None:
                link.close()

    scopes = {each: trio.CancelScope() for at in order.addresses for each in dialable(at)}
    async with trio.open_nursery() as attempts:
        for address, scope in scopes.items():
            attempts.start_soon(attempt, address, scope)
    if not results:
        raise tries.why_in_vain(guard)
    return results[0]


@contextmanager
def _as_guess(guard: GuardedCode, host: str) -> Iterator[None]:
    """Our proof lets a false table test one guess at the code, even if it then hangs up."""
    if guard.was_replaced or not guard.begin(host, trio.current_time()):
        raise LinkLost
    with guard.attempt(host, trio.current_time):
        yield
