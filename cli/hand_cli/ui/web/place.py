"""A seat as its pages see it. It is kept here, so a reload loses neither the order nor the turn."""

import math
from contextlib import suppress

import trio
from msgspec.structs import replace

from hand_cli.present.draft import Draft
from hand_cli.present.score_sheet import Tally
from hand_cli.ui.web.bell import Bell
from hand_p2p.bots.levels import choose_move
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.game import Game
from hand_p2p.rules.moves import Move
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.view import view_of

CLOCK_LEVEL = "normal"
SUMMARY_SECONDS = 20  # Added to a turn that begins behind the score sheet.


class Place:
    def __init__(self, channel: SeatChannel, bell: Bell) -> None:
        self.channel = channel
        self.scene = channel.scene
        self.draft = Draft()
        self.last_hand = Draft()  # What was left of the last round, in the player's order.
        self.tally = Tally()
        self.hint: tuple[str, Move] | None = None  # With the question that it answers.
        self.clock_seconds = 0  # 0 is off.
        self.seconds_left: int | None = None
        self._bell = bell
        self._rows_read = (self.scene.table, len(self.scene.sheet.rows))
        self._deadline = math.inf
        self._timed_turn: object = None
        self._see(channel.scene)

    @property
    def between_rounds(self) -> bool:
        """The next deal does not wait, but the page keeps to the last round until it is read."""
        scene = self.scene
        unread = self._rows_read != (scene.table, len(scene.sheet.rows))
        return unread and scene.phase == "playing" and scene.last_round is not None

    def read_summary(self) -> None:
        self._rows_read = (self.scene.table, len(self.scene.sheet.rows))

    def set_clock(self, seconds: int) -> None:
        self.clock_seconds, self._timed_turn = seconds, None
        self._wind_clock()

    async def follow(self) -> None:
        """Keep up with the channel until it is closed."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._run_clock)
            with self.channel.scenes() as scenes:
                while self.scene.phase != "closed":
                    self._see(await scenes.receive())
            nursery.cancel_scope.cancel()

    def _see(self, scene: Scene) -> None:
        if len(scene.sheet.rows) > len(self.scene.sheet.rows) and scene.last_round:
            ended = view_of(Game(scene.sheet, None, scene.last_round), scene.seat)
            self.last_hand.follow(replace(scene, view=ended, question=""))
            self.last_hand.arrange(self.draft.hand)
        self.scene = scene
        if scene.table != self._rows_read[0]:
            self.read_summary()
        self.draft.follow(scene)
        self.tally.follow(scene)
        self._wind_clock()
        self._bell.ring()

    def _wind_clock(self) -> None:
        """One allowance covers the whole turn, both the draw and the play."""
        scene, view = self.scene, self.scene.view
        if view is None or view.ask is None:
            return
        turn = (scene.table, view.round, len(view.history))
        if turn != self._timed_turn:
            seconds = self.clock_seconds + SUMMARY_SECONDS * self.between_rounds
            self._timed_turn, self._deadline = turn, trio.current_time() + seconds

    async def _run_clock(self) -> None:
        while True:
            await self._bell.until(lambda: self._ticking)
            while self._ticking and (left := self._deadline - trio.current_time()) > 0:
                self.seconds_left = math.ceil(left)
                self._bell.ring()
                await trio.sleep(left % 1 or 1)
            self.seconds_left = None
            self._bell.ring()
            if self._ticking:
                await self._play_for_them()

    @property
    def _ticking(self) -> bool:
        return bool(self.clock_seconds and self.draft.turn and not self.scene.autoplay)

    async def _play_for_them(self) -> None:
        asked, view = self.scene.question, self.scene.view
        assert view is not None
        move = await trio.to_thread.run_sync(choose_move, view, CLOCK_LEVEL)
        if self.channel.scene.question == asked:
            self.read_summary()
            with suppress(Refusal):
                await self.channel.send(move)
        await self._bell.until(lambda: self.scene.question != asked)
