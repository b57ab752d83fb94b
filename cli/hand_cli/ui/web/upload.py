"""A file that is dropped on the page. It comes over a socket of its own, in small pieces."""

import msgspec
import trio
from websockets.exceptions import ConnectionClosed
from websockets.trio.server import ServerConnection

from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.conversation import HELLO_SECONDS
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import quote

UPLOAD_BYTES_MAX = 256 * 1024 * 1024


class _Offer(msgspec.Struct, frozen=True):
    token: str
    name: str


async def take_upload(app: WebApp, socket: ServerConnection) -> None:
    """An empty piece ends the file. The answer is empty too, or says why it does not open."""
    try:
        with trio.fail_after(HELLO_SECONDS):
            offer = msgspec.json.decode(await socket.recv(), type=_Offer)
        if app.owner.is_proved_by(offer.token, socket.local_address[0]):
            app.server.crowd.trust(socket.remote_address)
            await socket.send(await _open(app, socket, quote(offer.name)))
    except (ConnectionClosed, trio.TooSlowError, msgspec.DecodeError, RecursionError):
        pass


async def _open(app: WebApp, socket: ServerConnection, name: str) -> str:
    data = bytearray()
    try:
        while piece := await socket.recv(decode=False):
            data += piece
            if len(data) > UPLOAD_BYTES_MAX:
                raise Refusal("browser_file_too_large", limit=UPLOAD_BYTES_MAX // 1024**2)
        await app.open_saved(bytes(data), name)
    except Refusal as refusal:
        app.tell(refusal)
        return app.owner.words.error(refusal)
    return ""
