"""Who may ask for what, and where each request goes."""

from pathlib import Path

from msgspec.structs import replace

from hand_cli.ui.web import requests as ask
from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.place import Place
from hand_cli.ui.web.playing import play
from hand_cli.ui.web.setup_form import read_form
from hand_cli.ui.web.table_questions import intent_of
from hand_cli.ui.web.visitors import Visitor
from hand_cli.ui.web.wording import Question
from hand_p2p.peer import options
from hand_p2p.peer.addresses import parse_address
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import parse_code
from hand_protocol.text import NAME_CHARS_MAX, clean_text


async def handle(app: WebApp, visitor: Visitor, request: ask.Request) -> Question | None:
    """Do it, or return what must be asked first, or raise a `Refusal` and change nothing."""
    place = app.place_of(visitor)
    if isinstance(request, ask.OwnerRequest | ask.ReplayRequest) and visitor.role != "owner":
        raise Refusal("browser_owner_only")
    if isinstance(request, ask.OwnerRequest):
        await _as_owner(app, request)
    elif isinstance(request, ask.ReplayRequest):
        if app.viewer:
            app.viewer.move(request)
    elif isinstance(request, ask.Language | ask.Signs | ask.Rename):
        await _personal(app, visitor, request)
    elif place is None:
        raise Refusal("browser_no_table")
    elif isinstance(request, ask.CardRequest):
        return await play(place, request, visitor.words)
    elif isinstance(request, ask.Continue):
        place.read_summary()
    elif isinstance(request, ask.Clock):
        place.set_clock(request.seconds)
    elif isinstance(request, ask.IntentRequest):
        await place.channel.send(_intent(place, request))
    return None


async def _as_owner(app: WebApp, request: ask.OwnerRequest) -> None:
    match request:
        case ask.Home():
            app.go(None)
        case ask.Quit():
            app.quit()
        case ask.Solo(form):
            app.go(options.Solo(replace(read_form(form), bots=form.seats - 1)))
        case ask.Host(form):
            app.go(options.Host(read_form(form)))
        case ask.Join(typed, role, table, address):
            code = parse_code(typed)
            at = app.home.addresses_of(table) if table else (parse_address(address),)
            join = options.Join(code, at, take_seat=role == "take_seat")
            app.go(options.Watch(code, at) if role == "watch" else join)
        case ask.Resume(game):
            app.go(options.Resume(app.home.log_of(game)))
        case ask.Replay(game):
            await app.open_saved(app.home.log_of(game))
        case ask.Review():
            if app.place is None or not app.place.scene.file:
                raise Refusal("browser_no_table")
            await app.open_saved(Path(app.place.scene.file))
        case ask.Invite():
            app.invite_own_phone()
        case ask.AddPhone():
            await app.add_phone()


async def _personal(
    app: WebApp, visitor: Visitor, request: ask.Language | ask.Signs | ask.Rename
) -> None:
    setting: dict[str, str]
    match request:
        case ask.Language(lang):
            visitor.lang, setting = lang, {"language": lang}
        case ask.Signs(signs):
            visitor.signs, setting = signs, {"score_signs": signs}
        case ask.Rename(typed):
            if not (name := clean_text(typed, NAME_CHARS_MAX)):
                raise Refusal("browser_name_empty")
            if place := app.place_of(visitor):
                await place.channel.send(intents.Rename(name))
            setting = {"name": name}
    if visitor.role == "owner":
        app.launch.remember(**setting)


def _intent(place: Place, request: ask.IntentRequest) -> intents.Intent:
    match request:
        case ask.Ready(ready):
            return intents.Ready(ready)
        case ask.Rules(form):
            setup = read_form(form)
            return intents.SetRules(setup.rules, setup.seats, setup.hints)
        case ask.AddBot(level):
            return intents.AddBot(level)
        case ask.Unseat(seat):
            return intents.Unseat(seat)
        case ask.SwapSeats(first, second):
            return intents.SwapSeats(first, second)
        case ask.Say(text):
            return intents.Say(text)
        case ask.Autoplay(level):
            return intents.Autoplay(level)
        case ask.Stop(agree):
            return intents.Stop(agree)
        case ask.Leave():
            return intents.Leave()
        case ask.Again():
            return intents.Again()
        case ask.Answer():
            return intent_of(place.scene, request)
