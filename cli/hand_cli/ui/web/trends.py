"""Reviews the games behind a person's page in the league, while someone is looking at it."""

from functools import partial

import trio

from hand_cli.ui.web.app import WebApp
from hand_p2p.library.losses import losses_in
from hand_p2p.tasks import background


async def review_for_trends(app: WebApp) -> None:
    while True:
        await app.changed.until(lambda: _awaited(app))
        async with background() as nursery:
            nursery.start_soon(_review_awaited, app)
            await app.changed.until(lambda: not _awaited(app))


async def _review_awaited(app: WebApp) -> None:

    while game := _awaited(app):
        work = partial(losses_in, app.launch.library, *game, trio.from_thread.check_cancelled)
        losses = await trio.to_thread.run_sync(work, abandon_on_cancel=True)
        app.losses = {**app.losses, game[0]: losses}
        app.changed.notify()


def _awaited(app: WebApp) -> tuple[str, str] | None:
    """None while a game is in play here, which must have the processor."""
    if app.asides and app.asides.is_in_play:
        return None
    pages = (each.league_shown for each in app.visitors if each.league and each.league_shown)
    trends = (page.person.trend for page in pages if page.person and page.person.trend)
    awaited = (each for trend in trends for each in trend.awaited)
    return next((each for each in awaited if each[0] not in app.losses), None)
