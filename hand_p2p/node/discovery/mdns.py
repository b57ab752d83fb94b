"""zeroconf, which has threads and blocking calls of its own, made to behave under trio."""

import errno
import logging
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager

import trio
import zeroconf
from zeroconf import (  # type: ignore[attr-defined]  # Its `__all__` leaves out the first two.
    DNSOutgoing,
    DNSQuestion,
    InterfaceChoice,
    IPVersion,
    ServiceInfo,
    Zeroconf,
)

from hand_p2p.node.net.interfaces import interfaces
from hand_p2p.peer.addresses import ADDRESSES_MAX, Interface, multicast_versions
from hand_p2p.peer.messages.advert import Advert, Nearby, check_advert
from hand_p2p.rules.refusal import Refusal

RESOLVE_MILLISECONDS = 1500
RESOLVERS_MAX = 8
_QUERY, _POINTER, _INTERNET = 0, 12, 1  # DNS's numbers for a message, a record and a class.
_IP_VERSIONS = {(4,): IPVersion.V4Only, (6,): IPVersion.V6Only, (4, 6): IPVersion.All}

# Besides its own errors, zeroconf raises RuntimeError when an address goes as it starts.
FAILURES = (OSError, RuntimeError, zeroconf.Error)

log = logging.getLogger(__name__)


def _without_traceback(record: logging.LogRecord) -> bool:
    """zeroconf logs one for each adapter that cannot send, which is nothing unusual."""
    if record.exc_info and isinstance(record.exc_info[1], OSError):
        record.exc_info = None
    return True


logging.getLogger("zeroconf").addFilter(_without_traceback)


class Mdns:
    """Browses for one service, and publishes one instance, on the addresses that we have now."""

    def __init__(self, service: str, interface: str | None) -> None:
        self.trouble: Refusal | None = None
        self._service = service
        self._published: ServiceInfo | None = None
        self._resolvers = trio.CapacityLimiter(RESOLVERS_MAX)
        try:
            self._zeroconf = _open(interface, unicast=False)
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
            # From any other port we can still ask and be answered, but not be asked.
            self.trouble = Refusal("mdns_port_held")
            self._zeroconf = _open(interface, unicast=True)

    async def publish(self, info: ServiceInfo | None) -> None:
        if self._zeroconf.unicast:
            return
        before, self._published = self._published, info
        if info is not None:
            # The name is random, so nobody needs asking whether it is taken: an update will do.
            await trio.to_thread.run_sync(self._zeroconf.update_service, info)
        elif before is not None:
            await trio.to_thread.run_sync(self._zeroconf.unregister_service, before)

    def ask(self) -> None:
        """A browser soon stops asking, and leaves out what it thinks it knows. This does not."""
        query = DNSOutgoing(_QUERY, multicast=not self._zeroconf.unicast)
        query.add_question(DNSQuestion(self._service, _POINTER, _INTERNET))
        self._zeroconf.send(query)

    async def resolve(self, name: str) -> ServiceInfo | None:
        try:
            return await trio.to_thread.run_sync(
                self._zeroconf.get_service_info,
                self._service,
                name,
                RESOLVE_MILLISECONDS,
                limiter=self._resolvers,
            )
        except (*FAILURES, ValueError) as error:
            log.debug("Cannot resolve %r: %r", name, error)
            return None


@asynccontextmanager
async def open_mdns(
    service: str, interface: str | None, on_news: Callable[[str, bool], None]
) -> AsyncIterator[Mdns]:
    """`on_news` is called in trio's thread with an instance's name, and whether it is there."""
    listener = _Listener(trio.lowlevel.current_trio_token(), on_news)
    mdns = await trio.to_thread.run_sync(Mdns, service, interface)
    try:
        mdns._zeroconf.add_service_listener(service, listener)
        yield mdns
    finally:
        with trio.CancelScope(shield=True):  # Closing says goodbye, which clears friends' lists.
            await trio.to_thread.run_sync(mdns._zeroconf.close)


def write_advert(
    advert: Advert, service: str, instance: str, hosts: Sequence[str], serial: int
) -> ServiceInfo:
    return ServiceInfo(
        service,
        f"{instance}.{service}",
        port=advert.port,
        properties=advert.txt_record(serial),
        server=f"{instance}.local.",
        parsed_addresses=list(hosts[:ADDRESSES_MAX]),
    )


def read_advert(info: ServiceInfo, ours: Sequence[Interface]) -> Nearby | None:
    fields = info.decoded_properties
    texts = {key: fields.get(key) or "" for key in ("table", "name")}  # zeroconf gives None.
    return check_advert({**fields, **texts, "port": info.port}, info.parsed_addresses(), ours)


class _Listener(zeroconf.ServiceListener):
    def __init__(self, token: trio.lowlevel.TrioToken, on_news: Callable[[str, bool], None]):
        self._token = token
        self._on_news = on_news

    def add_service(self, zc: Zeroconf, type_: str, name: str) -> None:
        self._token.run_sync_soon(self._on_news, name, True)

    update_service = add_service

    def remove_service(self, zc: Zeroconf, type_: str, name: str) -> None:
        self._token.run_sync_soon(self._on_news, name, False)


def _open(interface: str | None, *, unicast: bool) -> Zeroconf:
    if interface is not None:
        return Zeroconf([interface], unicast, use_asyncio=False)
    version = _IP_VERSIONS[multicast_versions(interfaces(), sys.platform)]
    return Zeroconf(InterfaceChoice.All, unicast, version, use_asyncio=False)
