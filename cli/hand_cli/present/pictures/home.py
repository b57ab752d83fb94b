"""The first screen."""

from msgspec import Struct

from hand_cli.present.home import HomeModel, Role, roles_at
from hand_cli.present.listing import GameRow, game_row, scores_of
from hand_cli.present.rules_text import differences
from hand_cli.present.words import Words
from hand_p2p.group.book import Group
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
    scores: str
    may_go_on: bool
    is_pad: bool
    is_struck: bool
    own_group: str  # The one that it names, from which it cannot be taken out.
    groups: list[str]  # By id.
    may_delete: bool  # A group would only send it again, and a seat needs its log.


class HomePicture(Struct, frozen=True):
    solo: str  # What one click would start.
    differences: list[str]  # Between that and the usual game.
    nearby: list[NearbyPicture]
    roles: tuple[Role, ...]  # At a table that is known only by its address.
    trouble: str
    games: list[GamePicture] | None  # None until they have been read.
    unshown: int
    search: str
    has_games: bool
    groups: list[Group]


def home_picture(model: HomeModel, last: Setup, signs: str, words: Words) -> HomePicture:
    variant, level = words.say(f"variant_{last.rules.variant}"), words.say(f"level_{last.level}")
    tables, remark = model.sighting.tables, model.sighting.remark
    collection, found = model.collection, model.found(words)
    games = [
        GamePicture(
            game.path.name,
            game_row(game, words),
            not (game.is_lost or game.is_pad),
            game.resumable,
            bool(game.error),
            scores_of(game, signs, words),
            game.may_go_on,
            game.is_pad,
            collection.is_struck(game),
            game.summary.group if game.summary else "",
            groups := collection.groups_of(game),
            may_delete=not (groups or game.is_lost or (game.resumable and not game.is_pad)),
        )
        for game in found[: model.shown]
    ]
    return HomePicture(
        solo=words.say("label_solo_summary", variant=variant, count=last.seats - 1, level=level),
        differences=differences(last, words),
        nearby=[NearbyPicture(t.id, t.names, t.advert, roles_at(t)) for t in tables],
        roles=roles_at(None),
        trouble=words.error(remark) if remark else "",
        games=None if model.games is None else games,
        unshown=max(len(found) - model.shown, 0),
        search=model.search,
        has_games=bool(model.games),
        groups=collection.groups,
    )
