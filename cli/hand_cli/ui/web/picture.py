"""All that one visitor's page is sent. `page/scripts/picture.d.ts` describes it for the page.

A phone's picture is built from its own channel alone, and no picture holds another seat's cards.
"""

from functools import lru_cache

from hand_cli.present.rules_text import Section, explain
from hand_cli.present.words import Words
from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.setup_form import choices
from hand_cli.ui.web.table_screen import lobby_screen, table_screen
from hand_cli.ui.web.visitors import Visitor
from hand_p2p.rules.house import Rules


def picture(app: WebApp, visitor: Visitor) -> dict[str, object]:
    place, owner = app.place_of(visitor), visitor.role == "owner"
    rules = place.scene.sheet.rules if place else Rules()
    shown: dict[str, object] = {
        "lang": visitor.lang,
        "owner": owner,
        "lessons": _lessons(rules, visitor.lang),
    }
    if owner:
        shown["phones"] = [_phone(app, phone) for phone in app.visitors.phones]
    if place and place.scene.phase == "lobby":
        offered = {"choices": choices(app.launch.settings.presets)}
        return shown | {"lobby": lobby_screen(place.scene, visitor) | offered}
    if place and place.scene.phase != "closed":
        return shown | {"table": table_screen(place, visitor)}
    if not owner:
        return shown | {"idle": visitor.words.say("browser_idle")}
    if app.viewer:
        return shown | {"replay": app.viewer.picture(visitor)}
    return shown | {"home": app.home.picture(visitor.words)}


def _phone(app: WebApp, phone: Visitor) -> dict[str, object]:
    scene = phone.place.scene if phone.place else None
    player = scene.players[scene.seat] if scene and scene.seat is not None else None
    # A friend's link opens their cards, so it leaves this screen once their phone has used it.
    hidden = phone.role == "friend" and phone.pages > 0
    url = "" if hidden else f"{app.server.phones_url}#{phone.token}"
    return {
        "id": phone.number,
        "seat": scene and scene.seat,
        "name": player.name if player else "",
        "own": phone.role == "own_phone",
        "connected": phone.pages > 0,
        "url": url,
        "qr": url and _qr(url),
    }


@lru_cache(maxsize=8)
def _qr(url: str) -> str:
    import segno  # Slow to import, and seldom needed.

    return segno.make_qr(url).svg_data_uri(border=3, omitsize=True)


@lru_cache(maxsize=8)
def _lessons(rules: Rules, lang: str) -> list[Section]:
    return explain(rules, Words(lang))
