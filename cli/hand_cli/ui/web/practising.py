"""Practice, puzzles or the lesson on one visitor's page."""

from hand_cli.launch import Launch
from hand_cli.practice import seated
from hand_cli.present.coach.exercise import Exercise
from hand_cli.ui.web.seat import PageSeat
from hand_p2p.tasks import Signal, background


class Practising:
    def __init__(self, exercise: Exercise, launch: Launch, changed: Signal) -> None:
        self.seat: PageSeat | None = None
        self._exercise, self._launch, self._changed = exercise, launch, changed
        self._is_closed = False

    async def run(self) -> None:
        """Until it ends, or is closed."""
        async with seated(self._launch, self._exercise) as channel, background() as nursery:
            seat = self.seat = PageSeat(channel, self._changed)
            nursery.start_soon(seat.follow)
            self._changed.notify()
            await self._changed.until(lambda: self._is_closed or channel.scene.phase == "closed")
        self.seat = None

    def close(self) -> None:
        self._is_closed = True
        self._changed.notify()
