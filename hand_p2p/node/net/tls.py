"""TLS 1.3 with a certificate made at launch."""

import secrets
import ssl
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import trio

from hand_protocol.crypto.certificate import make_certificate

LINGERING_MAX = 16
LINGERING_READS = 32

_lingering: set[trio.socket.SocketType] = set()


def make_listener_context() -> tuple[ssl.SSLContext, bytes]:
    """The context, and the hash of its certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0
    # `ssl` loads keys only from files, so the key touches the disk, under a password that does not.
    password = secrets.token_hex(32).encode()
    pem, certificate_hash = make_certificate(password)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "certificate.pem")).write_bytes(pem)
        context.load_cert_chain(path, password=password)
    return context, certificate_hash


@cache
def dialer_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def secure(tcp: trio.SocketStream, context: ssl.SSLContext) -> "trio.SSLStream[_ReadToTheEnd]":
    listening = context.protocol == ssl.PROTOCOL_TLS_SERVER
    return trio.SSLStream(_ReadToTheEnd(tcp), context, server_side=listening)


async def hang_up(stream: trio.abc.Stream, seconds: float) -> None:
    """Close, but say so first and read on for a moment. Closing with anything unread sends a reset,
    and on Windows a reset throws away what the other end has received and not yet read."""
    transport, kept = getattr(stream, "transport_stream", None), None
    if isinstance(transport, _ReadToTheEnd) and len(_lingering) < LINGERING_MAX:
        with suppress(OSError):
            _lingering.add(kept := transport.keep_socket())
    try:
        await trio.aclose_forcefully(stream)
        if kept:
            with trio.move_on_after(seconds), suppress(OSError):
                kept.shutdown(trio.socket.SHUT_WR)
                for _ in range(LINGERING_READS):
                    if not await kept.recv(1 << 16):
                        break
    finally:
        if kept:
            _lingering.discard(kept)
            kept.close()


class _ReadToTheEnd(trio.abc.Stream):
    """One failed send would break the TLS stream both ways, and lose what the other end said
    before it hung up: its reason, or the end of the game. The reader finds out soon enough."""

    def __init__(self, tcp: trio.SocketStream) -> None:
        self._tcp = tcp

    async def send_all(self, data: bytes | bytearray | memoryview) -> None:
        with suppress(trio.BrokenResourceError):
            await self._tcp.send_all(data)

    async def wait_send_all_might_not_block(self) -> None:
        await self._tcp.wait_send_all_might_not_block()

    async def receive_some(self, max_bytes: int | None = None) -> bytes | bytearray:
        return await self._tcp.receive_some(max_bytes)

    def keep_socket(self) -> trio.socket.SocketType:
        """Another handle, which holds the connection open once this stream is closed."""
        return self._tcp.socket.dup()

    async def aclose(self) -> None:
        await self._tcp.aclose()
