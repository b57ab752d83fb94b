"""A node's port and its mDNS. They carry out the peer's effects, and report what they see."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

import trio
from msgspec.structs import replace

from hand_p2p.disk import refusing_disk_errors
from hand_p2p.node.net.interfaces import interfaces
from hand_p2p.node.net.links import Links
from hand_p2p.node.net.listener import PeerListener
from hand_p2p.node.net.port import listen
from hand_p2p.peer.effects import Accept, Advertise, Close, Dial, FrameRead, NetworkEffect, Visit
from hand_p2p.peer.events import Event, Surroundings
from hand_p2p.peer.options import Options
from hand_p2p.tasks import background
from hand_protocol.sync.effects import Send
from hand_protocol.sync.guessing import GuardedCode

if TYPE_CHECKING:
    from hand_p2p.node.discovery.search import Discovery

LOOK_SECONDS = 2.0

log = logging.getLogger(__name__)


class NodeNetwork:
    def __init__(
        self,
        listener: PeerListener,
        discovery: "Discovery | None",
        interface: str | None,
        nursery: trio.Nursery,
    ) -> None:
        self.links = Links(listener, nursery)
        self._listener = listener
        self._discovery = discovery
        self._interface = interface
        self._nursery = nursery
        self._seen: Surroundings | None = None

    def report_to(self, post: Callable[[Event], None]) -> None:
        self.links.post = post
        self.look_around()
        self._nursery.start_soon(self._listener.serve, self.links.serve, self.look_around)
        self._nursery.start_soon(self._keep_looking)

    def carry_out(self, effect: NetworkEffect | Advertise) -> None:
        match effect:
            case Send():
                self.links.send(effect)
            case FrameRead():
                self.links.note_read(effect)
            case Close(link, refusal):
                self.links.close(link, refusal)
            case Accept():
                self._listener.accepted = effect
            case Advertise(advert) if self._discovery is not None:
                self._discovery.advertise(advert)
            case Dial():
                self.links.dial(effect)
            case Visit():
                self._nursery.start_soon(self.links.visit, effect)
        if isinstance(effect, Dial | Visit) and self._discovery is not None:
            self._discovery.ask_again()

    def look_around(self) -> None:
        listener, discovery = self._listener, self._discovery
        listener.follow(ours := interfaces())
        seen = Surroundings.at(listener.guard, listener.port, self._interface, ours)
        if discovery is not None:
            seen = replace(seen, nearby=discovery.nearby, trouble=discovery.trouble)
        if seen != self._seen:
            self._seen = seen
            self.links.post(seen)

    async def _keep_looking(self) -> None:
        while True:
            with trio.move_on_after(LOOK_SECONDS):
                await (self._discovery.changed.wait() if self._discovery else trio.sleep_forever())
            self.look_around()


@asynccontextmanager
async def open_network(
    options: Options, guard: GuardedCode, preferred_port: int
) -> AsyncIterator[NodeNetwork]:
    chosen, discovery = options.network, None
    async with AsyncExitStack() as stack:
        socket = await stack.enter_async_context(listen(chosen, preferred_port))
        if chosen.mdns:
            from hand_p2p.node.discovery.search import open_discovery  # zeroconf is slow to load.

            discovery = await stack.enter_async_context(open_discovery(chosen.interface))
        nursery = await stack.enter_async_context(background())
        with refusing_disk_errors(options.home):
            listener = PeerListener(socket, guard, nursery)
        log.info("listening on port %d", listener.port)
        network = NodeNetwork(listener, discovery, chosen.interface, nursery)
        yield network
        await network.links.close_all()
