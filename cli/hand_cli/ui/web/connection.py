"""One connection to the page's port, served by hypercorn under our own limits."""

import logging
import math
from typing import cast

import trio
from hypercorn.app_wrappers import ASGIWrapper
from hypercorn.config import Config
from hypercorn.trio.tcp_server import TCPServer
from hypercorn.trio.worker_context import WorkerContext
from hypercorn.typing import ASGIFramework, LifespanState
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hand_cli.ui.web.guards import MESSAGE_CHARS_MAX
from hand_p2p.peer.strangers import Strangers
from hand_p2p.tasks import background

STRANGERS_MAX = 48  # A browser opens six to load the page.
STRANGER_SECONDS = 15.0
UNDELIVERED_BYTES_MAX = 1024 * 1024

log = logging.getLogger(__name__)


class _Config(Config):
    errorlog = log
    include_server_header = False
    websocket_max_message_size = MESSAGE_CHARS_MAX


class Connection(trio.abc.HalfCloseableStream):
    """hypercorn refuses a message that is too long, but goes on storing the rest of it. So we hang
    up on a connection that has sent much more than the app has been handed."""

    def __init__(
        self, tcp: trio.SocketStream, app: ASGIApp, strangers: "Strangers[Connection]"
    ) -> None:
        self.socket = tcp.socket
        self._tcp = tcp
        self._app = app
        self._strangers = strangers
        self._undelivered_bytes = 0
        self._patience = trio.CancelScope(deadline=trio.current_time() + STRANGER_SECONDS)

    async def serve(self) -> None:
        app = ASGIWrapper(cast(ASGIFramework, self._run_app))
        stream = cast("trio.SSLStream[trio.SocketStream]", self)
        state = LifespanState({"trust": self._trust})
        try:
            address = self.socket.getpeername()[0]
            if crowded_out := self._strangers.add(self, address, trio.current_time()):
                crowded_out.socket.close()
            async with background() as nursery:
                nursery.start_soon(self._time_out)
                await TCPServer(app, _Config(), WorkerContext(None), state, stream).run()
        except Exception:  # One connection's error must not end the game.
            log.info("A connection to the page failed", exc_info=True)
        finally:
            self._strangers.remove(self)

    def _trust(self) -> None:
        """It has shown a token."""
        self._strangers.remove(self)
        self._patience.deadline = math.inf

    async def _time_out(self) -> None:
        with self._patience:
            await trio.sleep_forever()
        self.socket.close()  # hypercorn's sends cannot be cancelled.

    async def _run_app(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def counted_receive() -> Message:
            message = await receive()
            self._undelivered_bytes = 0
            return message

        await self._app(scope, counted_receive, send)

    async def receive_some(self, max_bytes: int | None = None) -> bytes | bytearray:
        data = await self._tcp.receive_some(max_bytes)
        self._undelivered_bytes += len(data)
        if self._undelivered_bytes > UNDELIVERED_BYTES_MAX:
            await self.aclose()
            raise trio.BrokenResourceError
        return data

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        await self._tcp.send_all(data)

    async def wait_send_all_might_not_block(self) -> None:
        await self._tcp.wait_send_all_might_not_block()

    async def send_eof(self) -> None:
        await self._tcp.send_eof()

    async def aclose(self) -> None:
        await self._tcp.aclose()
