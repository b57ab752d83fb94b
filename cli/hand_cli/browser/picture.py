"""All that one visitor's page is sent. `page/scripts/picture.d.ts` describes it for the page.

A phone's picture is built from its own chair alone, and no picture holds another seat's cards.
"""

from functools import lru_cache

from hand_cli.browser.room import Room
from hand_cli.browser.setup_form import choices
from hand_cli.browser.table_screen import lobby_screen, table_screen
from hand_cli.browser.visitors import Visitor
from hand_cli.tabletop.rules_text import Section, explain
from hand_cli.words import Words
from hand_p2p.rules.house import Rules


def picture(room: Room, visitor: Visitor) -> dict[str, object]:
    place, owner = room.place_of(visitor), visitor.role == "owner"
    rules = place.scene.sheet.rules if place else Rules()
    shown: dict[str, object] = {
        "lang": visitor.lang,
        "owner": owner,
        "lessons": _lessons(rules, visitor.lang),
    }
    if owner:
        shown["phones"] = [_phone(room, phone) for phone in room.visitors.phones]
    if place and place.scene.phase == "lobby":
        offered = {"choices": choices(room.launch.settings.presets)}
        return shown | {"lobby": lobby_screen(place.scene, visitor) | offered}
    if place and place.scene.phase != "closed":
        return shown | {"table": table_screen(place, visitor)}
    if not owner:
        return shown | {"idle": visitor.words.say("browser_idle")}
    if room.viewer:
        return shown | {"replay": room.viewer.picture(visitor)}
    return shown | {"home": room.home.picture(visitor.words)}


def _phone(room: Room, phone: Visitor) -> dict[str, object]:
    scene = phone.place.scene if phone.place else None
    player = scene.players[scene.seat] if scene and scene.seat is not None else None
    # A friend's link opens their cards, so it leaves this screen once their phone has used it.
    hidden = phone.role == "friend" and phone.pages > 0
    url = "" if hidden else f"{room.doors.phones_url}#{phone.token}"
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
