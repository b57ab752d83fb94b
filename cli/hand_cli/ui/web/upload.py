"""A file that is dropped on the page. It comes over a socket of its own, in small pieces."""

import msgspec
import trio
from websockets.exceptions import ConnectionClosed
from websockets.trio.server import ServerConnection

from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.conversation import HELLO_SECONDS
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import quote

PEEK_BYTES = 4096


class _Offer(msgspec.Struct, frozen=True):
    token: str
    name: str
    size: int


async def take_upload(app: WebApp, socket: ServerConnection) -> None:
    """The answer is empty, or says why the file does not open."""
    try:
        with trio.fail_after(HELLO_SECONDS):
            offer = msgspec.json.decode(await socket.recv(), type=_Offer)
        if app.owner.is_proved_by(offer.token, socket.local_address[0]):
            app.server.crowd.trust(socket.remote_address)
            await socket.send(await _open(app, socket, offer))
    except (ConnectionClosed, trio.TooSlowError, msgspec.DecodeError, RecursionError):
        pass


async def _open(app: WebApp, socket: ServerConnection, offer: _Offer) -> str:
    """The rest is asked for only if its start and its length could be those of a game."""
    from hand_p2p.game.audit import check_size  # Slow to import.

    try:
        start = await _fetch(socket, 0, min(offer.size, PEEK_BYTES))
        check_size(start, offer.size)
        data = start + await _fetch(socket, len(start), offer.size)
        await app.open_saved(data, quote(offer.name))
    except Refusal as refusal:
        app.tell(refusal)
        return app.owner.words.error(refusal)
    return ""


async def _fetch(socket: ServerConnection, start: int, end: int) -> bytes:
    await socket.send(msgspec.json.encode([start, end]))
    data = bytearray()
    while len(data) < end - start:
        with trio.fail_after(HELLO_SECONDS):
            data += await socket.recv(decode=False)
    return bytes(data)
