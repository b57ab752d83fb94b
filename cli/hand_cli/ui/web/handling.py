"""Who may ask for what, and where each request goes."""

from datetime import datetime
from pathlib import Path

import trio
from msgspec import structs

from hand_cli.present.home import way_in
from hand_cli.present.seat.asking import Question
from hand_cli.present.seat.menu import GetUp
from hand_cli.present.setup import SetupModel
from hand_cli.saved.joined_names import join_names
from hand_cli.ui.web import requests as ask
from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.picture import Download
from hand_cli.ui.web.seat import PageSeat
from hand_cli.ui.web.served_table import ServedTable
from hand_cli.ui.web.visitors import Visitor
from hand_p2p.peer.addresses import parse_address
from hand_p2p.peer.options import Resume
from hand_p2p.peer.typed import player_name
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Refusal


async def handle(
    app: WebApp, visitor: Visitor, request: ask.PageRequest
) -> Question | Download | None:
    """Do it, or return what must be asked first, or raise a `Refusal` and change nothing."""
    if isinstance(request, ask.OwnerRequest) and visitor is not app.owner:
        raise Refusal("browser_owner_only")
    if isinstance(request, ask.AppRequest):
        await _steer(app, request)
    elif isinstance(request, ask.DoctorRequest):
        return await _findings(app)
    elif isinstance(request, ask.FormRequest):
        return await _fill_in(app, request)
    elif isinstance(request, ask.ViewerRequest):
        if visitor.viewing:
            visitor.viewing.do(request)
    elif isinstance(request, ask.ReviewRequest):
        await app.review(visitor)
    elif isinstance(request, ask.DownloadRequest):
        return await _log_for(app, visitor)
    elif isinstance(request, ask.PersonalRequest):
        await _personal(app, visitor, request)
    elif isinstance(request, ask.IntentRequest):
        intent = getattr(intents, type(request).__name__.removesuffix("Request"))
        await _seated(app.seat_of(visitor)).channel.send(intent(*structs.astuple(request)))
    elif not isinstance(request, ask.LinkRequest):
        left_to_do = await _seated(app.seat_of(visitor)).do(request, visitor.words)
        if not isinstance(left_to_do, GetUp):
            return left_to_do
        if visitor is app.owner:
            app.go(None)
    return None


def greet_owner(app: WebApp, hello: ask.PageHello) -> None:
    launch = app.launch
    if not launch.settings.is_language_chosen:
        app.owner.lang = hello.lang
        launch.settings = structs.replace(launch.settings, language=hello.lang)


def _seated(seat: PageSeat | None) -> PageSeat:
    if seat is None:
        raise Refusal("browser_no_table")
    return seat


def _at_table(app: WebApp) -> ServedTable:
    if app.table is None:
        raise Refusal("browser_no_table")
    return app.table


async def _findings(app: WebApp) -> Question:
    from hand_cli.nearby.doctor import examine, report

    network, words = app.launch.options.network, app.owner.words
    findings = await examine(network.interface, network.mdns, ())
    lines = [*report(findings, words), "", words.say("doctor_for_phones")]
    return Question(
        "doctor", words.say("doctor_title"), "\n".join(lines), decline=words.say("label_close")
    )


async def _log_for(app: WebApp, visitor: Visitor) -> Download:
    if visitor.viewing:
        return Download(visitor.viewing.replay.name, await visitor.viewing.data())
    if (scene := _at_table(app).own_screen.scene).phase != "over":
        raise Refusal("game_not_over")
    return Download(Path(scene.file).name, await trio.Path(scene.file).read_bytes())


async def _steer(app: WebApp, request: ask.AppRequest) -> None:
    match request:
        case ask.HomeRequest():
            app.go(None)
        case ask.QuitRequest():
            app.quit()
        case ask.SoloRequest():
            await _submit(app, app.launch.setup_form("solo"))
        case ask.JoinRequest(code, role, table, address):
            at = app.home.table(table).addresses if table else (parse_address(address),)
            app.go(way_in(role, code, at))
        case ask.ResumeRequest(game):
            app.go(Resume(app.home.game(game).path))
        case ask.ReplayRequest(game):
            path = app.home.game(game).path
            try:
                await app.open_saved(path)
            except Refusal as refusal:
                app.tell(refusal)
        case ask.KeepRequest() if app.owner.viewing:
            await app.owner.viewing.keep()
        case ask.MoreGamesRequest():
            app.home.show_more()
        case ask.LeagueRequest(_, None):
            app.home.league_of = None
        case ask.LeagueRequest(circle, period) if period:
            app.home.open_league(datetime.now(), circle, period)
        case ask.JoinNamesRequest(name, under):
            app.home.joined = join_names(app.launch.options.home, name, under)


async def _fill_in(app: WebApp, request: ask.FormRequest) -> Question | None:
    match request:
        case ask.OpenSetupRequest("rules"):
            app.form = app.launch.rules_form(_at_table(app).own_screen.scene)
        case ask.OpenSetupRequest(purpose):
            app.form = app.launch.setup_form(purpose)
        case ask.CloseSetupRequest():
            app.form = None
        case ask.EditSetupRequest(key, value) if app.form:
            app.form.type_in(key, value)
        case ask.PresetRequest(name) if app.form:
            app.form.use_preset(name)
        case ask.SubmitSetupRequest() if app.form:
            await _submit(app, app.form)
        case ask.SavePresetRequest(name) if app.form:
            return Question("saved", app.launch.save_preset(name, app.form))
    return None


async def _submit(app: WebApp, form: SetupModel) -> None:
    if form.purpose == "rules":
        await _at_table(app).own_screen.channel.send(form.intent())
    else:
        app.go(form.entrance())
    app.launch.remember_setup(form)
    app.form = None


async def _personal(app: WebApp, visitor: Visitor, request: ask.PersonalRequest) -> None:
    setting: dict[str, str]
    match request:
        case ask.LanguageRequest(lang):
            visitor.lang, setting = lang, {"language": lang}
        case ask.SignsRequest(signs):
            visitor.signs, setting = signs, {"score_signs": signs}
        case ask.RenameRequest(typed):
            setting = {"name": player_name(typed)}
            if seat := app.seat_of(visitor):
                await seat.channel.send(intents.Rename(typed))
    if visitor is app.owner:
        app.launch.remember(**setting)
