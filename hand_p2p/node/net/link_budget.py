"""What a link is charged for frames that move nothing on.

A computer gets a twentieth of our time for them, and so do all those together who came with the
code. The burst is for the entries that honest players pass on at each step.
"""

from hand_p2p.peer.effects import FrameRead
from hand_protocol.crypto.secret import Key

WASTE_BURST = 32
WASTE_WEIGHT = 20
FRAME_OVERHEAD_SECONDS = 0.001

# A player's heartbeats must reach the peer's queue while it is busy, or they would seem late.
PLAYER_FRAMES_AHEAD = 64


class LinkAccount:
    def __init__(self, computer: Key | None) -> None:
        self.computer = computer
        self.unread = 0  # Frames that are in the peer's queue.
        self.debts: list[float] = []  # Seconds to be waited out before the next frame is taken.
        self._steps = 0

    @property
    def has_room(self) -> bool:
        return self.unread < (PLAYER_FRAMES_AHEAD if self.computer else 1)

    def note_read(self, read: FrameRead) -> bool:
        """True if the log has grown since the last waste, which gives a player a fresh burst."""
        self.unread -= 1
        if read.was_useful:
            return False
        self.debts.append((read.cpu_seconds + FRAME_OVERHEAD_SECONDS) * WASTE_WEIGHT)
        has_grown, self._steps = read.steps > self._steps, read.steps
        return has_grown and self.computer is not None
