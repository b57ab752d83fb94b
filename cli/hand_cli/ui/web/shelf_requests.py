"""Carries out what the owner asks about their saved games, groups and leagues."""

from datetime import date
from functools import partial
from itertools import count

import platformdirs
import trio

from hand_cli.present.dates import read_date
from hand_cli.present.seat.asking import Question
from hand_cli.saved.bundle import export_all
from hand_cli.saved.tidying import Tidying
from hand_cli.ui.web import requests as ask
from hand_cli.ui.web.app import WebApp
from hand_p2p.group.book import Group
from hand_p2p.rules.refusal import Refusal


async def tidy(app: WebApp, request: ask.ShelfRequest) -> Question | None:
    home, words = app.home, app.owner.words
    tidying = Tidying(app.launch.options.home, home.collection, app.launch.settings.name)
    match request:
        case ask.KeepRequest() if app.owner.viewing:
            await app.owner.viewing.keep()
            return Question("kept", words.say("shelf_kept"))
        case ask.MoreGamesRequest():
            home.show_more()
            return None
        case ask.SearchRequest(text):
            home.search = text
            return None
        case ask.ExportAllRequest(group):
            return await _export(app, _group(app, group) if group else None)
        case ask.JoinNamesRequest(circle, name, under):
            tidying.join(_circle(app, circle), name, under)
        case ask.SeasonRequest(circle, name, first, last):
            today = date.today()
            days = (read_date(first, today), read_date(last, today)) if first or last else None
            tidying.set_season(_circle(app, circle), name, days)
        case ask.StrikeRequest(game, is_struck):
            tidying.strike(home.game(game), is_struck=is_struck)
        case ask.PutInRequest(game, group, True):
            tidying.put_in(_group(app, group), [home.game(game)])
        case ask.PutInRequest(game, group):
            tidying.take_out(_group(app, group), home.game(game))
        case ask.DeleteRequest(game):
            app.deleted = tidying.delete(home.game(game))
        case ask.BringBackRequest():
            tidying.bring_back(app.deleted)
            app.deleted = []
        case ask.MakeGroupRequest(name, with_earlier) if form := app.form:
            make = partial(tidying.make_group, name, with_earlier=with_earlier)
            made = await trio.to_thread.run_sync(make)
            form.offer_groups(sorted(app.launch.groups(), key=lambda each: each[0] != made))
    await app.read_shelf()
    return None


def _group(app: WebApp, id: str) -> Group:
    for group in app.home.collection.groups:
        if group.id == id:
            return group
    raise Refusal("question_gone")


def _circle(app: WebApp, circle: str) -> str:
    return circle if circle in ("friends", "solo") else _group(app, circle).id


async def _export(app: WebApp, group: Group | None) -> Question:
    """The page is on this computer, so the file need not pass through it."""
    (folder := platformdirs.user_downloads_path()).mkdir(parents=True, exist_ok=True)
    name = "".join(each for each in (group.name if group else "") if each.isalnum())
    stem = "-".join(filter(None, ("hand", name, str(date.today()))))
    files = (folder / f"{stem}{f'-{number}' * (number > 1)}.zip" for number in count(1))
    file = next(file for file in files if not file.exists())
    games = await trio.to_thread.run_sync(export_all, app.launch.options.home, file, group)
    words = app.owner.words
    told = words.say("export_all_done", file=file, number=games)
    return Question("exported", words.say("shelf_export"), told)
