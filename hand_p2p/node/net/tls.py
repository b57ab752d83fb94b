"""TLS 1.3 with a certificate made at launch."""

import secrets
import ssl
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import trio

from hand_protocol.crypto.certificate import make_certificate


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

    async def aclose(self) -> None:
        await self._tcp.aclose()
