"""An exercise behind a seat's channel, so that every front end can show it as a table."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from hand_cli.launch import Launch
from hand_cli.present.coach.exercise import Exercise
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.options import Entrance
from hand_p2p.peer.play.turn_clock import bot_pause
from hand_p2p.rules import intents
from hand_p2p.rules.moves import Draw, Play
from hand_p2p.rules.refusal import Refusal
from hand_p2p.tasks import background


@asynccontextmanager
async def seated(launch: Launch, start: Entrance | Exercise) -> AsyncIterator[SeatChannel]:
    if isinstance(start, Exercise):
        async with background() as nursery:
            table = _ExerciseTable(start, launch)
            nursery.start_soon(table.play_bots)
            yield table.channel
    else:
        async with launch.sit(start) as node:
            yield node.channel


class _ExerciseTable:
    def __init__(self, exercise: Exercise, launch: Launch) -> None:
        self._exercise, self._launch = exercise, launch
        self._scene = exercise.scene()
        self.channel = SeatChannel(self._scene, self._obey)

    async def play_bots(self) -> None:
        exercise = self._exercise
        while True:
            await self.channel.until(lambda _: exercise.bots_view)
            view, step = exercise.bots_view, exercise.step
            assert view is not None
            move = await trio.to_thread.run_sync(exercise.think, view)
            await trio.sleep(bot_pause(self._launch.options.bot_pause_seconds, view))
            if step == exercise.step:
                exercise.move(view.turn, move)
                self._show()

    async def _obey(self, intent: intents.Intent) -> None:
        exercise, scene = self._exercise, self._scene
        match intent:
            case Draw() | Play():
                exercise.move(exercise.seat, intent)
            case intents.Autoplay(level) if scene.kind == "practice":
                exercise.autoplay = level
            case intents.Vote("again" | "next" | "show" as way):
                if way not in scene.ways:
                    raise Refusal("question_gone")
                exercise.go(way)
            case intents.Leave() | intents.Vote("stop"):
                exercise.has_ended = True
            case intents.KeepWork() | intents.TakeHint() | intents.ReadScore():
                return
            case _:
                raise Refusal("practice_label")
        self._show()

    def _show(self) -> None:
        self._exercise.step += 1
        self._scene = self._exercise.scene()
        self.channel.show(self._scene)
