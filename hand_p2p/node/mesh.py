"""The links of a started table. All dial all, since a firewall may allow only one way."""

import itertools
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress

import trio

from hand_p2p.node.driver import Driver, Paused
from hand_p2p.node.net.addresses import as_ip, dialable, interfaces, is_local
from hand_p2p.node.net.dial import HANDSHAKE_SECONDS, connect, greet, visit
from hand_p2p.node.net.link import Link, LinkLost
from hand_p2p.node.net.pace import Pace
from hand_p2p.node.premises import Premises
from hand_p2p.node.store.seat_file import SeatFile
from hand_p2p.peer.lobby_messages import Arrive, Purpose, Start
from hand_p2p.peer.match import Match
from hand_p2p.peer.options import Address
from hand_p2p.rules.refusal import Refusal
from hand_protocol.crypto.secret import Key
from hand_protocol.errors import Invalid
from hand_protocol.log.roster import computers
from hand_protocol.sync.handshake import BySeat

REDIAL_SECONDS = 1.5
HEAD_START_SECONDS = 0.4  # For the earlier seat of a pair, so that most pairs need only one link.
LINKS_PER_COMPUTER_MAX = 3

# A computer whose frames move nothing on gets a twentieth of our time, and so do all the watchers
# together, once they have used up their allowance.
IDLE_FRAME_WEIGHT = 20
FRAME_OVERHEAD_SECONDS = 0.001
ALLOWANCE_SECONDS = 1.0
ALLOWANCE_PER_STEP_SECONDS = 0.2  # Honest players repeat each entry to us as they pass it on.

log = logging.getLogger(__name__)


class Mesh:
    def __init__(self, premises: Premises, match: Match, ticket: Callable[[], SeatFile]) -> None:
        self.secret = match.replica.secret
        self.driver: Driver
        self._premises = premises
        self._match = match
        self._ticket = ticket
        self._numbers = itertools.count()
        self._links: dict[int, tuple[Link, Key | None]] = {}
        self._paces: dict[Key | None, Pace] = {}
        self._dialling: set[Address] = set()
        self._dialled: set[bytes] = set()  # The certificates at the far ends of our own calls.

    @property
    def is_linked(self) -> bool:
        return bool(self._links)

    def knows(self, computer: Key) -> bool:
        """Whether it has or had a seat. One who was dropped must be able to find that out."""
        return computer in self._match.chain.everyone

    def post(self, number: int, frame: bytes) -> None:
        if number in self._links:
            self._links[number][0].post(frame)

    def close(self) -> None:
        for link, _ in self._links.values():
            link.close()

    async def serve(self, link: Link, computer: Key | None) -> None:
        """Feed an authenticated link to the match for as long as it lasts."""
        theirs = [old for old, key in self._links.values() if computer and key == computer]
        for old in theirs[: 1 - LINKS_PER_COMPUTER_MAX]:
            old.close()
        number, replica = next(self._numbers), self._match.replica
        self._links[number] = (link, computer)
        self._premises.links.add(link)
        try:
            await self.driver.run(lambda: replica.connect(number))
            await self._listen(link, number, computer)
        except Invalid as invalid:
            log.info("closing a link: %s", invalid.code)
            link.refuse(invalid.code)
        except (LinkLost, Paused):
            log.debug("lost a link")
        finally:
            link.close()
            del self._links[number]
            self._premises.links.discard(link)
        with suppress(Paused):
            await self.driver.run(lambda: replica.disconnect(number), even_if_paused=True)

    async def _listen(self, link: Link, number: int, computer: Key | None) -> None:
        pace = self._paces.setdefault(computer, Pace(ALLOWANCE_SECONDS))
        length = self._match.chain.length
        while True:
            wasted = await self.driver.receive(number, await link.receive())
            before, length = length, self._match.chain.length
            if computer is not None and length > before:
                pace.forgive((length - before) * ALLOWANCE_PER_STEP_SECONDS)
            if wasted is not None:
                await pace.book((wasted + FRAME_OVERHEAD_SECONDS) * IDLE_FRAME_WEIGHT)

    async def keep_dialling(self, purpose: Purpose, moved_on: Callable[[Start], None]) -> None:
        """`moved_on` is told when the players whom we watch have gone on to another table."""
        seats = computers(self._match.chain.roster)
        earlier = [key for key, seat in seats.items() if seat < seats.get(self.secret.key, 0)]
        spared, pause = set(earlier), HEAD_START_SECONDS
        async with trio.open_nursery() as calls:
            while True:
                if self.knows(self.secret.key):
                    for address in self._addresses(spared) - self._dialling:
                        self._dialling.add(address)
                        calls.start_soon(self._call, address)
                elif not self._links and not await self._visit(purpose, moved_on, calls):
                    return
                await trio.sleep(pause)
                spared, pause = set(), REDIAL_SECONDS

    def _addresses(self, spared: Iterable[Key] = ()) -> set[Address]:
        """Everywhere that a player to whom we have no link might be."""
        chain, ticket = self._match.chain, self._ticket()
        linked = {self.secret.key, *spared, *(key for _, key in self._links.values())}
        if computers(chain.roster).keys() <= linked:
            return set()
        book, ours = dict(ticket.addresses), interfaces()
        told = {
            at for key in computers(chain.roster) if key not in linked for at in book.get(key, ())
        }
        told = {at for at in told if (ip := as_ip(at[0])) and is_local(ip, ours)}
        hints = {*ticket.at, *self._premises.nearby(chain.charter.nonce)}
        hints -= {at for key in linked if key for at in book.get(key, ())}
        return {each for address in told | hints for each in dialable(address)}

    async def _call(self, address: Address) -> None:
        assert self._premises.door is not None
        try:
            with suppress(LinkLost):
                link, certificate = await connect(address, self._premises.nursery)
                if certificate in (self._premises.door.certificate, *self._dialled):
                    link.close()
                    return
                self._dialled.add(certificate)
                try:
                    await self._greet_and_serve(link, certificate)
                finally:
                    self._dialled.remove(certificate)
                    link.close()
        finally:
            self._dialling.remove(address)

    async def _greet_and_serve(self, link: Link, certificate: bytes) -> None:
        credential = BySeat(self.secret)
        try:
            with trio.fail_after(HANDSHAKE_SECONDS):
                await greet(link, certificate, self._match.chain.table, credential)
        except (Invalid, trio.TooSlowError) as error:
            log.debug("a node would not have us: %r", error)
            return
        if self.knows(credential.peer):
            await self.serve(link, credential.peer)

    async def _visit(
        self, purpose: Purpose, moved_on: Callable[[Start], None], calls: trio.Nursery
    ) -> bool:
        """With no key that the table knows, we come with the code. False if we should give up."""
        premises, arrive = self._premises, Arrive(purpose, (), ())
        assert premises.door is not None
        try:
            addresses, own = sorted(self._addresses()), premises.door.certificate
            visited = await visit(addresses, premises.door.guard, arrive, own, premises.nursery)
        except Refusal as refusal:
            if gives_up := refusal.code in ("wrong_code", "code_used_up"):
                premises.sitting.close(refusal)
            return not gives_up
        answer = visited.answer
        if isinstance(answer, Start) and answer.charter == self._match.chain.charter:
            calls.start_soon(self.serve, visited.link, None)
            return True
        visited.link.close()
        if isinstance(answer, Start):
            moved_on(answer)
        return True
