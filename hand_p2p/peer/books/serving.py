"""Answers other laptops' requests for pieces of what we have offered them."""

from collections import defaultdict
from collections.abc import Collection

from hand_p2p.group.exchange import CATALOGUE, PIECE_BYTES, BookFrame, Fetch, Piece, ReadGame
from hand_p2p.peer.effects import Consult
from hand_p2p.peer.stage import Context
from hand_protocol.sync.rate_limit import RateLimit

PIECES_A_SECOND = 100  # More count as waste, which slows their link.


class Serving:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._parcels: dict[int, tuple[str, bytes]] = {}  # By link, the one that it is fetching.
        self._waiting: dict[int, Fetch] = {}  # For the library to read it.
        self._paces: dict[int, RateLimit] = defaultdict(lambda: RateLimit(PIECES_A_SECOND))

    def answer(self, link: int, fetch: Fetch, catalogue: bytes, *, is_offered: bool) -> bool:
        """False if it was asked too fast."""
        if fetch.parcel == CATALOGUE and fetch.offset == 0:
            self._parcels[link] = (CATALOGUE, catalogue)
        parcel, data = self._parcels.get(link, (None, b""))
        if parcel == fetch.parcel:
            self._send(link, fetch, data)
        elif not is_offered:
            self._send(link, fetch, b"")
        elif link not in self._waiting:
            self._waiting[link] = fetch
            self._context.emit(Consult(ReadGame(fetch.parcel)))
        return self._paces[link].use(self._context.now, 1.0)

    def note_read(self, game: str, data: bytes) -> None:
        for link, fetch in list(self._waiting.items()):
            if fetch.parcel == game:
                self._parcels[link] = (game, data)
                self._send(link, self._waiting.pop(link), data)

    def keep_only(self, links: Collection[int]) -> None:
        for by_link in (self._parcels, self._waiting, self._paces):
            for link in by_link.keys() - set(links):
                del by_link[link]

    def _send(self, link: int, fetch: Fetch, data: bytes) -> None:
        part = data[fetch.offset : fetch.offset + PIECE_BYTES]
        self._context.send(link, BookFrame(Piece(fetch.parcel, fetch.offset, len(data), part)))
        if fetch.offset + PIECE_BYTES >= len(data) and fetch.parcel != CATALOGUE:
            self._parcels.pop(link, None)
