"""Frames on a stream of bytes: each is its length, and then that many bytes."""

from hand_protocol.errors import Invalid

LENGTH_BYTES = 4
UNAUTHENTICATED_FRAME_BYTES_MAX = 4096


def framed(frame: bytes) -> bytes:
    return len(frame).to_bytes(LENGTH_BYTES, "big") + frame


class FrameReader:
    def __init__(self) -> None:
        self.bytes_max = UNAUTHENTICATED_FRAME_BYTES_MAX
        self._received = bytearray()

    def feed(self, data: bytes | bytearray) -> None:
        self._received += data

    @property
    def has_frame(self) -> bool:
        """Raises `Invalid` as soon as too long a frame is announced, so none of it is kept."""
        if len(self._received) < LENGTH_BYTES:
            return False
        if self._length > self.bytes_max:
            raise Invalid("frame_too_large")
        return len(self._received) >= LENGTH_BYTES + self._length

    def take(self) -> bytes:
        end = LENGTH_BYTES + self._length
        frame = bytes(self._received[LENGTH_BYTES:end])
        del self._received[:end]
        return frame

    @property
    def _length(self) -> int:
        return int.from_bytes(self._received[:LENGTH_BYTES], "big")
