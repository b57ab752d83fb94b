"""A guest's side of a lobby, or a watcher's."""

import trio

from hand_p2p.game.errors import as_refusal
from hand_p2p.node.gathering import Gathering, Party
from hand_p2p.node.net.link import Link, LinkLost
from hand_p2p.node.premises import Premises
from hand_p2p.node.tasks import background
from hand_p2p.peer.lobby import Lobby
from hand_p2p.peer.lobby_messages import Agree, FromGuest, FromHost, Sit, Stand, Start, Talk
from hand_p2p.peer.options import Address
from hand_p2p.rules.intents import LobbyIntent
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.errors import Invalid
from hand_protocol.sync.presence import HEARTBEAT_SECONDS

ANSWER_SECONDS = 3.0


class Visiting(Gathering):
    def __init__(
        self, premises: Premises, party: Party, lobby: Lobby, link: Link, at: tuple[Address, ...]
    ) -> None:
        with as_refusal():
            lobby.check()
        super().__init__(premises, party, lobby)
        self._link = link
        self._at = at
        self._plays = lobby.seat_of(self._key) is not None
        self._last_agreed: int | None = None
        self._heard = trio.Event()
        premises.sitting.stage = self
        self._show()

    async def run(self) -> None:
        try:
            with as_refusal():
                async with background() as nursery:
                    nursery.start_soon(self._beat)
                    start = await self._follow()
            await self._begin(start, "play" if self._plays else "watch", self._at)
        except LinkLost:
            self._sitting.close(Refusal("lobby_gone"))
        except Refusal as refusal:
            self._sitting.close(refusal)
        finally:
            self._link.close()
            self._heard.set()

    async def _beat(self) -> None:
        while True:
            self._link.send(Agree(self._readiness()))
            await trio.sleep(HEARTBEAT_SECONDS)

    async def _follow(self) -> Start:
        while True:
            message: FromHost = await self._link.expect(FromHost)  # type: ignore[arg-type]
            if isinstance(message, Start):
                # We sign only what we were shown, under the rules that our player agreed to.
                agreed = not self._plays or self._has_agreed
                if message.charter != self._lobby.charter or not agreed:
                    raise Invalid("host_changed_table")
                return message
            if isinstance(message, Talk):
                self._hear(message)
            elif message != self._lobby:
                self._see(message)
            self._heard.set()
            self._heard = trio.Event()

    def _see(self, lobby: Lobby) -> None:
        lobby.check()
        old, secret = self._lobby, self._party.secret
        ours = [holder for holder in lobby.holders if holder.computer == self._key]
        if (
            (lobby.terms != old.terms and lobby.revision <= old.revision)
            or (lobby.seat_of(self._key) is not None) != self._plays
            or any(h.kind == "bot" or h.key != secret.for_seat(h.salt).key for h in ours)
        ):
            raise Invalid("host_changed_table")
        self._lobby = lobby
        if lobby.revision != old.revision:
            self._link.send(Agree(self._readiness()))
        self._show()

    @property
    def _has_agreed(self) -> bool:
        # Not `_agreed`: taking it back can cross the start, and is then too late.
        return self._lobby.revision in (self._readiness(), self._last_agreed)

    async def _tell_host(self, message: FromGuest) -> None:
        if isinstance(message, Agree) and message.revision is not None:
            self._last_agreed = message.revision
        self._link.send(message)
        with trio.move_on_after(ANSWER_SECONDS):
            while not self._shows(message) and not self._heard.is_set():
                await self._heard.wait()

    def _shows(self, message: FromGuest) -> bool:
        match message:
            case Sit(holder):
                return holder in self._lobby.holders
            case Stand(key):
                return self._lobby.seat_of(key) is None
            case Agree(revision):
                return (self._key in self._lobby.ready) == (revision is not None)
        return True

    async def _arrange(self, intent: LobbyIntent) -> None:
        raise Illegal("only_the_host")

    def _walk_out(self) -> None:
        self._link.close()
