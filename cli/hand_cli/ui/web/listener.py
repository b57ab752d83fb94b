"""The page's port, where those who have shown no token cannot crowd out those who have."""

import socket

import trio

from hand_p2p.node.net.strangers import Strangers

STRANGERS_MAX = 48  # A browser opens six to load the page.


class Crowd:
    """The connections, on all the ports, that have shown no token."""

    def __init__(self) -> None:
        self._strangers = Strangers[object](STRANGERS_MAX)
        self._sockets: dict[
            object, trio.socket.SocketType
        ] = {}  # By the caller's address and port.

    def add(self, newcomer: trio.socket.SocketType) -> None:
        for caller in [caller for caller, known in self._sockets.items() if known.fileno() < 0]:
            self.trust(caller)
        caller = newcomer.getpeername()
        self._sockets[caller] = newcomer
        if crowded_out := self._strangers.add(caller, caller[0], trio.current_time()):
            self._sockets.pop(crowded_out).close()

    def trust(self, caller: object) -> None:
        self._strangers.remove(caller)
        self._sockets.pop(caller, None)


class CountingListener(trio.abc.Listener[trio.SocketStream]):
    def __init__(self, listening: socket.socket, crowd: Crowd) -> None:
        self.socket = trio.socket.from_stdlib_socket(listening)
        self._listener = trio.SocketListener(self.socket)
        self._crowd = crowd

    async def accept(self) -> trio.SocketStream:
        stream = await self._listener.accept()
        try:
            self._crowd.add(stream.socket)
        except OSError:  # It has hung up already.
            stream.socket.close()
        return stream

    async def aclose(self) -> None:
        await self._listener.aclose()
