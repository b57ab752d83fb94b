"""The table in a browser, served by the player's own node.

The page under `page/` draws pictures and sends requests. Every decision is made on this side.
"""

from collections.abc import Callable
from pathlib import Path

import trio

from hand_cli import output
from hand_cli.launch import Launch, run_until_stopped
from hand_cli.saved.pad_file import Scoring
from hand_cli.ui.opening import open_in_browser, open_meanwhile
from hand_cli.ui.web.app import FAREWELL_SECONDS, Activity, WebApp
from hand_cli.ui.web.routes import Routes
from hand_cli.ui.web.server import WebServer
from hand_cli.ui.web.trends import review_for_trends
from hand_p2p.peer.options import Entrance
from hand_p2p.tasks import background


def play(launch: Launch, start: Entrance | None) -> None:
    if not launch.is_single:
        run_until_stopped(serve, launch, start, lambda url: _announce(launch, url))
        return
    from hand_cli.ui.web.single import only_page

    with only_page(launch.options.home) as page:

        def announce(url: str) -> None:
            assert not isinstance(page, str)
            page(url)
            _announce(launch, url)

        if not isinstance(page, str):
            run_until_stopped(serve, launch, start, announce)
            return
        output.show(launch.words.say("desktop_already_running"), page)
        if launch.open_page:
            open_in_browser(page)


def keep_score(launch: Launch, scoring: Scoring) -> None:
    run_until_stopped(serve, launch, scoring, lambda url: _announce(launch, url))


def replay(launch: Launch, game: Path) -> None:
    run_until_stopped(serve, launch, game, lambda url: _announce(launch, url))


async def serve(launch: Launch, first: Activity, announce: Callable[[str], object]) -> None:
    """Serve the page until its owner quits. If the first activity is refused, so is this."""
    async with background() as nursery:
        server = WebServer(nursery, launch.web_port)
        app = WebApp(launch, server)
        url = server.open_to_this_computer(Routes(app))
        nursery.start_soon(app.follow_library)
        nursery.start_soon(app.serve_phones)
        nursery.start_soon(review_for_trends, app)
        await app.run(first, lambda: announce(f"{url}#{app.owner.token}"))
        with trio.move_on_after(FAREWELL_SECONDS):
            await app.changed.until(lambda: not app.open_pages)


def _announce(launch: Launch, url: str) -> None:
    # On a line of its own, so that no punctuation or direction mark is copied with it.
    output.show(launch.words.say("browser_serving"), url)
    if launch.open_page:
        open_meanwhile(url)
