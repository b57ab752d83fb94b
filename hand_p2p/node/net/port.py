"""A node's port: one number, open on each of this computer's private addresses and no other."""

import errno
import logging
import socket
from collections.abc import Sequence
from contextlib import suppress

import trio

from hand_p2p.peer.addresses import Interface
from hand_p2p.peer.options import Network
from hand_p2p.rules.refusal import Refusal

BACKLOG = 64

log = logging.getLogger(__name__)


class Port(trio.abc.Listener[trio.SocketStream]):
    def __init__(self, interface: str | None, number: int) -> None:
        """With an `interface` it is open there alone. Raises `OSError`."""
        self._follows_addresses = interface is None
        first = _bound(interface or "127.0.0.1", number or (0 if interface else _free_number()))
        self.number: int = first.getsockname()[1]
        self._sockets = {interface or "127.0.0.1": first}
        self._first = first
        self._waiting = trio.CancelScope()

    def follow(self, ours: Sequence[Interface]) -> None:
        """A link that is open outlives the socket that took it."""
        private = [each for each in ours if self._follows_addresses and not each.ip.is_global]
        wanted = set(map(_with_scope, private))
        for host, listening in list(self._sockets.items()):
            if host not in wanted and listening is not self._first:
                trio.lowlevel.notify_closing(listening)
                self._sockets.pop(host).close()
        for host in wanted - self._sockets.keys():
            try:
                self._sockets[host] = _bound(host, self.number)
                self._waiting.cancel()
            except OSError as error:
                log.debug("not listening on %s: %s", host, error)

    async def accept(self) -> trio.SocketStream:
        while True:
            await trio.lowlevel.checkpoint()
            for host, listening in list(self._sockets.items()):
                with suppress(BlockingIOError, ConnectionError):
                    caller, _ = listening.accept()
                    self._sockets[host] = self._sockets.pop(host)  # The others have the next turn.
                    return trio.SocketStream(trio.socket.from_stdlib_socket(caller))
            async with trio.open_nursery() as nursery:
                self._waiting = nursery.cancel_scope
                for listening in self._sockets.values():
                    nursery.start_soon(self._wake_at_call, listening)

    async def aclose(self) -> None:
        self._follows_addresses = False
        for listening in self._sockets.values():
            listening.close()

    async def _wake_at_call(self, listening: socket.socket) -> None:
        with suppress(trio.ClosedResourceError):
            if listening.fileno() >= 0:
                await trio.lowlevel.wait_readable(listening)
                self._waiting.cancel()


def listen(network: Network, preferred_port: int = 0) -> Port:
    """A resumed node prefers its old port, which is where the others will look for it."""
    try:
        return Port(network.interface, network.port or preferred_port)
    except OSError as error:
        if preferred_port and not network.port:
            return listen(network)
        if error.errno == errno.EADDRINUSE:
            raise Refusal("port_in_use", port=network.port) from None
        if error.errno == errno.EADDRNOTAVAIL or isinstance(error, socket.gaierror):
            raise Refusal("interface_not_ours", address=network.interface) from None
        raise Refusal("cannot_listen", reason=error.strerror or str(error)) from None


def _with_scope(interface: Interface) -> str:
    ip = interface.ip
    return f"{ip}%{interface.index}" if ip.version == 6 and ip.is_link_local else str(ip)


def _free_number() -> int:
    """One that is free on every address. The probe never listens."""
    with socket.socket() as probe:
        probe.bind(("", 0))
        return int(probe.getsockname()[1])


def _bound(host: str, port: int) -> socket.socket:
    family, *_, address = socket.getaddrinfo(host, port, flags=socket.AI_NUMERICHOST)[0]
    listening = socket.create_server(address, family=family, backlog=BACKLOG)
    listening.setblocking(False)
    return listening
