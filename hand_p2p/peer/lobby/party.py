"""A computer's new secret, and the seats that it makes from it."""

from msgspec import Struct

from hand_p2p.game.terms import Terms
from hand_p2p.peer.host_terms import HostTerms
from hand_p2p.peer.lobby.seats import Lobby
from hand_p2p.peer.options import Setup
from hand_p2p.peer.screens import OWNER
from hand_p2p.peer.stage import Context
from hand_p2p.peer.typed import bot_level, player_name
from hand_p2p.rules.refusal import Illegal
from hand_protocol.crypto.secret import SECRET_BYTES, Secret
from hand_protocol.log.roster import Charter, Holder

SALT_BYTES = 16


class Rematch(Struct, frozen=True):
    """Who comes along from the last game."""

    last: Charter
    names: dict[bytes, str]  # By salt.
    ready: frozenset[bytes]  # Those who asked to play again, and so need not be asked twice.


class Party:
    def __init__(self, context: Context, rematch: Rematch | None = None) -> None:
        self.rematch = rematch
        self.secret = Secret(context.random_bytes(SECRET_BYTES))
        self._options = context.options
        self._random_bytes = context.random_bytes

    def people(self) -> tuple[Holder, ...]:
        """The owner, and then the phones that they bring."""
        if self.rematch is None:
            names = {self._random_bytes(SALT_BYTES): name for name in self._options.phones}
        else:
            names = dict(self.rematch.names)
        owner = Holder.run_by(self.secret, names.pop(OWNER, self._options.name), "person", OWNER)
        return (owner, *(self.phone(name, salt) for salt, name in names.items()))

    def phone(self, typed_name: str, salt: bytes) -> Holder:
        return Holder.run_by(self.secret, player_name(typed_name), "phone", salt)

    def bot(self, name: str, typed_level: str) -> Holder:
        salt = self._random_bytes(SALT_BYTES)
        return Holder.run_by(self.secret, name, "bot", salt, bot_level(typed_level))

    def lay_table(self, setup: Setup) -> Lobby:
        terms = Terms(setup.rules, setup.hints)
        host_terms, people = HostTerms(setup.arrange, setup.turn_seconds), self.people()
        lobby = Lobby.open(self._random_bytes(32), terms, setup.seats, host_terms)
        if len(people) + setup.bots > setup.seats:
            raise Illegal("more_players_than_seats", count=len(people) + setup.bots)
        bots = (self.bot(f"Bot {number}", setup.level) for number in range(setup.bots, 0, -1))
        for holder in (*people, *bots):
            lobby = lobby.sit(holder)
        return lobby
