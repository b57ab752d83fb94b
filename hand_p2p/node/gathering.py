"""What the host and the guests of a lobby have in common: their own seats, and the way out."""

import secrets
from abc import ABC, abstractmethod

from msgspec.structs import replace

from hand_p2p.node.playing import begin
from hand_p2p.node.premises import Premises
from hand_p2p.node.sitting import OWN
from hand_p2p.node.store.seat_file import SeatFile, storable
from hand_p2p.peer.lobby import Lobby
from hand_p2p.peer.lobby_messages import Agree, FromGuest, Purpose, Sit, Stand, Start, Talk
from hand_p2p.peer.match import chat_text
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.crypto.secret import SECRET_BYTES, Secret
from hand_protocol.log.roster import Holder, HolderKind
from hand_protocol.sync.messages import Address
from hand_protocol.text import CHAT_CHARS_MAX, NAME_CHARS_MAX, clean_text

SALT_BYTES = 16


class Party:
    """A computer's new secret, and the seats that it makes from it."""

    def __init__(self) -> None:
        self.secret = Secret(secrets.token_bytes(SECRET_BYTES))

    def holder(self, typed_name: str, kind: HolderKind, level: str = "") -> Holder:
        salt = OWN if kind == "person" else secrets.token_bytes(SALT_BYTES)
        return Holder.run_by(self.secret, player_name(typed_name), kind, salt, level)

    def people(self, name: str, phones: tuple[str, ...]) -> tuple[Holder, ...]:
        return (self.holder(name, "person"), *(self.holder(phone, "phone") for phone in phones))


class Gathering(ABC):
    hosting = False

    def __init__(self, premises: Premises, party: Party, lobby: Lobby) -> None:
        self._premises = premises
        self._sitting = premises.sitting
        self._party = party
        self._key = party.secret.key
        self._lobby = lobby
        self._agreed: int | None = None  # The revision that our player is ready for.
        self._has_started = False

    @abstractmethod
    async def _tell_host(self, message: FromGuest) -> None:
        """Returns once the lobby shows the result."""

    @abstractmethod
    async def _arrange(self, intent: intents.LobbyIntent) -> None:
        """What only the host may do."""

    @abstractmethod
    def _walk_out(self) -> None: ...

    def stir(self) -> None:  # noqa: B027
        """Bots have nothing to do in a lobby."""

    async def add_phone(self, name: str) -> bytes:
        self._check_open()
        if self._lobby.seat_of(self._key) is None:
            raise Illegal("you_have_no_seat")
        holder = self._party.holder(name, "phone")
        self._lobby.sit(holder)
        await self._tell_host(Sit(holder))
        if holder.salt not in self._sitting.chairs:
            raise Illegal("table_full")
        return holder.salt

    async def act(self, chair: bytes, intent: intents.Intent) -> None:
        if intent == intents.Ready() and (chair != OWN or self._has_started):
            return
        self._check_open()
        key = self._party.secret.for_seat(chair).key
        seat = self._lobby.seat_of(key)
        if isinstance(intent, intents.Leave) and chair == OWN:
            self._sitting.close(Refusal("you_left"))
            self._walk_out()
        elif seat is None or (holder := self._lobby.at(seat)) is None:
            raise Illegal("you_have_no_seat")
        elif isinstance(intent, intents.Leave):
            await self._tell_host(Stand(key))
        elif isinstance(intent, intents.Ready):
            self._agreed = self._lobby.revision if intent.ready else None
            await self._tell_host(Agree(self._agreed))
        elif isinstance(intent, intents.Rename):
            await self._tell_host(Sit(replace(holder, name=player_name(intent.name))))
        elif isinstance(intent, intents.Say):
            await self._tell_host(Talk(seat, chat_text(intent.text)))
        elif not isinstance(intent, intents.LobbyIntent):
            raise Illegal("table_not_started")
        elif chair != OWN:
            raise Illegal("only_the_host")
        elif isinstance(intent, intents.Unseat) and (phone := self._own_phone(intent.seat)):
            await self._tell_host(Stand(phone.key))
        else:
            await self._arrange(intent)

    def _check_open(self) -> None:
        if self._has_started:
            raise Illegal("table_started")

    def _own_phone(self, seat: int) -> Holder | None:
        holder = self._lobby.at(seat)
        return holder if holder and (holder.kind, holder.computer) == ("phone", self._key) else None

    def _readiness(self) -> int | None:
        options = self._premises.options
        return self._lobby.revision if options.always_ready or options.auto else self._agreed

    def _show(self) -> None:
        lobby = self._lobby
        phones = [h for h in lobby.holders if (h.kind, h.computer) == ("phone", self._key)]
        scenes = {OWN: replace(lobby.scene(self._key), hosting=self.hosting)}
        scenes |= {phone.salt: lobby.scene(phone.key) for phone in phones}
        for salt in self._sitting.chairs.keys() - scenes.keys():
            self._sitting.close(Refusal("unseated"), salt)
        self._sitting.show(scenes)

    def _hear(self, talk: Talk) -> None:
        holder = self._lobby.seats[talk.seat] if talk.seat < len(self._lobby.seats) else None
        if holder is not None:
            self._sitting.hear(talk.seat, holder.name, clean_text(talk.text, CHAT_CHARS_MAX))

    async def _begin(self, start: Start, purpose: Purpose, at: tuple[Address, ...] = ()) -> None:
        self._has_started = True
        await begin(self._premises, ticket_for(self._premises, self._party, start, at), purpose)


def ticket_for(premises: Premises, party: Party, start: Start, at: tuple[Address, ...]) -> SeatFile:
    door = premises.door
    code, port = (door.guard.code, door.port) if door else ("", 0)
    secret, at = party.secret.seed, storable(at)
    return SeatFile(secret, start.charter, code=code, port=port, addresses=start.addresses, at=at)


def player_name(typed: str) -> str:
    name = clean_text(typed, NAME_CHARS_MAX)
    if not name:
        raise Illegal("name_is_empty")
    return name
