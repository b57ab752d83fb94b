"""Finding the tables on this network, and being found."""

import itertools
import logging
import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import trio

from hand_p2p.node.discovery.mdns import FAILURES, Mdns, open_mdns, read_advert, write_advert
from hand_p2p.node.discovery.neighbours import Neighbours
from hand_p2p.node.net.interfaces import interfaces, own_addresses
from hand_p2p.peer.addresses import Interface, why_offline
from hand_p2p.peer.messages.advert import Advert, Nearby
from hand_p2p.rules.refusal import Refusal
from hand_p2p.tasks import Signal, background

SERVICE = "_hand-p2p._tcp.local."
CHECK_SECONDS = 2.0  # Between looks at our addresses, and between questions.

log = logging.getLogger(__name__)


class Discovery:
    def __init__(self, interface: str | None, service: str) -> None:
        self.nearby: tuple[Nearby, ...] = ()
        self.trouble: Refusal | None = None
        self.changed = Signal()  # For `nearby` and `trouble`.
        self._interface = interface
        self._service = service
        # Players' names collide, and may hold dots or be too long for a DNS label.
        self._instance = f"hand-{secrets.token_hex(6)}"
        self.neighbours = Neighbours(self._instance)
        self._serials = itertools.count()
        self._advert: Advert | None = None
        self._ask = False
        self._wake = Signal()
        self._opened = trio.Event()

    def advertise(self, advert: Advert | None) -> None:
        if advert != self._advert:
            self._advert = advert
            self._wake.notify()

    def ask_again(self) -> None:
        """What was announced while we slept, or lost in the air, is not announced twice."""
        self._ask = True

    async def _run(self) -> None:
        """Sockets belong to addresses, so all starts afresh whenever our addresses change."""
        while True:
            ours = interfaces()
            try:
                async with (
                    open_mdns(self._service, self._interface, self._note) as mdns,
                    trio.open_nursery() as nursery,
                ):
                    self._show(why_offline(self._interface, ours) or mdns.trouble)
                    self._opened.set()
                    nursery.start_soon(self._publish, mdns)
                    nursery.start_soon(self._listen, mdns, ours)
                    await self._until_moved(mdns, ours)
                    nursery.cancel_scope.cancel()
            except* FAILURES as errors:
                log.info("mDNS failed", exc_info=True)
                failed = Refusal("mdns_failed", reason=str(errors.exceptions[0]))
                self._show(why_offline(self._interface, ours) or failed)
                self._opened.set()
                await trio.sleep(CHECK_SECONDS)

    async def _until_moved(self, mdns: Mdns, ours: Sequence[Interface]) -> None:
        while interfaces() == ours:
            if self._ask:
                self._ask = False
                mdns.ask()
            await trio.sleep(CHECK_SECONDS)

    async def _publish(self, mdns: Mdns) -> None:
        published = None
        while True:
            while published == self._advert:
                await self._wake.wait()
            published = self._advert
            hosts, serial = own_addresses(self._interface), next(self._serials)
            await mdns.publish(
                write_advert(published, self._service, self._instance, hosts, serial)
                if published
                else None
            )

    def _note(self, name: str, is_there: bool) -> None:
        self.neighbours.note(name, is_there)
        self._wake.notify()

    async def _listen(self, mdns: Mdns, ours: Sequence[Interface]) -> None:
        async def look_up(name: str) -> None:
            if info := await mdns.resolve(name):
                self.neighbours.hear(name, read_advert(info, ours))
                self._show(self.trouble)

        self.neighbours.doubt_all()
        while True:
            await self._wake.until(lambda: self.neighbours.has_news)
            async with trio.open_nursery() as lookups:
                for name in self.neighbours.take_news():
                    lookups.start_soon(look_up, name)
                self._show(self.trouble)

    def _show(self, trouble: Refusal | None) -> None:
        nearby = self.neighbours.nearby
        if (nearby, str(trouble)) != (self.nearby, str(self.trouble)):
            self.nearby, self.trouble = nearby, trouble
            self.changed.notify()


@asynccontextmanager
async def open_discovery(
    interface: str | None, *, service: str = SERVICE
) -> AsyncIterator[Discovery]:
    """Browse, and advertise once told what. Network trouble is reported, and never raised."""
    discovery = Discovery(interface, service)
    async with background() as nursery:
        nursery.start_soon(discovery._run)
        await discovery._opened.wait()
        yield discovery
