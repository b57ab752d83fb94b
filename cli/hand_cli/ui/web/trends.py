"""Reviews the games behind a person's page in the league, while someone is looking at it."""

from functools import partial

import trio

from hand_cli.present.coach.trend import review_key
from hand_cli.present.listing import Listed
from hand_cli.ui.web.app import WebApp
from hand_p2p.tasks import background


async def review_for_trends(app: WebApp) -> None:
    while True:
        await app.changed.until(lambda: _awaited(app))
        async with background() as nursery:
            nursery.start_soon(_review_awaited, app)
            await app.changed.until(lambda: not _awaited(app))


async def _review_awaited(app: WebApp) -> None:
    from hand_cli.saved.losses import losses_in  # Slow to import.

    while game := _awaited(app):
        work = partial(losses_in, app.launch.options.home, game, trio.from_thread.check_cancelled)
        losses = await trio.to_thread.run_sync(work, abandon_on_cancel=True)
        app.losses = {**app.losses, review_key(game): losses}
        app.changed.notify()


def _awaited(app: WebApp) -> Listed | None:
    """None while a game is in play here, which must have the processor."""
    if app.asides and app.asides.is_in_play:
        return None
    pages = (each.league_shown[1] for each in app.visitors if each.league and each.league_shown)
    trends = (page.person.trend for page in pages if page.person and page.person.trend)
    keys = {key for trend in trends for key in trend.awaited} - app.losses.keys()
    return next((g for g in app.home.games or () if review_key(g) in keys), None) if keys else None
