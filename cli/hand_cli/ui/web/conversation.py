"""One page's socket: a token comes in, then requests; pictures and answers go out."""

from contextlib import suppress

import msgspec
import trio
from starlette.websockets import WebSocket, WebSocketDisconnect

from hand_cli.present.seat.narration import narrate
from hand_cli.present.words import Words
from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.guards import MESSAGES_A_SECOND, MESSAGES_BURST
from hand_cli.ui.web.handling import adopt_setup, handle
from hand_cli.ui.web.picture import PageMessage, picture
from hand_cli.ui.web.requests import PageHello, PageRequest, PulseRequest
from hand_cli.ui.web.visitors import Visitor
from hand_p2p.node.tasks import Pace
from hand_p2p.rules.refusal import Refusal

HELLO_SECONDS = 10.0
PULSE_SECONDS = 5.0
SILENCE_SECONDS = 30.0  # A locked phone says no goodbye.
PAGES_MAX = 8  # For one token.


async def converse(app: WebApp, socket: WebSocket) -> None:
    await socket.accept()
    try:
        with trio.fail_after(HELLO_SECONDS):
            hello = msgspec.json.decode(await _receive(socket), type=PageHello)
        visitor = app.visitors.find(hello.token, socket.scope["server"][0])
        if visitor is None or visitor.pages >= PAGES_MAX:
            why = "browser_too_many_pages" if visitor else "browser_link_unknown"
            await _send(socket, PageMessage(ended=Words(hello.lang).say(why), lang=hello.lang))
        else:
            socket.scope["state"]["trust"]()
            if visitor.role == "owner" and hello.setup and not app.launch.last_setup:
                adopt_setup(app, hello.setup)
            with app.visitors.visiting(visitor, hello.lang):
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(_listen, app, visitor, socket)
                    await _show(app, visitor, socket)
                    nursery.cancel_scope.cancel()
    except* (WebSocketDisconnect, trio.TooSlowError, msgspec.DecodeError, RecursionError):
        pass
    await _hang_up(socket)


async def _show(app: WebApp, visitor: Visitor, socket: WebSocket) -> None:
    shown, told = None, None
    while not visitor.ended:
        seen, seat = app.changed.count, app.seat_of(visitor)
        now, scene = picture(app, visitor), seat.scene if seat else None
        # These lines are read aloud, so they spell the cards out.
        news = narrate(told, scene, Words(visitor.lang, spell_cards=True)) if scene else []
        if news or now != shown:
            await _send(socket, PageMessage(picture=now, news=news))
        shown, told = now, scene
        while app.changed.count == seen:
            with trio.move_on_after(PULSE_SECONDS) as quiet:
                await app.changed.wait()
            if quiet.cancelled_caught:
                await _send(socket, PageMessage())
    await _send(socket, PageMessage(ended=visitor.words.say(visitor.ended), lang=visitor.lang))


async def _listen(app: WebApp, visitor: Visitor, socket: WebSocket) -> None:
    pace = Pace(MESSAGES_BURST)  # What a page sends faster waits in its socket, and none is lost.
    while True:
        await pace.book(1 / MESSAGES_A_SECOND)
        with trio.fail_after(SILENCE_SECONDS):
            text = await _receive(socket)
        try:
            request = _read(text)
            if isinstance(request, PulseRequest):
                continue
            if question := await handle(app, visitor, request):
                await _send(socket, PageMessage(question=question))
        except Refusal as refusal:
            await _send(socket, PageMessage(refused=visitor.words.error(refusal)))
        app.changed.notify()


def _read(text: str) -> PageRequest:
    try:
        request: PageRequest = msgspec.json.decode(text, type=PageRequest)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal("browser_bad_request", detail=str(error)[:200]) from None
    return request


async def _receive(socket: WebSocket) -> str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or ""


async def _send(socket: WebSocket, message: PageMessage) -> None:
    await socket.send_text(msgspec.json.encode(message).decode())


async def _hang_up(socket: WebSocket) -> None:
    # hypercorn waits for ever to hand over messages that nobody reads, so read them to the end.
    with trio.move_on_after(HELLO_SECONDS), suppress(WebSocketDisconnect, RuntimeError):
        await socket.close()
        while True:
            await _receive(socket)
