"""The next table as a coalition hosts it: as the last one was, and then perhaps changed."""

from msgspec.structs import replace

from hand_p2p.game.terms import Continued
from hand_p2p.peer.messages.lobby import Start
from hand_p2p.peer.messages.seats import Lobby
from hand_p2p.rules.sheet import Row
from hand_protocol.log.encoding import pack
from hand_protocol.log.roster import Charter, Holder, computers

TRIES_MAX = 12


class FalseLobby:
    def __init__(self, coalition):
        self.coalition, self.random = coalition, coalition.random
        self._is_open = coalition.dice(0.8)
        self._guests = {}  # Each one's link and people.
        self._revision = 0

    def welcome(self, member, arrived):
        end = member.ends[arrived.link]
        guest = end.other.computer
        if guest.last_match and arrived.arrive.purpose == "return":
            self._guests[guest] = (end, arrived.arrive.holders)
            self._lay(member, guest.last_match.chain)

    def go_on(self):
        for victim in self.coalition.victims:
            chain = victim.match.chain
            if self._is_open and (not chain.signers or victim.match.standing.is_forked):
                for key in computers(chain.roster).keys() & self.coalition.secrets.keys():
                    self.coalition.notes.tell_of_lobby(key)

    def _lay(self, member, chain):
        self._revision += 1
        self._is_open &= self._revision < TRIES_MAX
        self.coalition.world.counts["coalition: false lobbies"] += 1
        host, charter = member.secret.derive("next"), self._any_charter(member, chain)
        ready = tuple(sorted(computers(charter.roster)))
        lobby = Lobby(charter.nonce, host.key, charter.terms, charter.roster, (), self._revision)
        started = charter if self.coalition.dice(0.8) else self._any_charter(member, chain)
        for end, _ in self._guests.values():
            for seconds, message in enumerate([lobby, replace(lobby, ready=ready)]):
                self._send(end, message, seconds)
            self._send(end, Start(started, ()), 1.1)

    def _send(self, end, message, seconds):
        world = self.coalition.world
        world.network.after(seconds, lambda: world.links.send(end, pack(message)))

    def _any_charter(self, member, chain):
        random, fresh = self.random, member.secret.derive("next")
        came = {holder.name: holder for _, holders in self._guests.values() for holder in holders}
        roster = []
        for seat, old in enumerate(chain.roster):
            bot = Holder.run_by(fresh, old.name, "bot", bytes([seat + 1]), "normal")
            name = random.choice(chain.roster).name
            puppet = Holder.run_by(fresh.derive("puppet", seat), name, "person")
            usual = old if old.kind == "closed" else came.get(old.name, bot)
            if old.is_human and old.computer in self.coalition.secrets:
                theirs = self.coalition.secrets[old.computer].derive("next")
                usual = Holder.run_by(theirs, old.name, old.kind, old.salt)
            roster.append(random.choices([usual, bot, puppet, old.closed()], [20, 1, 2, 1])[0])
        sheet = chain.fold.game.sheet
        invented = tuple(random.randint(-60, 200) for _ in roster)
        row = Row(0, False, invented, invented, sheet.points, sheet.pot)
        rows = () if sheet.over else sheet.rows
        carried = random.choices([rows, (*rows, row), rows[:-1]], [4, 2, 1])[0]
        terms = replace(chain.fold.terms, carried=carried, began=0, hints=self.coalition.dice(0.95))
        terms = replace(terms, continues=None if sheet.over else Continued(chain.table, bytes(32)))
        return Charter(random.randbytes(32), tuple(roster), terms.encode())
