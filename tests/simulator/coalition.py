"""One to three computers that share their keys, and sign whatever comes into their heads.

They run none of the product's decisions. They read the honest players' logs and proposals, which
are public, play along so that the game reaches every state, and mix in `tricks.py`.
"""

from msgspec.structs import replace

from hand_p2p.bots.levels import choose_move
from hand_p2p.game.own_seat import OwnSeat
from hand_p2p.peer.events import Arrived
from hand_protocol.log.encoding import pack
from hand_protocol.log.entry import Entry
from hand_protocol.log.roster import computers, open_seats
from hand_protocol.reseat.table_wishes import former_seats
from hand_protocol.sync.effects import Send
from hand_protocol.sync.messages import Beat, Entries, SignedBeat, Status, Wish
from tests.simulator.computer import Computer
from tests.simulator.false_lobby import FalseLobby
from tests.simulator.false_notes import FalseNotes
from tests.simulator.tricks import Tricks

TICK_SECONDS = 0.05


class Rogue(Computer):
    """It sits down as anyone would. From then on the coalition does all of its talking."""

    is_honest = False

    def launch(self):
        if self.secret is None:
            super().launch()

    @property
    def is_reachable(self):
        return True

    def post(self, event):
        if isinstance(event, Arrived) and not self.is_on:
            self.world.coalition.lobby.welcome(self, event)
        super().post(event)

    def tell(self, victim, frame):
        if self.world.coalition.table in victim.tables:
            end = next((e for e in self.open if e.other.computer is victim and e.table), None)
            if end is None or not end.other.is_open:
                self.ends.pop(end and end.number, None)
                end = self.world.links.barge_in(self, victim, self.world.coalition.table)
            self.send(end, frame)

    def start(self, action):
        if self.secret is None or (isinstance(action, Send) and action.frame[2:7] == b"start"):
            super().start(action)

    def misbehave(self):
        pass


class Coalition:
    def __init__(self, world, members):
        self.world, self.random, self.members = world, world.random, members
        self.secrets, self.table = {}, None
        self._entries = {}  # One for each place, so that it forks only on purpose.
        self._told = {}
        self.lies = []  # Until when, by whom, to whom, and the heartbeat's fields.
        self.silent_until = {}
        self._count = 0
        self._agrees = self.dice(0.4)  # With the victim's wishes, when it is not lying.
        self._lurks_at = self.random.choice(["commit", "prove", "shares", "draw", "draw", "open"])
        self._lurked = set()
        self.notes, self.lobby = FalseNotes(self), FalseLobby(self)
        self._tricks = Tricks(self)

    def start(self):
        self.secrets = {member.secret.key: member.secret for member in self.members}
        (self.table,) = self.members[0].disk.games
        for member in self.members:
            member.switch_off()
            member.last_words = "come"
        self.world.every(lambda: TICK_SECONDS, self._play_along)
        self.world.every(lambda: 1, self.beat)
        self.world.every(lambda: 1, self.lobby.go_on)
        self.world.every(lambda: self.random.expovariate(self._tricks.pace), self._tricks.play_one)

    @property
    def now(self):
        return self.world.network.now

    @property
    def victims(self):
        return [c for c in self.world.computers if c.is_honest and self.is_here(c)]

    def is_here(self, computer):
        return computer.match and computer.match.chain.table == self.table

    def some_victims(self):
        victims = self.victims
        return [v for v in victims if self.random.random() < 0.5] if self.dice(0.3) else victims

    def dice(self, chance):
        return self.random.random() < chance

    def tell(self, victims, message):
        for victim in victims:
            self.random.choice(self.members).tell(victim, pack(message))

    def _play_along(self):
        for victim in self.victims:
            replica, chain = victim.match.replica, victim.match.chain
            self._lurk(victim)
            due = [self.entry(chain, seat) for seat in chain.signers if self._signs(chain, seat)]
            for proposal in replica.reseating.proposals.open():
                roster = proposal.reseat.roster
                seats = [s for s in open_seats(roster) if s not in proposal.entries]
                if replica.history.leads_to(proposal.head):
                    at = replica.history.chain_at(proposal.head)
                    seats = [seat for seat in seats if self._is_awake(roster[seat])]
                    due += self.sign_reseat(at, proposal.reseat, seats)
            for entry in due:
                if self.now - self._told.get((victim, entry.signature), -1) >= 1:
                    self._told[victim, entry.signature] = self.now
                    self.tell([victim], Entries((entry,)))

    def _lurk(self, victim):
        """Most steps are over in a moment, so it stops at one kind of them for a run of tricks."""
        chain = victim.match.chain
        due = [chain.roster[s].computer for s in chain.signers if self._signs(chain, s)]
        if due and chain.fold.kinds[0] == self._lurks_at and chain.head not in self._lurked:
            self._lurked.add(chain.head)
            if self.dice(0.5 if chain.fold.between_rounds else 0.15):
                self._tricks.withhold(victim, self.random.choice(due))
                for _ in range(12):
                    self.world.network.after(self.random.uniform(0, 3), self._tricks.play_one)

    def _signs(self, chain, seat):
        return self._is_awake(chain.roster[seat])

    def _is_awake(self, holder):
        key = holder.computer
        return key in self.secrets and self.now >= self.silent_until.get(key, 0)

    def secret_of(self, holder):
        return self.secrets[holder.computer].for_seat(holder.salt)

    def entry(self, chain, seat):
        place, table = chain.place(seat), chain.fold
        if place not in self._entries:
            secret = self.secret_of(chain.roster[seat])
            own = OwnSeat(seat, secret)
            if chain.length and not table.deck.todo:
                own.answer(table, choose_move(own.view(table, asking=True), "normal"))
            first = ("charter", pack(chain.charter))
            content = own.next_entry(table, place) if chain.length else first
            self._entries[place] = Entry.sign(secret, place, *content)
        return self._entries[place]

    def sign_reseat(self, chain, reseat, seats):
        entries = []
        for seat in sorted(seats, key=lambda seat: seat != reseat.proposer):
            holder = (
                reseat.roster[seat] if seat in open_seats(reseat.roster) else chain.roster[seat]
            )
            if holder.computer in self.secrets:
                signed = Entry.sign(
                    self.secret_of(holder), chain.place(seat), "reseat", pack(reseat)
                )
                if self._entries.setdefault((holder.key, reseat.number), signed) == signed:
                    entries.append(signed)
        return entries

    def beat(self, only=None):
        self.lies = [lie for lie in self.lies if lie[0] > self.now]
        for victim in self.victims:
            for key in only or list(self.secrets):
                fields = {}
                for _, liar, audience, lie in self.lies:
                    fields |= lie if liar == key and victim in audience else {}
                if not fields.pop("is_silent", False):
                    self.send_beat(victim, self.secrets[key], fields)

    def send_beat(self, victim, secret, fields):
        """Unless it lies, it says what the victim would like to hear."""
        replica, chain = victim.match.replica, victim.match.chain
        seated, self._count = secret.key in computers(chain.roster), self._count + 1
        beat = Beat(
            chain.table,
            secret.key,
            secret.key[:16],
            self._count,
            head=chain.head,
            tip=chain.head,
            seen=chain.number,
            seated=seated,
            heard=tuple(other.match.replica.presence.launch for other in self.victims),
            wish=replica.table_wishes.wish(chain) if self._agrees or not seated else Wish(),
            leaving=False,
            claims=() if seated else former_seats(chain, secret.key),
            addresses=(),
        )
        body = pack(replace(beat, **fields))
        self.tell([victim], Status(chain.head, (), (SignedBeat(body, secret.sign("beat", body)),)))
