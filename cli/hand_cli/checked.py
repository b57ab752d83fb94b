"""Opening a saved game: with every proof checked first, or at once with the checks behind."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from hand_cli import output
from hand_cli.present.words import Words
from hand_p2p.rules.refusal import Refusal

if TYPE_CHECKING:
    from hand_p2p.game.audit import SavedGame


def open_checked(game: Path, words: Words) -> "SavedGame":
    from hand_p2p.saved import open_game

    with output.progress(game.name) as advance:
        saved = open_game(game, progress=advance)
    if saved.cut:
        output.warn(words.say("game_cut_short", file=game))
    return saved


class _Abandoned(Exception):
    pass


class OpenReplay:
    """Opening it is quick, because no proof is checked until `check` is called."""

    def __init__(self, source: Path | bytes, file_name: str = "") -> None:
        from hand_cli.present.replay.model import ReplayModel
        from hand_p2p.saved import open_game

        name = source.name if isinstance(source, Path) else file_name
        self.model: ReplayModel = ReplayModel(open_game(source, verify=False), name)
        self._source = source
        self._is_abandoned = False

    def check(self, soon: Callable[[Callable[[], object]], object]) -> None:
        """In a thread. `soon` must run what it is given in the thread that owns the model."""
        if not self.model.checks.is_done:
            threading.Thread(target=self._check, args=(soon,), daemon=True).start()

    def abandon(self) -> None:
        self._is_abandoned = True

    def _check(self, soon: Callable[[Callable[[], object]], object]) -> None:
        from hand_cli.present.replay.model import Checks
        from hand_p2p.saved import open_game

        reported = Checks()

        def report(checks: Checks) -> None:
            nonlocal reported
            if self._is_abandoned:
                raise _Abandoned
            if checks != reported:
                reported = checks
                soon(lambda: setattr(self.model, "checks", checks))

        try:
            try:
                open_game(self._source, progress=lambda done, of: report(Checks(100 * done // of)))
                report(Checks(100, is_done=True))
            except Refusal as refusal:
                report(Checks(is_done=True, refusal=refusal))
        except _Abandoned:
            pass
