"""What the host and the guests of a lobby have in common: the people at their own computer."""

from abc import ABC, abstractmethod

from msgspec.structs import replace

from hand_p2p.peer.lobby.messages import Agree, FromGuest, Sit, Stand, Talk
from hand_p2p.peer.lobby.party import Party
from hand_p2p.peer.lobby.seats import Lobby
from hand_p2p.peer.screens import OWNER
from hand_p2p.peer.stage import Context, Stage, Wait
from hand_p2p.peer.typed import chat_text, player_name
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.sync.presence import HEARTBEAT_SECONDS
from hand_protocol.text import CHAT_CHARS_MAX, clean_text


class Gathering(Stage, ABC):
    hosting = False

    def __init__(self, context: Context, party: Party, lobby: Lobby) -> None:
        super().__init__(context)
        self._party = party
        self._key = party.secret.key
        self._lobby = lobby
        self._agreed: int | None = None  # The revision that our player is ready for.
        self._has_started = False
        self._beat_due = context.now

    @abstractmethod
    def _tell_host(self, message: FromGuest) -> Wait | None: ...

    @abstractmethod
    def _beat(self) -> None: ...

    def _arrange(self, intent: intents.LobbyIntent) -> None:
        raise Illegal("only_the_host")

    def advance(self) -> None:
        if self._context.now >= self._beat_due:
            self._beat_due = self._context.now + HEARTBEAT_SECONDS
            self._beat()
        self._context.wake_at(self._beat_due)
        self._show()

    def add_phone(self, name: str, salt: bytes) -> Wait | None:
        self._check_open()
        if self._lobby.seat_of(self._key) is None:
            raise Illegal("you_have_no_seat")
        holder = self._party.phone(name, salt)
        self._lobby.sit(holder)  # Only for its refusal, which the host would not send back.
        return self._tell_host(Sit(holder))

    def act(self, salt: bytes, intent: intents.Intent) -> Wait | None:
        # A phone is always ready, and a Ready can cross the start on its way.
        if intent == intents.Ready() and (salt != OWNER or self._has_started):
            return None
        if isinstance(intent, intents.Leave) and salt == OWNER:
            self._screens.close(Refusal("you_left"))
            return None
        self._check_open()
        key = self._party.secret.for_seat(salt).key
        seat = self._lobby.seat_of(key)
        if seat is None or (holder := self._lobby.at(seat)) is None:
            raise Illegal("you_have_no_seat")
        match intent:
            case intents.Leave():
                return self._tell_host(Stand(key))
            case intents.Ready(ready) if salt == OWNER:
                self._agreed = self._lobby.revision if ready else None
                return self._tell_host(Agree(self._agreed))
            case intents.Rename(name):
                return self._tell_host(Sit(replace(holder, name=player_name(name))))
            case intents.Say(text):
                return self._tell_host(Talk(seat, chat_text(text)))
        if not isinstance(intent, intents.LobbyIntent):
            raise Illegal("table_not_started")
        if salt != OWNER:
            raise Illegal("only_the_host")
        other = self._lobby.at(intent.seat) if isinstance(intent, intents.Unseat) else None
        if other and (other.kind, other.computer) == ("phone", self._key):
            return self._tell_host(Stand(other.key))
        self._arrange(intent)
        return None

    def _check_open(self) -> None:
        if self._has_started:
            raise Illegal("table_started")

    def _readiness(self) -> int | None:
        options = self._context.options
        return self._lobby.revision if options.always_ready or options.auto else self._agreed

    def _show(self) -> None:
        lobby = self._lobby
        phones = [h for h in lobby.holders if (h.kind, h.computer) == ("phone", self._key)]
        scenes = {OWNER: replace(lobby.scene(self._key), hosting=self.hosting)}
        scenes |= {phone.salt: lobby.scene(phone.key) for phone in phones}
        for salt in self._screens.table_scenes.keys() - scenes.keys():
            self._screens.close(Refusal("unseated"), salt)
        self._screens.show(scenes)

    def _hear(self, talk: Talk) -> None:
        holder = self._lobby.seats[talk.seat] if talk.seat < len(self._lobby.seats) else None
        if holder is not None:
            self._screens.hear(talk.seat, holder.name, clean_text(talk.text, CHAT_CHARS_MAX))
