"""Computers on one network, with a referee. What happens there is up to a seed, or to a test."""

from random import Random

from hand_p2p.game.fold import start_chain
from hand_p2p.library.library import Library
from hand_p2p.peer.events import Surroundings
from hand_p2p.peer.messages.advert import Nearby
from hand_protocol.crypto.secret import Secret
from tests.simulator.computer import PORT
from tests.simulator.links import CODE, Links
from tests.simulator.network import Network
from tests.simulator.referee import Referee


class House:
    coalition = friend = None
    carelessness = 0.0
    has_mdns = True
    began_at = 1_800_000_000

    homes = None

    def __init__(self, seed):
        self.random = Random(seed)
        self.network = Network(self.random)
        self.counts = self.network.counts
        self.links = Links(self)
        self.referee = Referee(self)
        self.computers = []
        self._keys = {}  # For each computer key, whose it is and its secret.
        self._seen = {}

    def wall_clock(self):
        return self.began_at + self.network.now

    def computer_with(self, key):
        """A key that the coalition made up goes by its first member."""
        return self._keys[key][0] if key in self._keys else self.coalition.members[0]

    def secret_of(self, key):
        return self._keys[key][1] if key in self._keys else self.coalition.secrets[key]

    def surroundings(self, computer):
        others = (c for c in self.computers if c is not computer and c.advert and self.has_mdns)
        reached = (c for c in others if (c.index, computer.index) not in self.network.blocked)
        nearby = tuple(Nearby(c.advert, (c.address,)) for c in reached)
        return Surroundings(code=CODE, port=PORT, addresses=(computer.address,), nearby=nearby)

    def note_secret(self, computer, secret):
        self._keys[secret.key] = (computer, secret)

    def note_seat(self, computer, seat):
        computer.secret = Secret(seat.secret)
        # It announces its key for the next table before it has sat down there.
        table = start_chain(seat.charter).table
        self.note_secret(computer, computer.secret.derive("sequel", table))

    def note_most(self, what, count):
        self.counts[f"most {what}"] = max(self.counts[f"most {what}"], count)

    def thinking_time(self):
        return 0.01

    def every(self, seconds, action):
        self.network.after(seconds(), lambda: (action(), self.every(seconds, action)))

    def spread_adverts(self):
        for computer in self.computers:
            seen = (computer.launches, self.surroundings(computer))
            if self._seen.get(computer) != seen:
                self._seen[computer] = seen
                computer.post(seen[1])

    def library_for(self, index):
        """Only a test of the league needs one. Its folder is a real one."""
        return self.homes and Library(self.homes / str(index), self.wall_clock)
