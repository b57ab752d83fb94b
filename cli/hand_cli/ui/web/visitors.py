"""Who may open the page. Each has a token of their own, and gets only their own seat's view."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from hand_cli.ui.web.guards import LOOPBACK
from hand_cli.ui.web.seat import PageSeat
from hand_cli.ui.web.wording import PageWords
from hand_p2p.node.tasks import Signal

TOKEN_BYTES = 16


@dataclass(eq=False)
class Visitor:
    role: Literal["owner", "own_phone", "friend"]
    lang: str
    signs: str
    seat: PageSeat | None = None  # A friend's. The other two sit wherever the owner does.
    token: str = field(default_factory=lambda: secrets.token_urlsafe(TOKEN_BYTES), repr=False)
    number: int = field(default_factory=count().__next__)  # Tells phones apart on the page.
    pages: int = 0  # How many are open now.
    ended: str = ""  # The words for why the token is no longer good.

    @property
    def words(self) -> PageWords:
        return PageWords(self.lang)


class Visitors:
    def __init__(self, lang: str, signs: str, changed: Signal) -> None:
        self.owner = Visitor("owner", lang, signs)
        self.phones: list[Visitor] = []
        self._changed = changed
        self._pages = 0

    @property
    def anyone_connected(self) -> bool:
        return self._pages > 0

    def find(self, token: str, our_address: str) -> Visitor | None:
        """The owner's token leads to saved games and every phone's, so it is for loopback."""
        for visitor in [self.owner, *self.phones] if our_address == LOOPBACK else self.phones:
            if token.isascii() and secrets.compare_digest(token, visitor.token):
                return visitor
        return None

    def invite(self, seat: PageSeat | None) -> Visitor:
        """A friend's phone or, with no seat, the owner's."""
        phone = Visitor("friend" if seat else "own_phone", self.owner.lang, self.owner.signs, seat)
        self.phones.append(phone)
        self._changed.notify()
        return phone

    def dismiss(self, phone: Visitor, why: str) -> None:
        phone.ended = why
        self.phones.remove(phone)
        self._changed.notify()

    @contextmanager
    def visiting(self, visitor: Visitor, lang: str) -> Iterator[None]:
        if visitor.role == "friend":
            visitor.lang = lang
        self._count(visitor, 1)
        try:
            yield
        finally:
            self._count(visitor, -1)

    def _count(self, visitor: Visitor, pages: int) -> None:
        visitor.pages += pages
        self._pages += pages
        self._changed.notify()
