"""The table that this computer sits at, and which of its seats each page is given."""

import math
from collections.abc import Callable

import trio

from hand_cli.ui.web.phone_book import PhoneBook, phone_id
from hand_cli.ui.web.seat import PageSeat
from hand_cli.ui.web.visitors import Owner, Phone, Visitor
from hand_p2p.node.runner import Node
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.screens import OWNER
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import parse_code
from hand_p2p.tasks import Signal

AWAY_SECONDS = 4.0  # A reload, or a glance at another app, is no absence.
PHONES_MAX = 32


class ServedTable:
    def __init__(
        self, node: Node, owner: Owner, book: PhoneBook, changed: Signal, nursery: trio.Nursery
    ) -> None:
        self.phones: dict[str, Phone] = {}
        self.owners_seat = PageSeat(node.channel, changed)
        self.shared: PageSeat | None = None  # What this screen shows while it shows no hand.
        self._node = node
        self._owner = owner
        self._book = book
        self._changed = changed
        self._nursery = nursery
        self._seats = {OWNER: self.owners_seat}
        self._present = {OWNER}
        self._seating = trio.StrictFIFOLock()  # Two taps at once must not take two seats.
        for salt, channel in node.phones.items():
            self._add_seat(salt, channel)
        nursery.start_soon(self._take_attendance)

    @property
    def is_open_to_phones(self) -> bool:
        return self.owners_seat.scene.invitation is not None or self.shared is not None

    @property
    def code(self) -> str:
        return self._node.code

    def seat_of(self, visitor: Visitor) -> PageSeat | None:
        if isinstance(visitor, Phone):
            held = (seat for salt, seat in self._seats.items() if self._holder(salt) is visitor)
            return next(held, visitor.watching)
        # A lobby holds no cards, so the host keeps their controls on the shared screen.
        is_lobby = self.owners_seat.scene.phase == "lobby"
        return self.owners_seat if is_lobby else self.shared or self.owners_seat

    def admit(self, secret: str, typed_code: str, address: str) -> Phone | None:
        """None if it must first give the code. Raises a `Refusal` for a wrong one."""
        id = phone_id(secret)
        if not self._book.is_admitted(id) and id not in map(self._book.holder_of, self._seats):
            if not typed_code:
                return None
            self._node.check_code(parse_code(typed_code), address)
        if id not in self.phones:
            self.phones = {key: each for key, each in self.phones.items() if self._is_kept(each)}
            if len(self.phones) >= PHONES_MAX:
                raise Refusal("too_many_watchers")
            self.phones[id] = Phone(self._owner.lang, self._owner.signs, id=id)
            self._book.admit(id)
        return self.phones[id]

    async def sit(self, phone: Phone, name: str) -> None:
        async with self._seating:
            if self.seat_of(phone) is phone.watching:
                salt = await self._node.add_phone(name)
                if salt not in self._seats:
                    self._add_seat(salt, self._node.phones[salt])
                self._give(salt, phone)

    async def claim(self, phone: Phone, seat: int) -> None:
        async with self._seating:
            salt = next((s for s, each in self._seats.items() if each.scene.seat == seat), None)
            is_seated = self.seat_of(phone) is not phone.watching
            if salt is None or is_seated or (salt == OWNER and not self.shared):
                raise Refusal("seat_not_away")
            await self._node.claim_seat(salt)
            if old := self._holder(salt):
                old.notice = Refusal("browser_seat_moved")
            self._give(salt, phone)

    async def watch(self, phone: Phone) -> None:
        if self.seat_of(phone) is None:
            phone.watching = await self._public_seat(lambda seat: phone.watching is seat)

    async def share(self, *, is_wanted: bool) -> None:
        """Show only what everyone may see here, and let the owner claim their seat by phone."""
        if is_wanted == (self.shared is not None):
            return
        if phone := self._holder(OWNER):
            phone.notice = Refusal("browser_seat_moved")
        self._book.free_owners_seat()
        self.shared = None
        if is_wanted:
            await self.show_no_hand()

    async def show_no_hand(self) -> None:
        self.shared = await self._public_seat(lambda seat: self.shared is seat)
        self._attend(OWNER, is_here=False)

    async def _public_seat(self, is_wanted: Callable[[PageSeat], bool]) -> PageSeat:
        """Each watcher has their own, so that one who reads a summary closes it for nobody else."""
        seat = PageSeat(await self._node.public(), self._changed)
        self._nursery.start_soon(seat.follow, lambda: is_wanted(seat))
        return seat

    def _add_seat(self, salt: bytes, channel: SeatChannel) -> None:
        seat = self._seats[salt] = PageSeat(channel, self._changed)

        async def follow() -> None:
            await seat.follow()
            if phone := self._holder(salt):
                phone.notice = next(iter(seat.scene.notices), None)
            del self._seats[salt]
            self._changed.notify()

        self._nursery.start_soon(follow)

    def _give(self, salt: bytes, phone: Phone) -> None:
        self._book.seat(phone.id, salt)
        self._present.add(salt)
        phone.watching = phone.notice = None

    def _holder(self, salt: bytes) -> Phone | None:
        if salt == OWNER and not self.shared:
            return None
        return self.phones.get(self._book.holder_of(salt) or "")

    def _is_kept(self, phone: Phone) -> bool:
        if not phone.pages:
            phone.watching = None
        return bool(phone.pages)

    def _is_looking(self, salt: bytes) -> bool:
        if salt == OWNER and not self.shared:
            return bool(self._owner.pages)  # At a computer, another window is no absence.
        phone = self._holder(salt)
        return phone is not None and any(phone.pages.values())

    def _attend(self, salt: bytes, *, is_here: bool) -> None:
        if is_here != (salt in self._present):
            self._present ^= {salt}
            self._node.attend(salt, is_here=is_here)

    async def _take_attendance(self) -> None:
        away_at: dict[bytes, float] = {}
        while True:
            seen, now = self._changed.count, trio.current_time()
            leaving = {s for s in self._present & self._seats.keys() if not self._is_looking(s)}
            away_at = {salt: away_at.get(salt, now + AWAY_SECONDS) for salt in leaving}
            for salt in self._seats:
                if self._is_looking(salt):
                    self._attend(salt, is_here=True)
                elif away_at.get(salt, math.inf) <= now:
                    self._attend(salt, is_here=False)
                    del away_at[salt]
            with trio.move_on_at(min(away_at.values(), default=math.inf)):
                await self._changed.since(seen)
