"""One to three computers that share their keys, and sign whatever comes into their heads.

They run none of the product's decisions. They read the honest players' logs and proposals, which
are public, play along so that the game reaches every state, and mix in tricks drawn at random. No
trick is a whole attack: each only changes one kind of thing that a key can sign.
"""

import math
from functools import partial

from msgspec.structs import replace

from hand_p2p.bots.levels import choose_move
from hand_p2p.game.own_seat import OwnSeat
from hand_p2p.peer.play.next_table import Offer
from hand_p2p.rules.sheet import Row
from hand_protocol.crypto.secret import Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import pack, unpack
from hand_protocol.log.entry import Entry, Step, step_hash
from hand_protocol.log.roster import Charter, Holder, Reseat, computers, open_seats, seats_of
from hand_protocol.reseat.agreement import former_seats
from hand_protocol.sync.effects import Send
from hand_protocol.sync.messages import Accuse, Beat, Entries, SignedBeat, Status, Steps, Wish
from tests.simulator.computer import Computer

TICK_SECONDS = 0.05
JUMP = 2**20


class Rogue(Computer):
    """It sits down as anyone would. From then on the coalition does all of its talking."""

    is_honest = False

    def launch(self):
        if self.secret is None:
            super().launch()

    def tell(self, victim, frame):
        if self.world.coalition.table in victim.tables:
            end = next((end for end in self.open if end.other.computer is victim), None)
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
        self.offered = set()  # Every holder that it has offered for a next table.
        self._branches = []  # Logs of its own making, as a last state and the steps to it.
        self._entries = {}  # One for each place, so that it forks only on purpose.
        self._told = {}
        self._lies = []  # Until when, by whom, to whom, and the heartbeat's fields.
        self._silent_until = {}
        self._overheard = []
        self._count = 0
        self._agrees = self._dice(0.4)  # With the victim's wishes, when it is not lying.
        self._lurks_at = self.random.choice(["commit", "prove", "shares", "draw", "draw", "open"])
        self._lurked = set()
        self._has_lurked_at_end = False
        # A majority that removes the honest players at once leaves nothing more to find.
        self._seizes = self._dice(0.8 if len(members) == 1 else 0.3)
        self._starts_at = self.random.choice([0, 3])  # Or it is often gone before the first deal.
        self._gives_up_at = self.random.choice([math.inf, *(self.random.uniform(6, 30),) * 2])
        self._holder_weights = [6, *(self.random.choice([0, 1, 6]) for _ in range(3))]
        self._favourite_lie = self.random.choice(["leaving", "leaving", "seen", "wish", "claims"])
        self._pace = self.random.choice([1, 3, 6])  # Tricks a second.
        tricks = [self._lie, self._reseat, self._withhold, self._intrude, self._play_alone]
        tricks += [self._write_charter, self._replay, self._fork]
        usual = [6, 8, 1, 2, 1, 2, 0.5, 0.01]
        self._tricks = tricks, [weight * self.random.choice([0, 1, 1, 3]) for weight in usual]
        self._tricks[1][0] += 0.1

    def start(self):
        self.secrets = {member.secret.key: member.secret for member in self.members}
        (self.table,) = self.members[0].disk.games
        for member in self.members:
            member.switch_off()
            member.last_words = "come"
        self._every(lambda: TICK_SECONDS, self._play_along)
        self._every(lambda: 1, self._beat)
        self._every(lambda: self.random.expovariate(self._pace), self._trick)

    def _every(self, seconds, action):
        self.world.network.after(seconds(), lambda: (action(), self._every(seconds, action)))

    @property
    def _now(self):
        return self.world.network.now

    @property
    def _victims(self):
        return [c for c in self.world.computers if c.is_honest and self._is_here(c)]

    def _is_here(self, computer):
        return computer.match and computer.match.chain.table == self.table

    def _some_victims(self):
        victims = self._victims
        return [v for v in victims if self.random.random() < 0.5] if self._dice(0.3) else victims

    def _dice(self, chance):
        return self.random.random() < chance

    def _tell(self, victims, message):
        for victim in victims:
            self.random.choice(self.members).tell(victim, pack(message))

    # Playing along

    def _play_along(self):
        for victim in self._victims:
            replica, chain = victim.match.replica, victim.match.chain
            self._lurk(victim)
            due = [self._entry(chain, seat) for seat in chain.signers if self._signs(chain, seat)]
            for proposal in replica.reseating.proposals.open():
                roster = proposal.reseat.roster
                seats = [s for s in open_seats(roster) if s not in proposal.entries]
                if replica.history.leads_to(proposal.head):
                    at = replica.history.chain_at(proposal.head)
                    seats = [seat for seat in seats if self._is_awake(roster[seat])]
                    due += self._sign_reseat(at, proposal.reseat, seats)
            for entry in due:
                if self._now - self._told.get((victim, entry.signature), -1) >= 1:
                    self._told[victim, entry.signature] = self._now
                    self._tell([victim], Entries((entry,)))

    def _lurk(self, victim):
        """Most steps are over in a moment, so it stops at one kind of them for a run of tricks."""
        chain = victim.match.chain
        if victim.match.next_table.is_possible and not self._has_lurked_at_end:
            self._has_lurked_at_end = True
            for key in self.secrets:
                self._lies.append((self._now + 6, key, self._victims, {"offer": b""}))
                self.world.network.after(
                    self.random.uniform(0, 8), partial(self._write_charter, victim, key)
                )
        due = [chain.roster[s].computer for s in chain.signers if self._signs(chain, s)]
        if due and chain.fold.kinds[0] == self._lurks_at and chain.head not in self._lurked:
            self._lurked.add(chain.head)
            if self._dice(0.5 if chain.fold.between_rounds else 0.15):
                self._withhold(victim, self.random.choice(due))
                for _ in range(12):
                    self.world.network.after(self.random.uniform(0, 3), self._trick)

    def _signs(self, chain, seat):
        return self._is_awake(chain.roster[seat])

    def _is_awake(self, holder):
        key = holder.computer
        return key in self.secrets and self._now >= self._silent_until.get(key, 0)

    def secret_of(self, holder):
        return self.secrets[holder.computer].for_seat(holder.salt)

    def _entry(self, chain, seat):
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

    def _sign_reseat(self, chain, reseat, seats):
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

    def _beat(self, only=None):
        self._lies = [lie for lie in self._lies if lie[0] > self._now]
        for victim in self._victims:
            for key in only or list(self.secrets):
                fields = {}
                for _, liar, audience, lie in self._lies:
                    fields |= lie if liar == key and victim in audience else {}
                if not fields.pop("is_silent", False):
                    self._send_beat(victim, self.secrets[key], fields)

    def _send_beat(self, victim, secret, fields):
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
            heard=tuple(other.match.replica.presence.launch for other in self._victims),
            wish=replica.agreement.wish(chain) if self._agrees or not seated else Wish(),
            moves_to_stop=False,
            leaving=False,
            claims=() if seated else former_seats(chain, secret.key),
            offer=pack(Offer(self._next_holders(chain, secret), None)) * (not chain.signers),
            addresses=(),
        )
        body = pack(replace(beat, **fields))
        self._tell([victim], Status(chain.head, (), (SignedBeat(body, secret.sign("beat", body)),)))

    def _next_holders(self, chain, secret):
        seats, fresh = seats_of(chain.roster, secret.key), secret.derive("next")
        holders = [chain.roster[seat] for seat in seats]
        holders = [Holder.run_by(fresh, h.name, h.kind, h.salt, h.level) for h in holders]
        self.offered.update(holders)
        return tuple(zip(seats, holders, strict=True))

    # Tricks

    def _trick(self):
        if (victims := self._victims) and self._starts_at < self._now < self._gives_up_at:
            victim = self.random.choice(victims)
            seated = [key for key in self.secrets if key in computers(victim.match.chain.roster)]
            (trick,) = self.random.choices(*self._tricks)
            self.world.counts[f"coalition: {trick.__name__.replace('_', ' ').strip()}"] += 1
            trick(
                victim,
                self.random.choice(seated if seated and self._dice(0.9) else [*self.secrets]),
            )

    def _keep_lying(self, key, fields):
        until = self._now + self.random.expovariate(1 / 3)
        self._lies.append((until, key, self._some_victims(), fields))
        self._beat([key])
        for _ in range(self.random.choice([0, 0, 1, 2])):
            self.world.network.after(self.random.uniform(0, 0.05), self._trick)

    def _lie(self, victim, key):
        lies = self._heartbeat_fields(victim, self.secrets[key])
        chosen = self.random.sample(sorted(lies), self.random.randint(1, 3))
        if self._dice(0.5):
            chosen = [self._favourite_lie]
        self._keep_lying(key, {field: lies[field] for field in chosen})

    def _heartbeat_fields(self, victim, secret):
        random, chain = self.random, victim.match.chain
        everyone = sorted(chain.everyone)
        drop = tuple((key, self._dice(0.7)) for key in everyone if self._dice(0.3))
        own = tuple((seat, chain.roster[seat]) for seat in seats_of(chain.roster, secret.key))
        seat = random.randrange(len(chain.roster))
        stolen = ((seat, Holder.run_by(secret, self._name(chain), "person")),)
        return {
            "is_silent": True,
            "launch": random.randbytes(16),
            "head": random.choice([self._anywhere(victim)[0].head, random.randbytes(32)]),
            "tip": random.choice([self._anywhere(victim)[0].head, random.randbytes(32)]),
            "seen": (self._high_counter(victim), seat),
            "seated": self._dice(0.5),
            "heard": (),
            "wish": random.choice(
                [
                    Wish(drop, self._dice(0.2), tuple(random.sample(everyone, 1))),
                    victim.match.replica.agreement.wish(chain),
                ]
            ),
            "moves_to_stop": True,
            "leaving": True,
            "claims": random.choice([own or stolen, stolen]),
            "offer": random.choice([b"", random.randbytes(9)]),
            "addresses": (("nowhere", 1),),
        }

    def _high_counter(self, victim):
        seen = victim.match.replica.reseating.proposals.seen[0]
        jumps = self.random.choice([0] * 8 + [1, 1, 2, 3, 2**27, 2**28])
        return min(seen + jumps * (JUMP - 4000) + self.random.randint(1, 2000), 2**48)

    def _withhold(self, victim, key):
        self._silent_until[key] = self._now + self.random.expovariate(1 / 4)

    def _intrude(self, victim, key):
        """Heartbeats from keys that are made for the purpose, and that may go on to sit down."""
        victims, seen = self._some_victims(), victim.match.replica.reseating.proposals.seen[0]
        for _ in range(self.random.randint(1, 5)):
            secret = Secret(self.random.randbytes(32))
            fields = self._heartbeat_fields(victim, secret)
            if self._dice(0.7):
                seen += JUMP - 4000
                fields["seen"] = (min(seen, 2**48), 0)
            for each in victims:
                self._send_beat(each, secret, {name: fields[name] for name in ("seen", "claims")})
        if len(self.secrets) < 5:
            self.secrets[secret.key] = secret
            self._keep_lying(secret.key, {"claims": fields["claims"]})

    def _anywhere(self, victim):
        """A state to build on, and the steps to it that the victim may lack."""
        history = victim.match.replica.history
        if self._branches and self._dice(0.25):
            return self.random.choice(self._branches[-3:])
        if self._dice(0.6) or not history.steps:
            return history.chain, ()
        back = self.random.choice([1, 2, 3, self.random.randint(1, len(history.steps))])
        return history.chain_at(unpack(history.steps[-back:][0], Step)[0].previous), ()

    def _name(self, chain):
        return self.random.choice(chain.roster).name

    def _any_roster(self, victim, chain, proposer):
        """Any seats may change: one, a computer's, the honest ones, or some that are unwanted."""
        random, roster = self.random, list(chain.roster)
        seats = open_seats(chain.roster)
        one = random.choice(seats)
        wish = victim.match.replica.agreement.wish(victim.match.chain)
        unwanted = [seat for seat in seats if roster[seat].computer in dict(wish.drop)]
        changed = random.choice(
            [
                (),
                (one,),
                (one,),
                seats_of(chain.roster, roster[one].computer),
                [seat for seat in seats if roster[seat].computer not in self.secrets],
                [seat for seat in seats if self._dice(0.5)],
            ]
        )
        if unwanted and self._dice(0.7):
            changed = random.sample(unwanted, random.choice([1, len(unwanted)]))
        for seat in changed:
            salt, old = random.randbytes(4), roster[seat]
            name = old.name if self._dice(0.9) else self._name(chain)
            puppet = Holder.run_by(random.choice(list(self.secrets.values())), name, "person")
            bot = Holder.run_by(proposer, name, "bot", salt, "normal")
            options = [bot, old.closed(), chain.charter.roster[seat], puppet]
            (roster[seat],) = random.choices(options, self._holder_weights)
        return tuple(roster)

    def _reseat(self, victim, key):
        chain, steps = self._anywhere(victim)
        unwanted = dict(victim.match.replica.agreement.wish(victim.match.chain).drop)
        heeded = [
            k
            for k in computers(victim.match.chain.roster)
            if k in self.secrets and k not in unwanted
        ]
        if unwanted and heeded and self._dice(0.7):
            chain, steps, key = victim.match.chain, (), self.random.choice(heeded)
        if key not in computers(chain.roster) or not chain.length:
            return
        number = (self._high_counter(victim), computers(chain.roster)[key])
        reseat = Reseat(
            number, self._any_roster(victim, chain, self.secrets[key]), self._dice(0.05)
        )
        entries = self._sign_reseat(chain, reseat, {number[1], *open_seats(reseat.roster)})
        try:
            reseat.check(chain.roster, chain.number)
            chain.fold.reseated(chain.roster, reseat)
        except Invalid:
            # Where the victim would check it, it convicts us, and that ends the fun too soon.
            if not victim.match.replica.history.leads_to(chain.head) or self._dice(0.01):
                self._tell([victim], Entries(tuple(entries)))
            return
        if len(entries) < len(open_seats(reseat.roster)):
            self._publish(chain, steps, entries)
        elif self._seizes or chain.length < victim.match.chain.length - 8:
            step = tuple(sorted(entries, key=lambda entry: entry.seat))
            self._publish(chain.advance(step), (*steps, step))

    def _play_alone(self, victim, key):
        if not self._branches:
            return
        chain, steps = self._branches[-1]
        for _ in range(self.random.randint(1, 15)):
            if not chain.signers or any(k not in self.secrets for k in computers(chain.roster)):
                break
            steps += (tuple(self._entry(chain, seat) for seat in chain.signers),)
            chain = chain.advance(steps[-1])
        self._publish(chain, steps)

    def _publish(self, chain, steps, entries=()):
        victims = self._some_victims()
        if steps and len(steps) < 60:
            self._branches.append((chain, steps))
        for step in steps:
            self._tell(victims, Steps(step_hash(step), (step,)))
        self._tell(victims, Entries(tuple(entries)))

    def _write_charter(self, victim, key):
        """The next table as everyone offered it, and then perhaps changed."""
        if not self._is_here(victim) or not victim.match.next_table.is_possible:
            return
        random, chain, fresh = self.random, victim.match.chain, self.secrets[key].derive("next")
        offered = {}
        for secret in self.secrets.values():
            offered |= self._next_holders(chain, secret)
        for other in self._victims:
            if other.match.replica.offer:
                offered |= unpack(other.match.replica.offer, Offer).holders
        roster = []
        for seat, old in enumerate(chain.roster):
            bot = Holder.run_by(fresh, old.name, "bot", bytes([seat + 1]), "normal")
            puppet = Holder.run_by(fresh.derive("puppet", seat), self._name(chain), "person")
            usual = old if old.kind == "closed" else offered.get(seat, bot)
            roster.append(random.choices([usual, bot, puppet, old.closed()], [12, 1, 2, 1])[0])
        sheet = chain.fold.game.sheet
        invented = tuple(random.randint(-60, 200) for _ in roster)
        row = Row(0, False, invented, invented, sheet.points, sheet.pot)
        rows = () if sheet.over else sheet.rows
        carried = random.choices([rows, (*rows, row), rows[:-1]], [4, 1, 1])[0]
        terms = replace(chain.fold.terms, carried=carried, hints=self._dice(0.95))
        charter = Charter(random.randbytes(32), tuple(roster), terms.encode())
        offer = Offer(self._next_holders(chain, self.secrets[key]), charter)
        self._keep_lying(key, {"offer": pack(offer)})

    def _replay(self, victim, key):
        """Keep an honest heartbeat, and play back an older one."""
        members = computers(victim.match.chain.roster)
        self._overheard += victim.match.replica.presence.to_pass_on(members)
        if self._overheard:
            old = self.random.choice(self._overheard)
            self._tell(self._some_victims(), Status(victim.match.chain.head, (), (old,)))

    def _fork(self, victim, key):
        chain = victim.match.chain
        if key in computers(chain.roster):
            self.world.referee.expect_fork()
            place = chain.place(computers(chain.roster)[key])
            twins = tuple(Entry.sign(self.secrets[key], place, "draw", x) for x in (b"", b"x"))
            self._tell([victim], Accuse(twins))
