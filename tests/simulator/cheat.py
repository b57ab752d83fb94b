"""A computer that plays honestly until, once, it does not."""

from msgspec.structs import replace

from hand_p2p.peer.votes import notes
from hand_protocol.log.encoding import pack, unpack
from hand_protocol.log.entry import Entry
from hand_protocol.log.roster import computers
from hand_protocol.sync.messages import Entries, Message, Wish
from tests.simulator.computer import Computer


class Cheat(Computer):
    is_honest = False

    def __init__(self, world, index):
        super().__init__(world, index)
        self._spoils_next_entry = False

    def misbehave(self):
        tricks = [self._spoil, self._fork, self._jump_the_queue, self._seize, self._babble]
        trick = self.world.random.choice(tricks)
        if self.match and self.match.replica.reseating.is_seated and self.match.chain.length:
            trick()

    def send(self, end, frame):
        may_spoil = (
            self._spoils_next_entry and end.table and not frame.startswith(notes.FRAME_START)
        )
        match unpack(frame, Message) if may_spoil else None:
            case Entries([entry]) if self._is_ours(entry) and len(entry.payload) > 32:
                self._spoils_next_entry = False
                self.world.counts["cheats: entry spoilt"] += 1
                payload = bytearray(entry.payload)
                payload[self.world.random.randrange(len(payload))] ^= 1
                frame = pack(Entries((self._sign(entry.place, entry.kind, bytes(payload)),)))
        super().send(end, frame)

    def _spoil(self):
        self._spoils_next_entry = True

    def _fork(self):
        """At our next discard, tell one player of another."""
        match = self.match
        if match is None or not match.chain.signers:
            return
        view = self.scene and self.scene.view
        if view is None or view.ask != "play":
            self.world.network.after(0.05, self._fork)
            return
        if match.chain.fold.deck.todo:
            return
        self.world.counts["cheats: fork"] += 1
        self.world.referee.expect_fork()
        twin = type(match.own_seat(view.seat))(view.seat, self.secret)
        twin.answer(match.chain.fold, self.world.discard(view))
        place = match.chain.place(view.seat)
        entry = self._sign(place, *twin.next_entry(match.chain.fold, place))
        for end in self.world.random.sample(self._others, min(len(self._others), 1)):
            super().send(end, pack(Entries((entry,))))
        self.intend(self.choose(view))

    def _jump_the_queue(self):
        if self._seat not in self.match.chain.signers:
            self.world.counts["cheats: move out of turn"] += 1
            self._tell_all(self._sign(self.match.chain.place(self._seat), "draw", b""))

    def _seize(self):
        """Sign a reseat that nobody agreed to, perhaps with a number near the counter's end."""
        self.world.counts["cheats: reseat alone"] += 1
        chain, random = self.match.chain, self.world.random
        others = [key for key in computers(chain.roster) if key != self.secret.key]
        wish = Wish(tuple((key, True) for key in others[: random.randint(0, len(others))]))
        counter = random.choice([chain.number[0] + 5000, 2**48])
        reseat = self.match.replica.table_wishes.reseat_for(chain, wish, (counter, self._seat))
        self._tell_all(self._sign(chain.place(self._seat), "reseat", pack(reseat)))

    def _babble(self):
        self.world.counts["cheats: junk frames"] += 1
        unsigned = replace(self._sign(self.match.chain.place(self._seat), "draw", b""), seat=0)
        self._tell_all(replace(unsigned, signature=bytes(64)))
        for end in self._others:
            super().send(end, self.world.random.randbytes(40))

    @property
    def _seat(self):
        return computers(self.match.chain.roster).get(self.secret.key)

    @property
    def _others(self):
        return [end for end in self.open if end.table == self.match.chain.table]

    def _is_ours(self, entry):
        return self.match and entry.seat == self._seat and entry.kind != "reseat"

    def _sign(self, place, kind, payload):
        if kind != "reseat":
            self.world.referee.expect_fork()  # We go on to sign the honest entry too.
        return Entry.sign(self.secret, place, kind, payload)

    def _tell_all(self, entry):
        for end in self._others:
            super().send(end, pack(Entries((entry,))))
