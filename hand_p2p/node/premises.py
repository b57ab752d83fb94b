"""What a node keeps from its launch to its end: tasks, chairs, its door and its advert."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import trio

from hand_p2p.node.net.addresses import format_address, own_addresses
from hand_p2p.node.net.link import FAREWELL_SECONDS, Link
from hand_p2p.node.net.listener import PeerListener, draw_code, listen
from hand_p2p.node.sitting import Sitting
from hand_p2p.node.store.game_files import refusing_disk_errors
from hand_p2p.node.tasks import background
from hand_p2p.peer.options import Address, Options
from hand_p2p.peer.scene import Invitation, Scene
from hand_p2p.rules.refusal import Refusal
from hand_protocol.crypto.parallel import use_cores
from hand_protocol.sync.guessing import GuardedCode

if TYPE_CHECKING:
    from hand_p2p.node.discovery.search import Discovery

ADDRESSES_MAX = 8
ADDRESS_CHECK_SECONDS = 2.0
CORES_MAX = 4

log = logging.getLogger(__name__)


@dataclass
class Premises:
    options: Options
    nursery: trio.Nursery
    sitting: Sitting
    door: PeerListener | None = None  # None in a solo game.
    discovery: "Discovery | None" = None
    addresses: tuple[Address, ...] = ()
    links: set[Link] = field(default_factory=set)  # Those that should hear our last words.

    def advertise(self, nonce: bytes, scene: Scene | None) -> None:
        """With no scene, stop. A table goes by its charter's nonce, which it has from the lobby."""
        if self.discovery is None or self.door is None:
            return
        from hand_p2p.node.discovery.advert import Advert

        advert = None
        if scene is not None:
            advert = Advert(
                table=advertised_id(nonce),
                name=self.options.name,
                variant=scene.sheet.rules.variant,
                seats=len(scene.players),
                taken=sum(player is not None for player in scene.players),
                started=scene.phase != "lobby",
                port=self.door.port,
            )
        self.discovery.advertise(advert)

    def nearby(self, nonce: bytes) -> list[Address]:
        """Where mDNS says that the other nodes of a table are."""
        if self.discovery is None:
            return []
        self.discovery.ask_again()
        nodes = (n for n in self.discovery.nearby if n.advert.table == advertised_id(nonce))
        return [address for node in nodes for address in node.addresses]

    def _look_around(self) -> None:
        assert self.door is not None
        hosts = own_addresses(self.options.network.interface)[:ADDRESSES_MAX]
        self.addresses = tuple((host, self.door.port) for host in hosts)
        shown = tuple(map(format_address, self.addresses))
        self.sitting.invite(Invitation(self.door.guard.code, self.door.port, shown))
        self.sitting.notice("network", self.discovery.trouble if self.discovery else None)
        if self.door.guard.was_replaced:
            self.sitting.notice("code", Refusal("code_replaced"))

    async def _keep_looking(self) -> None:
        while True:
            await trio.sleep(ADDRESS_CHECK_SECONDS)
            self._look_around()


def advertised_id(nonce: bytes) -> str:
    return nonce[:8].hex()


@asynccontextmanager
async def open_premises(
    options: Options, code: str, preferred_port: int = 0, code_tries: int = 0
) -> AsyncIterator[Premises]:
    """With no code, nothing is opened to the network."""
    with refusing_disk_errors(options.home):
        options.home.mkdir(parents=True, exist_ok=True)
    async with AsyncExitStack() as stack:
        stack.enter_context(use_cores(min(os.cpu_count() or 1, CORES_MAX)))
        listener = (
            await stack.enter_async_context(listen(options.network, preferred_port))
            if code
            else None
        )
        discovery = None
        if code and options.network.mdns:
            from hand_p2p.node.discovery.search import open_discovery  # zeroconf is slow to load.

            opening = open_discovery(options.network.interface, probe=False)
            discovery = await stack.enter_async_context(opening)
        nursery = await stack.enter_async_context(background())
        premises = Premises(options, nursery, Sitting(options.auto), discovery=discovery)
        if listener is not None:
            with refusing_disk_errors(options.home):
                premises.door = PeerListener(
                    listener, GuardedCode(code, draw_code, code_tries), nursery
                )
            premises.door.on_new_code = premises._look_around
            premises._look_around()
            nursery.start_soon(premises._keep_looking)
            log.info("listening on port %d", premises.door.port)
        yield premises
        with trio.move_on_after(FAREWELL_SECONDS):
            for link in (links := list(premises.links)):
                link.close()
            for link in links:
                await link.closed.wait()
