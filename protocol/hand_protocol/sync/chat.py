"""Chat: signed by a seat and passed on like entries, but never logged."""

from collections import defaultdict, deque

from hand_protocol.crypto.secret import Secret, is_signed
from hand_protocol.log.encoding import Hash
from hand_protocol.log.roster import Roster, open_seats
from hand_protocol.sync.messages import Chat
from hand_protocol.sync.rate_limit import RateLimit
from hand_protocol.text import CHAT_CHARS_MAX, clean_text

LINES_KEPT = 100
BURST_LINES = 10  # From one seat, within BURST_SECONDS.
BURST_SECONDS = 5.0


class ChatRoom:
    def __init__(self, table: Hash) -> None:
        self.lines: deque[tuple[int, int, str]] = deque(maxlen=LINES_KEPT)  # Number, seat, text.
        self._table = table
        self._count = 0
        self._signatures: deque[bytes] = deque(maxlen=10 * LINES_KEPT)
        self._limits: dict[int, RateLimit] = defaultdict(lambda: RateLimit(BURST_LINES))

    def write(self, secret: Secret, seat: int, launch: bytes, text: str) -> Chat:
        nonce = launch + self._count.to_bytes(8, "big")
        return Chat(seat, nonce, text, secret.sign("chat", self._table, seat, nonce, text))

    def hear(self, chat: Chat, roster: Roster, now: float) -> bool:
        """True if the line is new, genuine and not one too many."""
        if chat.seat not in open_seats(roster) or chat.signature in self._signatures:
            return False
        if not self._limits[chat.seat].free_slots(now):
            return False
        signed = (self._table, chat.seat, chat.nonce, chat.text)
        if not is_signed(roster[chat.seat].key, chat.signature, "chat", *signed):
            return False
        self._count += 1
        self._signatures.append(chat.signature)
        self._limits[chat.seat].use(now, BURST_SECONDS)
        self.lines.append((self._count, chat.seat, clean_text(chat.text, CHAT_CHARS_MAX)))
        return True
