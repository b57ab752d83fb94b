"""A saved game on one visitor's page. Its first picture waits for no proof and no review."""

from functools import partial
from pathlib import Path

import trio

from hand_cli.launch import Launch
from hand_cli.practice import seated
from hand_cli.present.replay.model import Trial
from hand_cli.saved.checked import OpenReplay
from hand_cli.ui.changes import soon_in_trio
from hand_cli.ui.web import requests as ask
from hand_cli.ui.web.seat import PageSeat
from hand_p2p.home import games_folder
from hand_p2p.rules.refusal import Refusal
from hand_p2p.tasks import Signal, background


class Viewing:
    def __init__(self, replay: OpenReplay, launch: Launch, changed: Signal) -> None:
        self.replay, self.model = replay, replay.model
        self.practice: PageSeat | None = None
        self.is_kept = isinstance(source := replay.source, Path) and (
            source.absolute().parent == games_folder(launch.options.home).absolute()
        )
        self._launch = launch
        self._changed = changed
        self._trial: Trial | None = None
        self._scope = trio.CancelScope()

    async def run(self) -> None:
        """Check the proofs, and review each round that is looked at, until closed."""
        model = self.model
        self.replay.check(soon_in_trio(self._changed))
        try:
            with self._scope:
                async with background() as nursery:
                    nursery.start_soon(self._practise)
                    while True:
                        await self._changed.until(lambda: not model.is_reviewed)
                        work = model.reviewing()
                        model.take_review(
                            await trio.to_thread.run_sync(work, abandon_on_cancel=True)
                        )
                        self._changed.notify()
        finally:
            self.replay.abandon()

    def go_back(self) -> None:
        """From practice to the replay, and from the replay to wherever it was opened."""
        if self._trial is None:
            self._scope.cancel()
        self._trial = None

    def close(self) -> None:
        self._scope.cancel()

    def do(self, request: ask.ViewerRequest) -> None:
        match request:
            case ask.StepRequest(1):
                self.model.cursor.forward()
            case ask.StepRequest():
                self.model.cursor.back()
            case ask.SeekRequest(round, turn):
                self.model.cursor.jump(round, turn)
            case ask.EyesRequest(seat):
                self.model.look_through(seat)
            case ask.TryRequest():
                self._trial = self._trial or self.model.trial()
            case ask.BackRequest():
                self.go_back()

    @property
    def may_keep(self) -> bool:
        saved, checks = self.model.saved, self.model.checks
        is_sound = not saved.cheat and checks.is_done and not checks.refusal
        return is_sound and not self.is_kept

    async def keep(self) -> None:
        if not self.may_keep:
            raise Refusal("game_already_kept" if self.is_kept else "game_not_keepable")
        from hand_cli.saved.bundle import Importer  # Slow to import.

        importer = Importer(self._launch.options.home)
        await trio.to_thread.run_sync(importer.take_game, await self.data(), self.replay.name)
        self.is_kept = True
        if importer.report.counts["known"]:
            raise Refusal("game_already_kept")

    async def data(self) -> bytes:
        source = self.replay.source
        return source if isinstance(source, bytes) else await trio.Path(source).read_bytes()

    async def _practise(self) -> None:
        while True:
            await self._changed.until(lambda: self._trial)
            assert self._trial is not None
            async with seated(self._launch, self._trial) as channel, background() as nursery:
                seat = self.practice = PageSeat(channel, self._changed)
                nursery.start_soon(seat.follow)
                await self._changed.until(partial(self._is_over, seat))
            self.practice = self._trial = None
            self._changed.notify()

    def _is_over(self, seat: PageSeat) -> bool:
        return self._trial is None or seat.scene.phase == "closed"
