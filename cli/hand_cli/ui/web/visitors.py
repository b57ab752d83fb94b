"""Who may open the page. Each has a token of their own, and gets only their own seat's view."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from hand_cli.ui.web.bell import Bell
from hand_cli.ui.web.guards import LOOPBACK
from hand_cli.ui.web.place import Place
from hand_cli.ui.web.wording import PageWords

TOKEN_BYTES = 16


@dataclass(eq=False)
class Visitor:
    role: Literal["owner", "own_phone", "friend"]
    lang: str
    signs: str
    place: Place | None = None  # A friend's. The other two sit wherever the owner does.
    token: str = field(default_factory=lambda: secrets.token_urlsafe(TOKEN_BYTES), repr=False)
    number: int = field(default_factory=count().__next__)  # Tells phones apart on the page.
    pages: int = 0  # How many are open now.
    ended: str = ""  # The words for why the token is no longer good.

    @property
    def words(self) -> PageWords:
        return PageWords(self.lang)


class Visitors:
    def __init__(self, lang: str, signs: str, bell: Bell) -> None:
        self.owner = Visitor("owner", lang, signs)
        self.phones: list[Visitor] = []
        self._bell = bell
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

    def invite(self, place: Place | None) -> Visitor:
        """A friend's phone or, with no place, the owner's."""
        phone = Visitor(
            "friend" if place else "own_phone", self.owner.lang, self.owner.signs, place
        )
        self.phones.append(phone)
        self._bell.ring()
        return phone

    def dismiss(self, phone: Visitor, why: str) -> None:
        phone.ended = why
        self.phones.remove(phone)
        self._bell.ring()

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
        self._bell.ring()
