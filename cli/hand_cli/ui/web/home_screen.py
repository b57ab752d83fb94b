"""The first screen: the tables nearby, kept live, and the saved games."""

import math
from collections.abc import Callable
from pathlib import Path

import trio

from hand_cli.launch import Launch
from hand_cli.library import Listed, list_games
from hand_cli.present.listing import game_row
from hand_cli.present.nearby import EXPLAIN_AFTER_SECONDS, NearbyTable, tables_among
from hand_cli.present.words import Words
from hand_cli.ui.web.bell import Bell
from hand_cli.ui.web.setup_form import choices
from hand_p2p.peer.addresses import Address
from hand_p2p.peer.options import Entrance, Join, Watch
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import quote

GAMES_SHOWN_MAX = 100


class HomeScreen:
    def __init__(self, launch: Launch, bell: Bell) -> None:
        self.notices: tuple[Refusal, ...] = ()  # Why the last table was refused, or closed.
        self.starting: Entrance | None = None  # The screen stays up until the node has started.
        self._launch = launch
        self._bell = bell
        self._nearby: dict[str, NearbyTable] = {}
        self._trouble: Refusal | None = None
        self._games: list[Listed] | None = None

    async def show(self, on_shown: Callable[[], object]) -> None:
        """Keep both lists fresh until cancelled."""
        on_shown()
        async with trio.open_nursery() as nursery:
            if self._launch.options.network.mdns:
                nursery.start_soon(self._browse)
            home = self._launch.options.home
            self._games = await trio.to_thread.run_sync(list_games, home, abandon_on_cancel=True)
            self._bell.ring()
            await trio.sleep_forever()

    def addresses_of(self, table: str) -> tuple[Address, ...]:
        if table not in self._nearby:
            raise Refusal("browser_table_gone")
        return self._nearby[table].addresses

    def log_of(self, name: str) -> Path:
        for game in self._games or ():
            if game.path.name == name:
                return game.path
        raise Refusal("game_not_found", text=quote(name))

    def picture(self, words: Words) -> dict[str, object]:
        joining = isinstance(self.starting, Join | Watch)
        busy = words.say("browser_joining" if joining else "label_starting")
        return {
            "name": self._launch.settings.name,
            "nearby": [
                {"id": key, "names": table.names, "advert": table.advert}
                for key, table in self._nearby.items()
            ],
            "searching": self._launch.options.network.mdns,
            "trouble": words.error(self._trouble) if self._trouble else "",
            "games": self._games and [_game(game, words) for game in self._games[:GAMES_SHOWN_MAX]],
            "busy": busy if self.starting else "",
            "notice": " ".join(map(words.error, self.notices)),
            "choices": choices(self._launch.settings.presets),
        }

    async def _browse(self) -> None:
        from hand_p2p.node.discovery.search import (
            open_discovery,  # Too slow an import for a replay.
        )

        explain_at = trio.current_time() + EXPLAIN_AFTER_SECONDS
        async with open_discovery(self._launch.options.network.interface) as discovery:
            while True:
                tables, waited = tables_among(discovery.nearby), trio.current_time() >= explain_at
                self._nearby = {each.advert.table or str(each.addresses): each for each in tables}
                unexplained = Refusal("nearby_none_why") if waited and not tables else None
                self._trouble = discovery.trouble or unexplained
                self._bell.ring()
                with trio.move_on_at(math.inf if waited else explain_at):
                    await discovery.changed.wait()


def _game(game: Listed, words: Words) -> dict[str, object]:
    return {
        "id": game.path.name,
        "row": game_row(game, words),
        "readable": game.summary is not None,
        "resumable": game.resumable,
    }
