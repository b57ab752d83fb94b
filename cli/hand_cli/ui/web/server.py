"""Where the page listens: on loopback, and on the Wi-Fi only while a phone is invited."""

import socket

import trio
from starlette.types import ASGIApp

from hand_cli.ui.web.connection import STRANGERS_MAX, Connection
from hand_cli.ui.web.guards import LOOPBACK
from hand_p2p.node.net.interfaces import own_addresses
from hand_p2p.peer.addresses import format_address
from hand_p2p.peer.strangers import Strangers
from hand_p2p.rules.refusal import Refusal


class WebServer:
    def __init__(self, nursery: trio.Nursery, port: int) -> None:
        self.phones_url = ""  # Empty while no phone is invited.
        self._nursery = nursery
        self._port = port
        self._strangers = Strangers[Connection](STRANGERS_MAX)
        self._phones_host = ""
        self._phones_scope = trio.CancelScope()

    def open_to_this_computer(self, app: ASGIApp) -> str:
        self._app = app
        listener = _listen(LOOPBACK, self._port)
        self._port = listener.getsockname()[1]
        self._nursery.start_soon(self._serve, listener, trio.CancelScope())
        return _url(LOOPBACK, self._port)

    def open_to_phones(self, interface: str | None) -> None:
        """Listen on the one address that a phone is likeliest to reach, which may have changed."""
        host = own_addresses(interface)[0]
        if host == self._phones_host:
            return
        if host == LOOPBACK and interface is None:
            raise Refusal("browser_phone_needs_network")
        self.close_to_phones()
        if host != LOOPBACK:
            self._nursery.start_soon(self._serve, _listen(host, self._port), self._phones_scope)
        self._phones_host, self.phones_url = host, _url(host, self._port)

    def close_to_phones(self) -> None:
        self._phones_scope.cancel()
        self._phones_scope = trio.CancelScope()
        self._phones_host = self.phones_url = ""

    async def _serve(self, listener: socket.socket, scope: trio.CancelScope) -> None:
        async def answer(tcp: trio.SocketStream) -> None:
            await Connection(tcp, self._app, self._strangers).serve()

        with scope, listener:
            listening = trio.SocketListener(trio.socket.from_stdlib_socket(listener))
            await trio.serve_listeners(answer, [listening])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        address, reason = (
            format_address((host, port)),
            (error.strerror or str(error)).partition(" (")[0],
        )
        raise Refusal("browser_cannot_listen", address=address, reason=reason) from None


def _url(host: str, port: int) -> str:
    return f"http://{format_address((host, port))}/"
