"""A practice round behind a seat's channel, so that every front end can show it as a table."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import trio

from hand_cli.launch import Launch
from hand_cli.present.replay.model import Trial
from hand_p2p.bots.levels import choose_move
from hand_p2p.bots.practice import Practice
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.options import Entrance
from hand_p2p.peer.people.motions import Motion, Poll
from hand_p2p.peer.scene import Scene
from hand_p2p.rules import intents
from hand_p2p.rules.moves import Draw, Play
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.view import view_of
from hand_p2p.tasks import background


@asynccontextmanager
async def seated(launch: Launch, start: Entrance | Trial) -> AsyncIterator[SeatChannel]:
    if isinstance(start, Trial):
        async with background() as nursery:
            table = _PracticeTable(start, launch.options.bot_pause_seconds)
            nursery.start_soon(table.play_bots)
            yield table.channel
    else:
        async with launch.sit(start) as node:
            yield node.channel


class _PracticeTable:
    def __init__(self, trial: Trial, bot_pause: float) -> None:
        self._players, self._bot_pause = trial.players, bot_pause
        self._practice = Practice(trial.later, trial.seat)
        self._autoplay: str | None = None
        self._has_left = False
        self._step = self._attempt = 0
        self._label = Refusal("practice_label")
        self.channel = SeatChannel(self._scene(), self._obey)

    async def play_bots(self) -> None:
        while True:
            await self.channel.until(lambda _: self._level_of_mover())
            game, step, level = self._practice.game, self._step, self._level_of_mover()
            seat = game.in_play().turn
            move = await trio.to_thread.run_sync(choose_move, view_of(game, seat), level)
            await trio.sleep(0 if isinstance(move, Draw) else self._bot_pause)
            if step == self._step:
                self._practice.move(seat, move)
                self._show()

    def _level_of_mover(self) -> str:
        if (round := self._practice.game.round) is None:
            return ""
        return self._players[round.turn].level or self._autoplay or ""

    async def _obey(self, intent: intents.Intent) -> None:
        match intent:
            case Draw() | Play():
                self._practice.move(self._practice.seat, intent)
            case intents.Autoplay(level):
                self._autoplay = level
            case intents.Vote("again"):
                self._practice.restart()
                self._attempt, self._autoplay = self._attempt + 1, None
            case intents.Leave() | intents.Vote("stop"):
                self._has_left = True
            case intents.KeepWork() | intents.TakeHint():
                return
            case _:
                raise Refusal("practice_label")
        self._show()

    def _show(self) -> None:
        self._step += 1
        self.channel.show(self._scene())

    def _scene(self) -> Scene:
        game, seat = self._practice.game, self._practice.seat
        view = view_of(game, seat)
        return Scene(
            phase="closed" if self._has_left else "playing" if game.round else "over",
            seat=seat,
            players=self._players,
            sheet=game.sheet,
            hints=True,
            is_practice=True,
            table=f"practice {self._attempt}",
            step=self._step,
            view=view,
            question=f"practice {self._step}" if view and view.ask else "",
            last_round=game.last_round,
            autoplay=self._autoplay,
            voter=seat,
            polls=()
            if game.round
            else (Poll(motion=Motion("again"), wording="again", voters=(seat,), takes_no=False),),
            notices=(self._label,),
        )
