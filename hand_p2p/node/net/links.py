"""A node's authenticated links, by the numbers that its peer knows them by."""

import itertools
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakSet

import trio

from hand_p2p.node.net import dial
from hand_p2p.node.net.interfaces import dialable
from hand_p2p.node.net.link import FAREWELL_SECONDS, Link, LinkLost
from hand_p2p.node.net.link_budget import WASTE_BURST, LinkAccount
from hand_p2p.node.net.listener import Introduce, PeerListener
from hand_p2p.peer.addresses import Address
from hand_p2p.peer.effects import Dial, FrameRead, Membership, Visit
from hand_p2p.peer.events import Event, Frame, LinkClosed, LinkOpened, Visited, VisitFailed
from hand_p2p.rules.refusal import Refusal
from hand_p2p.tasks import Pace, Signal
from hand_protocol.crypto.secret import Key
from hand_protocol.errors import Invalid
from hand_protocol.sync.effects import Send
from hand_protocol.sync.guessing import GuardedCode
from hand_protocol.sync.handshake import BySeat

log = logging.getLogger(__name__)


class _Line(NamedTuple):
    link: Link
    account: LinkAccount
    read: Signal


class Links:
    def __init__(self, listener: PeerListener, nursery: trio.Nursery) -> None:
        self.post: Callable[[Event], None]
        self._listener = listener
        self._nursery = nursery
        self._numbers = itertools.count()
        self._told_code: GuardedCode | None = None  # Of a next table, with the tries spent on it.
        self._lines: dict[int, _Line] = {}
        self._served: WeakSet[Link] = WeakSet()  # One that is closing may have more to write.
        self._paces: dict[Key | None, Pace] = defaultdict(lambda: Pace(WASTE_BURST))
        # For each table, the addresses being called and the certificates at the ends of our calls.
        self._calls: set[tuple[bytes, Address | bytes]] = set()

    def send(self, order: Send) -> None:
        if line := self._lines.get(order.link):
            line.link.post(order.frame, can_wait=order.can_wait)

    def close(self, number: int, refusal: str) -> None:
        if line := self._lines.get(number):
            if refusal:
                log.info("closing a link: %s", refusal)
                line.link.refuse(refusal)
            line.link.close()

    async def close_all(self) -> None:
        """What has been sent gets a moment to go out."""
        links = list(self._served)
        for link in links:
            link.close()
        with trio.move_on_after(FAREWELL_SECONDS):
            for link in links:
                await link.closed.wait()

    def note_read(self, read: FrameRead) -> None:
        if line := self._lines.get(read.link):
            if line.account.note_read(read):
                self._paces[line.account.computer].limit.clear()
            line.read.notify()

    async def serve(self, link: Link, introduce: Introduce) -> None:
        """Feed a link to the peer for as long as it lasts."""
        number = next(self._numbers)
        opened = introduce(number)
        account = LinkAccount(opened.computer if isinstance(opened, LinkOpened) else None)
        line = self._lines[number] = _Line(link, account, Signal())
        self._served.add(link)
        self.post(opened)
        try:
            while True:
                self.post(Frame(number, await link.receive()))
                account.unread += 1
                await line.read.until(lambda: account.has_room)
                while account.debts:
                    await self._paces[account.computer].reserve(account.debts.pop())
        except Invalid as invalid:
            self.close(number, invalid.code)
        except LinkLost:
            log.debug("lost a link")
        finally:
            link.close()
            del self._lines[number]
            self.post(LinkClosed(number))

    def dial(self, order: Dial) -> None:
        for address in itertools.chain.from_iterable(map(dialable, order.addresses)):
            if (order.membership.table, address) not in self._calls:
                self._calls.add((order.membership.table, address))
                self._nursery.start_soon(self._call, order.membership, address)

    async def visit(self, order: Visit) -> None:
        guard, own = self._listener.guard, self._listener.certificate
        # A code becomes ours only once a table has taken it, or a liar could choose everyone's.
        if order.code not in ("", guard.code, self._told_code and self._told_code.code):
            self._told_code = GuardedCode(order.code, str)
        tried = guard if order.code in ("", guard.code) else self._told_code or guard
        try:
            link, answer = await dial.visit(order, tried, own, self._nursery)
        except Refusal as refusal:
            self.post(VisitFailed(refusal))
        else:
            guard.adopt(order.code or guard.code)
            await self.serve(link, lambda number: Visited(number, answer))

    async def _call(self, ours: Membership, address: Address) -> None:
        with suppress(LinkLost):
            link, certificate = await dial.connect(address, self._nursery)
            node = (ours.table, certificate)  # Several addresses may lead to one node, or to us.
            if certificate != self._listener.certificate and node not in self._calls:
                self._calls.add(node)
                await self._greet_and_serve(link, certificate, ours)
                self._calls.remove(node)
            link.close()
        self._calls.remove((ours.table, address))

    async def _greet_and_serve(self, link: Link, certificate: bytes, ours: Membership) -> None:
        credential = BySeat(ours.secret)
        try:
            with trio.fail_after(dial.HANDSHAKE_SECONDS):
                await dial.greet(link, certificate, ours.table, credential)
        except (Invalid, LinkLost, trio.TooSlowError) as error:
            log.debug("a node would not have us: %r", error)
            return
        if credential.peer in ours.computers:
            await self.serve(link, lambda number: LinkOpened(number, ours.table, credential.peer))
