"""The first screen."""

from msgspec import Struct

from hand_cli.present.home import HomeModel, Role, roles_at
from hand_cli.present.league import League
from hand_cli.present.listing import GameRow, game_row
from hand_cli.present.rules_text import differences
from hand_cli.present.words import Words
from hand_p2p.peer.lobby.advert import Advert
from hand_p2p.peer.options import Setup


class NearbyPicture(Struct, frozen=True):
    id: str
    names: tuple[str, ...]
    advert: Advert
    roles: tuple[Role, ...]


class GamePicture(Struct, frozen=True):
    id: str
    row: GameRow
    readable: bool
    resumable: bool
    is_refused: bool


class HomePicture(Struct, frozen=True):
    solo: str  # What one click would start.
    differences: list[str]  # Between that and the usual game.
    nearby: list[NearbyPicture]
    roles: tuple[Role, ...]  # At a table that is known only by its address.
    trouble: str
    games: list[GamePicture] | None  # None until they have been read.
    unshown: int
    league: League | None


def home_picture(model: HomeModel, last: Setup, signs: str, words: Words) -> HomePicture:
    variant, level = words.say(f"variant_{last.rules.variant}"), words.say(f"level_{last.level}")
    tables, remark = model.sighting.tables, model.sighting.remark
    games = [
        GamePicture(
            game.path.name,
            game_row(game, words),
            not game.is_lost,
            game.resumable,
            bool(game.error),
        )
        for game in (model.games or ())[: model.shown]
    ]
    return HomePicture(
        solo=words.say("label_solo_summary", variant=variant, count=last.seats - 1, level=level),
        differences=differences(last, words),
        nearby=[NearbyPicture(t.id, t.names, t.advert, roles_at(t)) for t in tables],
        roles=roles_at(None),
        trouble=words.error(remark) if remark else "",
        games=None if model.games is None else games,
        unshown=model.unshown,
        league=model.league(signs, words),
    )
