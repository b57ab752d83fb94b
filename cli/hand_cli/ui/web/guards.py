"""What keeps other sites, and other people on the Wi-Fi, away from a player's cards."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOOPBACK = "127.0.0.1"
MESSAGE_CHARS_MAX = 4096
MESSAGES_A_SECOND = 30
MESSAGES_BURST = 60

_HOST = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:]+)\]|(?P<name>[0-9a-z.]+))(?::[0-9]{1,5})?")


class SameSiteOnly:
    """Refuses a foreign `Host` or `Origin`, and tells the browser to load nothing foreign."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        if not (_names_us(headers, scope["server"][0]) and _comes_from_us(headers, scope)):
            refusal = Response(status_code=403) if scope["type"] == "http" else WebSocketClose()
            return await refusal(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_policy(headers["host"]))
            await send(message)

        return await self._app(scope, receive, send_guarded)


def _names_us(headers: Headers, our_address: str) -> bool:
    """A site can point its own name at our address, but the browser then sends that name.

    The port may differ from ours, as it does through an SSH tunnel.
    """
    host = _HOST.fullmatch(headers.get("host", ""))
    names = (our_address, "localhost") if our_address == LOOPBACK else (our_address,)
    return host is not None and (host["ipv6"] or host["name"]) in names


def _comes_from_us(headers: Headers, scope: Scope) -> bool:
    if "origin" not in headers:
        return scope.get("method") in ("GET", "HEAD")
    return headers["origin"] == f"http://{headers['host']}"


def _policy(host: str) -> dict[str, str]:
    sources = (
        "default-src 'self'",
        "img-src 'self' data:",  # The QR codes.
        f"connect-src 'self' ws://{host}",  # Older Safari does not count a socket as 'self'.
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        "require-trusted-types-for 'script'",
    )
    return {
        "Content-Security-Policy": "; ".join(sources),
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }
