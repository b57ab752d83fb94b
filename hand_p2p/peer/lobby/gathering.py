"""What the host and the guests of a lobby have in common: the people at their own computer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from msgspec.structs import replace

from hand_p2p.peer.lobby.messages import Agree, Attendee, Attending, FromGuest, Sit, Stand, Talk
from hand_p2p.peer.lobby.party import Party
from hand_p2p.peer.lobby.seats import Lobby
from hand_p2p.peer.screens import OWNER, PUBLIC
from hand_p2p.peer.stage import Context, Stage, Wait
from hand_p2p.peer.typed import chat_text, player_name
from hand_p2p.rules import intents
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.crypto.secret import Key
from hand_protocol.log.roster import Holder
from hand_protocol.sync.presence import HEARTBEAT_SECONDS
from hand_protocol.text import CHAT_CHARS_MAX, clean_text


class Gathering(Stage, ABC):
    hosting = False

    def __init__(self, context: Context, party: Party, lobby: Lobby) -> None:
        super().__init__(context)
        self._party = party
        self._key = party.secret.key
        self._lobby = lobby
        self._ready: dict[bytes, int] = {}  # The revision that each of our people is ready for.
        self._seating_until = context.now  # A phone is on its way to a seat, and is not ready.
        self._told: Attending | None = None
        if party.rematch and lobby.is_same_game_as(party.rematch.last):
            # The host is asked again, which is their chance to change the game.
            asked_again = {OWNER} if self.hosting else set()
            self._ready = dict.fromkeys(party.rematch.ready - asked_again, lobby.revision)
        self._has_started = False
        self._beat_due = context.now

    @property
    def kept_salt(self) -> bytes | None:
        ours = (holder.salt for holder in self._own_holders())
        return next((salt for salt in ours if not self._screens.person(salt).has_come), None)

    @abstractmethod
    def _tell_host(self, message: FromGuest) -> Wait | None: ...

    @abstractmethod
    def _beat(self) -> None: ...

    @abstractmethod
    def _attending(self) -> Attending:
        """All that is known of the people at the other computers."""

    def _arrange(self, intent: intents.LobbyIntent) -> None:
        raise Illegal("only_the_host")

    def advance(self) -> None:
        attending = self._everyone()
        if self._context.now >= self._beat_due or attending != self._told:
            self._told = attending
            self._beat_due = self._context.now + HEARTBEAT_SECONDS
            self._beat()
        self._context.wake_at(self._beat_due)
        self._show()

    def add_phone(self, name: str, salt: bytes) -> Wait | None:
        self._check_open()
        if self._lobby.seat_of(self._key) is None:
            raise Illegal("you_have_no_seat")
        holder = self._party.phone(name, salt)
        self._lobby.sit_phone(holder)  # Only for its refusal, which the host would not send back.
        if not self.hosting:
            self._seating_until = self._context.now + HEARTBEAT_SECONDS
            self._beat()
        return self._tell_host(Sit(holder))

    def act(self, salt: bytes, intent: intents.Intent) -> Wait | None:
        if intent == intents.Ready() and self._has_started:  # It crossed the start on its way.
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
                self._screens.close(Refusal("you_left"), salt)
                return self._tell_host(Stand(key))
            case intents.Ready(ready):
                self._ready.pop(salt, None)
                self._ready |= {salt: self._lobby.revision} if ready else {}
                return self._tell_host(Agree(self._readiness()))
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

    def _own_holders(self) -> list[Holder]:
        return [h for h in self._lobby.holders if h.computer == self._key and h.kind != "bot"]

    def _own_people(self) -> tuple[Attendee, ...]:
        options, people = self._context.options, []
        for holder in self._own_holders():
            person, ready_for = self._screens.person(holder.salt), self._ready.get(holder.salt)
            state = person.lobby_state
            if holder.salt == OWNER and (options.always_ready or options.auto):
                state, ready_for = "here", self._lobby.revision
            people.append(Attendee(holder.key, state, ready_for, person.new_phones))
        return tuple(people)

    def _everyone(self) -> Attending:
        told = self._attending()
        return replace(told, people=(*told.people, *self._own_people()))

    def _readiness(self) -> int | None:
        """The computer is ready once each of its people is, and is at their screen."""
        revision = self._lobby.revision
        is_ready = all((p.state, p.ready_for) == ("here", revision) for p in self._own_people())
        return revision if is_ready and self._context.now >= self._seating_until else None

    def _show(self) -> None:
        lobby, told = self._lobby, self._everyone()
        people = {person.key: person for person in told.people}
        claimed = ((lobby.seat_of(key), person.new_phones) for key, person in people.items())
        new_phones = tuple((seat, count) for seat, count in claimed if seat is not None and count)
        ready = {key for key, person in people.items() if person.ready_for == lobby.revision}

        def seats(keys: Iterable[Key]) -> tuple[int, ...]:
            return tuple(sorted(at for key in keys if (at := lobby.seat_of(key)) is not None))

        keys: dict[bytes, Key | None] = {OWNER: self._key}
        keys |= {holder.salt: holder.key for holder in self._own_holders()}
        keys |= {PUBLIC: None} if self._screens.is_public_wanted else {}
        self._screens.show(
            {
                salt: replace(
                    lobby.scene(key, ready),
                    hosting=self.hosting and salt == OWNER,
                    away=seats(key for key in people if people[key].state == "away"),
                    kept=seats(key for key in people if people[key].state == "kept"),
                    new_phones=new_phones,
                )
                for salt, key in keys.items()
            }
        )

    def _hear(self, talk: Talk) -> None:
        holder = self._lobby.seats[talk.seat] if talk.seat < len(self._lobby.seats) else None
        if holder is not None:
            self._screens.hear(talk.seat, holder.name, clean_text(talk.text, CHAT_CHARS_MAX))
