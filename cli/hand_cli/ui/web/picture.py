"""All that one visitor's page is sent. `page/scripts/picture.d.ts` is generated from it.

A phone's picture is built from its own channel alone, and no picture holds another seat's cards.
"""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from hand_cli.present.pictures.home import HomePicture, home_picture
from hand_cli.present.pictures.lobby import LobbyPicture, lobby_picture
from hand_cli.present.pictures.replay import ReplayPicture, replay_picture
from hand_cli.present.pictures.table import TablePicture, table_picture
from hand_cli.present.rules_text import Section, explain
from hand_cli.present.seat.asking import Question
from hand_cli.present.seat.narration import StoryLine
from hand_cli.present.setup import SetupPicture
from hand_cli.present.words import Words
from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.visitors import Visitor
from hand_p2p.peer.options import Join, Watch
from hand_p2p.rules.house import Rules


class PhonePicture(Struct, frozen=True):
    id: int
    seat: int | None
    name: str
    own: bool
    connected: bool
    url: str  # Empty while a friend's phone is connected.
    qr: str


class OwnerPicture(Struct, frozen=True):
    """What only this computer's own page is shown."""

    name: str
    searching: bool
    busy: str
    notice: str  # Why the last table was refused, or closed.
    phones: list[PhonePicture]
    form: SetupPicture | None


class Picture(Struct, frozen=True, omit_defaults=True):
    """Exactly one of the screens is present."""

    lang: str
    lessons: list[Section]
    owner: OwnerPicture | None = None
    home: HomePicture | None = None
    idle: str | None = None
    lobby: LobbyPicture | None = None
    table: TablePicture | None = None
    replay: ReplayPicture | None = None


class PageMessage(Struct, frozen=True, omit_defaults=True):
    """One with nothing in it is a pulse, which shows that the link is alive."""

    picture: Picture | None = None
    news: list[StoryLine] | None = None  # Since the last picture, with the cards spelled out.
    refused: str | None = None
    question: Question | None = None
    ended: str | None = None  # Why no more will come, in the language `lang`.
    lang: str | None = None


def picture(app: WebApp, visitor: Visitor) -> Picture:
    seat, words = app.seat_of(visitor), visitor.words
    lessons = _lessons(seat.scene.sheet.rules if seat else Rules(), visitor.lang)
    frame = Picture(visitor.lang, lessons, _owner(app, words) if visitor.role == "owner" else None)
    if seat and seat.scene.phase == "lobby":
        return replace(frame, lobby=lobby_picture(seat.scene, words))
    if seat and seat.scene.phase != "closed":
        return replace(frame, table=table_picture(seat.model, visitor.signs, words))
    if frame.owner is None:
        return replace(frame, idle=words.say("browser_idle"))
    if app.replay:
        return replace(frame, replay=replay_picture(app.replay, visitor.signs, words))
    return replace(frame, home=home_picture(app.home, app.launch.setup_form("solo").setup, words))


def _owner(app: WebApp, words: Words) -> OwnerPicture:
    busy = "label_joining" if isinstance(app.starting, Join | Watch) else "label_starting"
    return OwnerPicture(
        name=app.launch.settings.name,
        searching=app.launch.options.network.mdns,
        busy=words.say(busy) if app.starting else "",
        notice=" ".join(map(words.error, app.notices)),
        phones=[_phone(app, phone) for phone in app.visitors.phones],
        form=app.form.picture(words) if app.form else None,
    )


def _phone(app: WebApp, phone: Visitor) -> PhonePicture:
    scene = phone.seat.scene if phone.seat else None
    player = scene.players[scene.seat] if scene and scene.seat is not None else None
    # A friend's link opens their cards, so it leaves this screen once their phone has used it.
    hidden = phone.role == "friend" and phone.pages > 0
    url = "" if hidden else f"{app.server.phones_url}#{phone.token}"
    return PhonePicture(
        id=phone.number,
        seat=scene.seat if scene else None,
        name=player.name if player else "",
        own=phone.role == "own_phone",
        connected=phone.pages > 0,
        url=url,
        qr=url and _qr(url),
    )


@lru_cache(maxsize=8)
def _qr(url: str) -> str:
    import segno  # Slow to import, and seldom needed.

    return segno.make_qr(url).svg_data_uri(border=3, omitsize=True)


@lru_cache(maxsize=8)
def _lessons(rules: Rules, lang: str) -> list[Section]:
    return explain(rules, Words(lang))
