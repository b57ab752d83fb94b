"""The page's files and words, which hold no secret, and the two routes that need a token."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp
from starlette.websockets import WebSocket

from hand_cli.present.words import LANGUAGES
from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.conversation import converse
from hand_cli.ui.web.guards import SameSiteOnly
from hand_cli.ui.web.wording import page_phrases
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import quote

PAGE = Path(__file__).parent / "page"
UPLOAD_BYTES_MAX = 256 * 1024 * 1024

# Not left to `mimetypes`: many Windows registries call a script plain text, and it would not run.
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def make_app(app: WebApp) -> ASGIApp:
    files = {
        path.relative_to(PAGE).as_posix(): path for path in PAGE.rglob("*") if path.suffix in _TYPES
    }

    async def file(request: Request) -> Response:
        path = files.get(request.path_params["path"] or "index.html")
        if path is None:
            return Response(status_code=404)
        content = _with_sprites(path) if path.suffix == ".html" else path.read_bytes()
        return Response(content, media_type=_TYPES[path.suffix])

    async def words(request: Request) -> Response:
        lang = request.path_params["lang"]
        if lang not in LANGUAGES:
            return Response(status_code=404)
        return JSONResponse(page_phrases(lang))

    async def game(request: Request) -> Response:
        """Open a dropped file in the replay viewer. The answer is empty, or says why not."""
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not app.owner.is_proved_by(token, request.scope["server"][0]):
            return Response(status_code=403)
        request.scope["state"]["trust"]()
        try:
            await app.open_saved(await _body(request), quote(request.query_params.get("name", "")))
        except Refusal as refusal:
            app.tell(refusal)
            return PlainTextResponse(app.owner.words.error(refusal))
        return PlainTextResponse("")

    async def socket(websocket: WebSocket) -> None:
        await converse(app, websocket)

    routes = [
        WebSocketRoute("/socket", socket),
        Route("/game", game, methods=["POST"]),
        Route("/words/{lang}", words),
        Route("/{path:path}", file),
    ]
    return SameSiteOnly(Starlette(routes=routes))


def _with_sprites(page: Path) -> bytes:
    """A browser would fetch a file of sprites again for each card that it draws anew."""
    sprites = b"".join((PAGE / "art" / name).read_bytes() for name in ("cards.svg", "icons.svg"))
    return page.read_bytes().replace(b"<!-- sprites -->", sprites)


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > UPLOAD_BYTES_MAX:
            raise Refusal("browser_file_too_large", limit=UPLOAD_BYTES_MAX // 1024**2)
    return bytes(body)
