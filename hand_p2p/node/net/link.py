"""Frames over a stream. Sending never waits, so a slow peer holds up nobody else."""

import math
from typing import TypeVar

import trio

from hand_p2p.node.net.tls import hang_up
from hand_p2p.tasks import Signal
from hand_protocol.log.encoding import FRAME_BYTES_MAX, pack
from hand_protocol.sync.frames import FrameReader, framed
from hand_protocol.sync.handshake import LINK_VERSION, Refused, read
from hand_protocol.sync.presence import SILENCE_SECONDS

OUTBOX_BYTES_MAX = 8 * FRAME_BYTES_MAX
FAREWELL_SECONDS = 1.0
HOLD_SECONDS = 0.04  # For frames that can wait.

# Each read costs the same, so a frame that comes a few bytes at a time is read slowly.
CRUMB_BYTES = 1024
CRUMB_SECONDS = 0.1

_T = TypeVar("_T")


class LinkLost(Exception):
    """The other end hung up, or said nothing for too long. TCP alone would not notice that."""


class Link:
    def __init__(self, stream: trio.abc.Stream, nursery: trio.Nursery) -> None:
        self.silence_seconds = math.inf  # The handshake has a deadline of its own.
        self.closed = trio.Event()
        self._stream = stream
        self._frames = FrameReader()
        self._outbox = bytearray()
        self._posted = Signal()
        self._closing = self._is_urgent = False
        self._writing = trio.CancelScope()
        nursery.start_soon(self._write)

    def authenticated(self) -> None:
        self._frames.bytes_max, self.silence_seconds = FRAME_BYTES_MAX, SILENCE_SECONDS

    def send(self, message: object) -> None:
        self.post(pack(message))

    def post(self, frame: bytes, *, can_wait: bool = False) -> None:
        if len(self._outbox) > OUTBOX_BYTES_MAX:
            self.close()  # It has stopped reading. If it dials again, it can catch up.
        if not self._closing:
            self._outbox += framed(frame)
            self._is_urgent |= not can_wait
            self._posted.notify()

    def refuse(self, code: str) -> None:
        self.send(Refused(LINK_VERSION, code))
        self.close()

    def close(self) -> None:
        """What has been posted still gets a moment to go out."""
        if not self._closing:
            self._closing = True
            self._writing.deadline = trio.current_time() + FAREWELL_SECONDS
            self._posted.notify()

    async def expect(self, shape: type[_T]) -> _T:
        return read(await self.receive(), shape)

    async def receive(self) -> bytes:
        await trio.lowlevel.checkpoint()
        if self._closing:
            raise LinkLost
        while not self._frames.has_frame:
            try:
                with trio.fail_after(self.silence_seconds):
                    data = await self._stream.receive_some()
            except (trio.TooSlowError, trio.BrokenResourceError, trio.ClosedResourceError):
                raise LinkLost from None
            if not data:
                raise LinkLost
            self._frames.feed(data)
            if len(data) < CRUMB_BYTES and not self._frames.has_frame:
                await trio.sleep(CRUMB_SECONDS)
        return self._frames.take()

    async def _write(self) -> None:
        try:
            with self._writing:
                while self._outbox or not self._closing:
                    await self._posted.until(lambda: self._outbox or self._closing)
                    with trio.move_on_after(HOLD_SECONDS):
                        await self._posted.until(lambda: self._is_urgent or self._closing)
                    data, self._outbox, self._is_urgent = self._outbox, bytearray(), False
                    await self._stream.send_all(data)
        except (trio.BrokenResourceError, trio.ClosedResourceError):
            pass
        finally:
            self._closing = True
            try:
                await hang_up(self._stream, FAREWELL_SECONDS)
            finally:
                self.closed.set()
