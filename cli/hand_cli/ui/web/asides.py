"""What a visitor may do in front of the home screen, or of a table that is between games."""

from pathlib import Path

import trio

from hand_cli.launch import Launch
from hand_cli.present.coach.lesson import Lesson
from hand_cli.present.coach.report import Reviewed
from hand_cli.saved.checked import OpenReplay
from hand_cli.ui.web.practising import Practising
from hand_cli.ui.web.replay_viewer import Viewing
from hand_cli.ui.web.served_table import ServedTable
from hand_cli.ui.web.visitors import Visitor
from hand_p2p.rules.refusal import Refusal
from hand_p2p.tasks import Signal, background


class Asides:
    """They end with the nursery, or when the table deals."""

    def __init__(
        self, launch: Launch, changed: Signal, nursery: trio.Nursery, table: ServedTable | None
    ) -> None:
        self._launch, self._changed, self._nursery, self._table = launch, changed, nursery, table
        self._reviews: dict[str, dict[int, Reviewed]] = {}  # Of the latest game, by its file.
        self._reviewing = trio.Lock()
        self.is_open = True

    @property
    def is_in_play(self) -> bool:
        return self._table is not None and self._table.own_screen.scene.phase == "playing"

    def teach(self, visitor: Visitor) -> None:
        if self.is_in_play:
            raise Refusal("table_started")
        if not (visitor.lesson or visitor.viewing):
            lesson = Lesson(self._name_of(visitor))
            visitor.lesson = Practising(lesson, self._launch, self._changed)
            self._nursery.start_soon(self._until_next_deal, visitor, visitor.lesson)

    async def review(self, visitor: Visitor) -> None:
        """Replay the game that has just ended, without getting up from its table."""
        seat = self._table.seat_of(visitor) if self._table else None
        if self._table is None or seat is None or self._table.own_screen.scene.phase != "over":
            raise Refusal("game_not_over")
        replay = await opened(self._launch, Path(file := self._table.own_screen.scene.file))
        if self.is_open and not (visitor.lesson or visitor.viewing):
            self._reviews = {file: self._reviews.get(file, {})}
            replay.model.reviews, replay.model.own_seat = self._reviews[file], seat.scene.seat
            visitor.viewing = Viewing(replay, self._launch, self._changed, self._reviewing)
            self._nursery.start_soon(self._until_next_deal, visitor, visitor.viewing)

    def _name_of(self, visitor: Visitor) -> str:
        seat = self._table.seat_of(visitor) if self._table else None
        if seat is None:
            return self._launch.settings.name
        player = None if seat.scene.seat is None else seat.scene.players[seat.scene.seat]
        return player.name if player else visitor.words.say("standings_player")

    async def _until_next_deal(self, visitor: Visitor, aside: Viewing | Practising) -> None:
        async def close_at_deal() -> None:
            await self._changed.until(lambda: self.is_in_play)
            aside.close()

        try:
            async with background() as nursery:
                nursery.start_soon(close_at_deal)
                await aside.run()
        finally:
            visitor.viewing = visitor.lesson = None
            self._changed.notify()


async def opened(launch: Launch, source: Path | bytes, file_name: str = "") -> OpenReplay:
    return await trio.to_thread.run_sync(
        OpenReplay, source, file_name, launch.library, abandon_on_cancel=True
    )
