"""Opening a saved game: with every proof checked first, or at once with the checks behind."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from hand_cli import output
from hand_cli.present.replay.verdict import as_verdict, verdict
from hand_cli.present.words import Said, Words
from hand_p2p.rules.refusal import Refusal

if TYPE_CHECKING:
    from hand_p2p.league.saved_game import SavedGame
    from hand_p2p.library.library import Library


def open_checked(game: Path, words: Words, library: "Library | None" = None) -> "SavedGame":
    """With a library, one of its games comes with the parts that it went on from."""
    with output.progress(game.name) as advance:
        saved = _open(library, game, verify=True, progress=advance)
    if saved.cut:
        output.warn(words.say("game_cut_short", file=game))
    if library and (saved.reseats or saved.continues):
        from hand_p2p.library.opening import is_uncounted_ending

        if is_uncounted_ending(library, game, saved):
            output.warn(words.say("ending_is_not_counted"))
    return saved


def _open(
    library: "Library | None",
    source: Path | bytes,
    *,
    verify: bool,
    progress: Callable[[int, int], object] | None = None,
) -> "SavedGame":
    from hand_p2p.library.opening import open_whole
    from hand_p2p.saved import open_game

    if library:
        return open_whole(library, source, verify=verify, progress=progress)
    return open_game(source, verify=verify, progress=progress)


def _with_rounds(library: "Library | None", source: Path | bytes) -> "SavedGame":
    """Unchecked, if it can be stepped through. Otherwise the refusal gives the whole verdict."""

    try:
        with suppress(Refusal):  # A forged step may be what the rules stumbled on later.
            if (saved := _open(library, source, verify=False)).replay.record.rounds:
                return saved
        saved = _open(library, source, verify=True)
    except Refusal as refusal:
        raise as_verdict(refusal) from None
    raise Refusal("replay_has_no_rounds", verdict=Said(lambda w: " ".join(verdict(saved, w).lines)))


class _Abandoned(Exception):
    pass


class OpenReplay:
    """Opening it is quick, because no proof is checked until `check` is called."""

    def __init__(
        self, source: Path | bytes, file_name: str = "", library: "Library | None" = None
    ) -> None:
        from hand_cli.present.replay.model import ReplayModel

        self.name = source.name if isinstance(source, Path) else file_name
        self.model: ReplayModel = ReplayModel(_with_rounds(library, source))
        self._library = library
        self.source = source
        self._is_abandoned = False

    def check(self, soon: Callable[[Callable[[], object]], object]) -> None:
        """In a thread. `soon` must run what it is given in the thread that owns the model."""
        self._is_abandoned = False
        if not self.model.checks.is_done:
            threading.Thread(None, self._check, "replay's checks", (soon,), daemon=True).start()

    def abandon(self) -> None:
        self._is_abandoned = True

    def _check(self, soon: Callable[[Callable[[], object]], object]) -> None:
        from hand_cli.present.replay.model import Checks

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
                _open(
                    self._library,
                    self.source,
                    verify=True,
                    progress=lambda n, of: report(Checks(100 * n // of)),
                )
                report(Checks(100, is_done=True))
            except Refusal as refusal:
                report(Checks(is_done=True, refusal=refusal))
        except _Abandoned:
            pass
