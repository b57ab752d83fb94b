"""What a coalition draws at random.

No trick is a whole attack: each only changes one kind of thing that a key can sign.
"""

import math

from hand_protocol.crypto.secret import Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import unpack
from hand_protocol.log.entry import Entry, Step, step_hash
from hand_protocol.log.roster import Holder, Reseat, computers, open_seats, seats_of
from hand_protocol.sync.messages import Accuse, Entries, Status, Steps, Wish

JUMP = 2**20


class Tricks:
    def __init__(self, coalition):
        self.coalition, self.world, self.random = coalition, coalition.world, coalition.random
        self._branches = []  # Logs of its own making, as a last state and the steps to it.
        self._overheard = []
        # A majority that removes the honest players at once leaves nothing more to find.
        self._seizes = self.coalition.dice(0.8 if len(coalition.members) == 1 else 0.3)
        self._starts_at = self.random.choice([0, 3])  # Or it is often gone before the first deal.
        self._gives_up_at = self.random.choice([math.inf, *(self.random.uniform(6, 30),) * 2])
        self._holder_weights = [6, *(self.random.choice([0, 1, 6]) for _ in range(3))]
        self._favourite_lie = self.random.choice(["leaving", "leaving", "seen", "wish", "claims"])
        self.pace = self.random.choice([1, 3, 6])  # Tricks a second.
        tricks = [self._lie, self._reseat, self.withhold, self._intrude, self._play_alone]
        tricks += [self._gossip, self._replay, self._fork]
        usual = [6, 8, 1, 2, 1, 2, 0.5, self.random.choice([0.01, 0.01, 0.01, 0.3])]
        self._tricks = tricks, [weight * self.random.choice([0, 1, 1, 3]) for weight in usual]
        self._tricks[1][0] += 0.1

    def play_one(self):
        if (
            victims := self.coalition.victims
        ) and self._starts_at < self.coalition.now < self._gives_up_at:
            victim = self.random.choice(victims)
            seated = [
                key for key in self.coalition.secrets if key in computers(victim.match.chain.roster)
            ]
            (trick,) = self.random.choices(*self._tricks)
            self.world.counts[f"coalition: {trick.__name__.replace('_', ' ').strip()}"] += 1
            trick(
                victim,
                self.random.choice(
                    seated if seated and self.coalition.dice(0.9) else [*self.coalition.secrets]
                ),
            )

    def _keep_lying(self, key, fields):
        until = self.coalition.now + self.random.expovariate(1 / 3)
        self.coalition.lies.append((until, key, self.coalition.some_victims(), fields))
        self.coalition.beat([key])
        for _ in range(self.random.choice([0, 0, 1, 2])):
            self.world.network.after(self.random.uniform(0, 0.05), self.play_one)

    def _lie(self, victim, key):
        lies = self._heartbeat_fields(victim, self.coalition.secrets[key])
        chosen = self.random.sample(sorted(lies), self.random.randint(1, 3))
        if self.coalition.dice(0.5):
            chosen = [self._favourite_lie]
        self._keep_lying(key, {field: lies[field] for field in chosen})

    def _heartbeat_fields(self, victim, secret):
        random, chain = self.random, victim.match.chain
        everyone = sorted(chain.everyone)
        drop = tuple(
            (key, self.coalition.dice(0.7)) for key in everyone if self.coalition.dice(0.3)
        )
        own = tuple((seat, chain.roster[seat]) for seat in seats_of(chain.roster, secret.key))
        seat = random.randrange(len(chain.roster))
        stolen = ((seat, Holder.run_by(secret, self._name(chain), "person")),)
        return {
            "is_silent": True,
            "launch": random.randbytes(16),
            "head": random.choice([self._anywhere(victim)[0].head, random.randbytes(32)]),
            "tip": random.choice([self._anywhere(victim)[0].head, random.randbytes(32)]),
            "seen": (self._high_counter(victim), seat),
            "seated": self.coalition.dice(0.5),
            "heard": (),
            "wish": random.choice(
                [
                    Wish(drop, self.coalition.dice(0.2), tuple(random.sample(everyone, 1))),
                    victim.match.replica.table_wishes.wish(chain),
                ]
            ),
            "leaving": True,
            "claims": random.choice([own or stolen, stolen]),
            "addresses": (("nowhere", 1),),
        }

    def _high_counter(self, victim):
        seen = victim.match.replica.reseating.proposals.seen[0]
        jumps = self.random.choice([0] * 8 + [1, 1, 2, 3, 2**27, 2**28])
        return min(seen + jumps * (JUMP - 4000) + self.random.randint(1, 2000), 2**48)

    def withhold(self, victim, key):
        self.coalition.silent_until[key] = self.coalition.now + self.random.expovariate(1 / 4)

    def _intrude(self, victim, key):
        """Heartbeats from keys that are made for the purpose, and that may go on to sit down."""
        victims, seen = (
            self.coalition.some_victims(),
            victim.match.replica.reseating.proposals.seen[0],
        )
        for _ in range(self.random.randint(1, 5)):
            secret = Secret(self.random.randbytes(32))
            fields = self._heartbeat_fields(victim, secret)
            if self.coalition.dice(0.7):
                seen += JUMP - 4000
                fields["seen"] = (min(seen, 2**48), 0)
            for each in victims:
                self.coalition.send_beat(
                    each, secret, {name: fields[name] for name in ("seen", "claims")}
                )
        if len(self.coalition.secrets) < 5:
            self.coalition.secrets[secret.key] = secret
            self._keep_lying(secret.key, {"claims": fields["claims"]})

    def _anywhere(self, victim):
        """A state to build on, and the steps to it that the victim may lack."""
        history = victim.match.replica.history
        if self._branches and self.coalition.dice(0.25):
            return self.random.choice(self._branches[-3:])
        if self.coalition.dice(0.6) or not history.steps:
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
        wish = victim.match.replica.table_wishes.wish(victim.match.chain)
        unwanted = [seat for seat in seats if roster[seat].computer in dict(wish.drop)]
        changed = random.choice(
            [
                (),
                (one,),
                (one,),
                seats_of(chain.roster, roster[one].computer),
                [seat for seat in seats if roster[seat].computer not in self.coalition.secrets],
                [seat for seat in seats if self.coalition.dice(0.5)],
            ]
        )
        if unwanted and self.coalition.dice(0.7):
            changed = random.sample(unwanted, random.choice([1, len(unwanted)]))
        for seat in changed:
            salt, old = random.randbytes(4), roster[seat]
            name = old.name if self.coalition.dice(0.9) else self._name(chain)
            puppet = Holder.run_by(
                random.choice(list(self.coalition.secrets.values())), name, "person"
            )
            bot = Holder.run_by(proposer, name, "bot", salt, "normal")
            options = [bot, old.closed(), chain.charter.roster[seat], puppet]
            (roster[seat],) = random.choices(options, self._holder_weights)
        return tuple(roster)

    def _reseat(self, victim, key):
        chain, steps = self._anywhere(victim)
        unwanted = dict(victim.match.replica.table_wishes.wish(victim.match.chain).drop)
        heeded = [
            k
            for k in computers(victim.match.chain.roster)
            if k in self.coalition.secrets and k not in unwanted
        ]
        if unwanted and heeded and self.coalition.dice(0.7):
            chain, steps, key = victim.match.chain, (), self.random.choice(heeded)
        if key not in computers(chain.roster) or not chain.length:
            return
        number = (self._high_counter(victim), computers(chain.roster)[key])
        reseat = Reseat(
            number,
            self._any_roster(victim, chain, self.coalition.secrets[key]),
            self.coalition.dice(0.05),
        )
        entries = self.coalition.sign_reseat(chain, reseat, {number[1], *open_seats(reseat.roster)})
        try:
            reseat.check(chain.roster, chain.number)
            chain.fold.reseated(chain.roster, reseat)
        except Invalid:
            # Where the victim would check it, it convicts us, and that ends the fun too soon.
            if not victim.match.replica.history.leads_to(chain.head) or self.coalition.dice(0.01):
                self.coalition.tell([victim], Entries(tuple(entries)))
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
            if not chain.signers or any(
                k not in self.coalition.secrets for k in computers(chain.roster)
            ):
                break
            steps += (tuple(self.coalition.entry(chain, seat) for seat in chain.signers),)
            chain = chain.advance(steps[-1])
        self._publish(chain, steps)

    def _publish(self, chain, steps, entries=()):
        victims = self.coalition.some_victims()
        if steps and len(steps) < 60:
            self._branches.append((chain, steps))
        for step in steps:
            self.coalition.tell(victims, Steps(step_hash(step), (step,)))
        self.coalition.tell(victims, Entries(tuple(entries)))

    def _gossip(self, victim, key):
        self.coalition.notes.tell_anything(victim.match.chain, key)

    def _replay(self, victim, key):
        """Keep an honest heartbeat, and play back an older one."""
        members = computers(victim.match.chain.roster)
        self._overheard += victim.match.replica.presence.to_pass_on(members)
        if self._overheard:
            old = self.random.choice(self._overheard)
            self.coalition.tell(
                self.coalition.some_victims(), Status(victim.match.chain.head, (), (old,))
            )

    def _fork(self, victim, key):
        chain = victim.match.chain
        if key in computers(chain.roster):
            self.world.referee.expect_fork()
            place = chain.place(computers(chain.roster)[key])
            twins = tuple(
                Entry.sign(self.coalition.secrets[key], place, "draw", x) for x in (b"", b"x")
            )
            self.coalition.tell([victim], Accuse(twins))
