"""The pictures whose making takes longer the more games there are. They are made off the event
loop, and again only when what they are made from has changed."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar, TypeVarTuple, cast

import trio
from msgspec import Struct

from hand_cli.present.pictures.league import LeaguePage, league_page
from hand_cli.present.pictures.saved_games import SavedGames, saved_games
from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.visitors import Visitor
from hand_p2p.library.snapshot import Snapshot

_T = TypeVar("_T")
_Facts = TypeVarTuple("_Facts")


class FromLibrary(Struct, frozen=True):
    saved: SavedGames | None = None
    league: LeaguePage | None = None
    members: list[str] = []  # Of the group that is playing.


async def from_library(app: WebApp, visitor: Visitor) -> FromLibrary:
    if (snapshot := app.launch.library.snapshot) is None:
        return FromLibrary()
    signs, words, home = app.signs_for(visitor), visitor.words, app.navigator.home
    saved, league, members = None, await league_of(app, visitor), list[str]()
    if visitor is app.owner and home.is_list_current:
        saved = await _made(
            visitor, saved_games, snapshot, home.search, home.shown, signs, words, True
        )
    seat = app.seat_of(visitor)
    if app.group and (app.pad or (seat and seat.scene.is_at_door)):
        members = await _made(visitor, _members, snapshot, app.group)
    return FromLibrary(saved, league, members)


async def league_of(app: WebApp, visitor: Visitor) -> LeaguePage | None:
    """If they have it open."""
    if not (visitor.league and app.launch.library.snapshot and (scopes := app.scopes_for(visitor))):
        return None
    now = datetime.now().astimezone().replace(minute=0, second=0, microsecond=0)
    facts = (app.snapshot, visitor.league, scopes, now, app.signs_for(visitor), visitor.words)
    return await _made(visitor, league_page, *facts, app.losses)


async def _made(visitor: Visitor, make: Callable[[*_Facts], _T], *facts: *_Facts) -> _T:
    def make_again() -> None:
        # Here, because letting go of the last snapshot is work too.
        visitor.made[make] = facts, make(*facts)

    if visitor.made.get(make, (None, None))[0] != facts:
        await trio.to_thread.run_sync(make_again)
    return cast(_T, visitor.made[make][1])


def _members(snapshot: Snapshot, group: str) -> list[str]:
    leagues = snapshot.leagues
    return leagues.members(group).latest_first(leagues.counted_in(group))
