"""The calls that come to a node's port."""

import logging
import secrets
import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

import trio

from hand_p2p.node.net.link import Link, LinkLost
from hand_p2p.node.net.port import Port
from hand_p2p.node.net.strangers import Strangers
from hand_p2p.node.net.tls import make_listener_context, secure
from hand_p2p.peer.effects import Accept
from hand_p2p.peer.events import Arrived, LinkOpened, Visited
from hand_p2p.peer.messages.lobby import Arrive
from hand_p2p.tasks import Pace
from hand_protocol.errors import Invalid
from hand_protocol.sync.guessing import GuardedCode
from hand_protocol.sync.handshake import Answering, ByCode, BySeat, Credential, Hello, Proof

STRANGERS_MAX = 32
STRANGER_SECONDS = 10.0

# At these rates each kind of work takes a few hundredths of a core, whoever asks for it.
CONNECTIONS_PER_SECOND = 50
HANDSHAKES_PER_SECOND = 8
CODES_PER_SECOND = 3

# Makes the event that tells the peer of a new link, given the link's number.
Introduce = Callable[[int], LinkOpened | Arrived | Visited]

log = logging.getLogger(__name__)


class PeerListener(trio.abc.Listener[trio.SocketStream]):
    def __init__(self, listener: Port, guard: GuardedCode, nursery: trio.Nursery) -> None:
        self.port = listener.number
        self.guard = guard
        self.accepted = Accept(())
        self._context, self.certificate = make_listener_context()
        self.follow = listener.follow
        self._listener = listener
        self._nursery = nursery
        self._strangers = Strangers[trio.CancelScope](STRANGERS_MAX)
        self._connections = Pace(burst=CONNECTIONS_PER_SECOND)
        self._handshakes, self._codes = Pace(2 * HANDSHAKES_PER_SECOND), Pace(2 * CODES_PER_SECOND)
        self._turns: WeakValueDictionary[str, trio.Lock] = WeakValueDictionary()

    async def serve(
        self, on_link: Callable[[Link, Introduce], Awaitable[None]], on_guess: Callable[[], None]
    ) -> None:
        self._on_link, self._on_guess = on_link, on_guess
        await trio.serve_listeners(self._answer, [self])

    async def accept(self) -> trio.SocketStream:
        """In play, a flood of connections is left in the kernel, where it costs us nothing. That
        can keep a caller out, so a lobby takes them all: a newcomer cannot be dialled back."""
        if self.accepted.tables:
            await self._connections.reserve(1 / CONNECTIONS_PER_SECOND)
        return await self._listener.accept()

    async def aclose(self) -> None:
        await self._listener.aclose()

    async def _answer(self, tcp: trio.SocketStream) -> None:
        deadline = trio.current_time() + STRANGER_SECONDS
        try:
            address = tcp.socket.getpeername()[0].removeprefix("::ffff:")
            with self._as_stranger(address, deadline) as queuing:
                if not await tcp.socket.recv(1, socket.MSG_PEEK):
                    return  # A lobby, seeing whether we are still here.
                # Addresses take turns, so that a friend does not wait behind a whole flood.
                async with self._turns.setdefault(address, trio.Lock()):
                    await self._handshakes.reserve(1 / HANDSHAKES_PER_SECOND)
        except OSError:
            return
        if not queuing.cancel_called:
            await self._serve(tcp, address, deadline)

    async def _serve(self, tcp: trio.SocketStream, address: str, deadline: float) -> None:
        link = Link(secure(tcp, self._context), self._nursery)
        try:
            with self._as_stranger(address, deadline) as waiting:
                introduce = await self._identify(link, address)
            if not waiting.cancelled_caught:
                await self._on_link(link, introduce)
        except Invalid as invalid:
            log.info("refused %s: %s", address, invalid.code)
            link.refuse(invalid.code)
        except LinkLost:
            log.debug("lost %s", address)
        finally:
            link.close()
        await link.closed.wait()  # Returning closes the socket, under a refusal not yet sent.

    @contextmanager
    def _as_stranger(self, address: str, deadline: float) -> Iterator[trio.CancelScope]:
        scope = trio.move_on_at(deadline)
        if crowded_out := self._strangers.add(scope, address, deadline):
            crowded_out.cancel()
        try:
            with scope:
                yield scope
        finally:
            self._strangers.remove(scope)

    async def _identify(self, link: Link, address: str) -> Introduce:
        hello = await link.expect(Hello)
        if not hello.table:
            await self._check_code(link, hello, address)
            arrive = await link.expect(Arrive)
            link.authenticated()
            return lambda number: Arrived(number, arrive)
        ours = self.accepted.membership_for(hello.table, hello.opening)
        await self._challenge(link, hello, BySeat(ours.secret))
        link.authenticated()
        return lambda number: LinkOpened(number, ours.table, hello.opening)

    async def _check_code(self, link: Link, hello: Hello, address: str) -> None:
        while not self.guard.begin(address, trio.current_time()):
            await trio.sleep(0.05)
        try:
            with self.guard.attempt(address, trio.current_time):
                await self._codes.reserve(1 / CODES_PER_SECOND)
                credential = await trio.to_thread.run_sync(ByCode, "listener", self.guard.code)
                await self._challenge(link, hello, credential)
        finally:
            self._on_guess()

    async def _challenge(self, link: Link, hello: Hello, credential: Credential) -> None:
        ours = (self.certificate, secrets.token_bytes(32))
        answering = await trio.to_thread.run_sync(Answering, credential, hello, *ours)
        link.send(answering.challenge)
        link.send(answering.answer(await link.expect(Proof)))
