"""Honest computers on perfect wires, and dishonest ones whose every word is written by hand."""

from msgspec.structs import replace

from hand_protocol.log.encoding import pack, unpack
from hand_protocol.log.entry import Entry, step_hash
from hand_protocol.log.roster import Holder, Reseat, open_seats
from hand_protocol.sync.effects import Send, SetAside
from hand_protocol.sync.messages import Beat, Entries, Message, SignedBeat, Status, Steps, Wish
from tests.game.circle import NAMES
from tests.peer.wires import Wires


class Rig(Wires):
    def __init__(self, circle, honest, following="by_rule"):
        super().__init__(circle, following)
        self.circle, self.overheard, self.cuts, self._count = circle, [], [], 0
        self.matches = {seat: self.matches[seat] for seat in honest}
        self.settle()

    @property
    def first(self):
        return next(iter(self.matches.values()))

    @property
    def chain(self):
        return self.first.chain

    def caught_up(self):
        """The circle, with the log as the first honest player has it."""
        self.circle.chain, self.circle.steps = self.chain, list(self.first.replica.history.steps)
        return self.circle

    def tell(self, sender, message, to=None):
        for seat in to or self.matches:
            self.matches[seat].replica.receive(sender, pack(message), self.now)
        self.settle()

    def beat(self, sender, secret=None, **lies):
        secret, chain = secret or self.circle.secrets[sender], self.chain
        self._count += 1
        heard = tuple(match.replica.presence.launch for match in self.matches.values())
        origin = (chain.table, secret.key, bytes([sender]) * 16, self._count)
        standing = (chain.head, chain.head, chain.number, True, heard)
        body = pack(replace(Beat(*origin, *standing, Wish(), False, (), ()), **lies))
        status = Status(chain.head, (), (SignedBeat(body, secret.sign("beat", body)),))
        self.tell(sender, status)
        return status

    def signatures(self, chain, reseat, seats):
        return tuple(
            Entry.sign(
                self.circle.secret(seat, reseat.roster), chain.place(seat), "reseat", pack(reseat)
            )
            for seat in sorted(seats, key=lambda seat: seat != reseat.proposer)
        )

    def remove(self, chain, by, counter=1):
        """The first of these seats gives all the others to its bots. Returns the state after."""
        secret = self.circle.secrets[by[0]]
        roster = tuple(
            old if seat in by else Holder.run_by(secret, NAMES[seat], "bot", b"%d" % seat, "normal")
            for seat, old in enumerate(chain.roster)
        )
        entries = self.signatures(
            chain, Reseat((counter, by[0]), roster, False), open_seats(roster)
        )
        step = tuple(sorted(entries, key=lambda entry: entry.seat))
        self.tell(by[0], Steps(step_hash(step), (step,)))
        return chain.advance(step)

    def play_along(self, until):
        """The dishonest seats sign the honest entries of the deck."""
        honest = {match.replica.secret.key for match in self.matches.values()}
        while not until(self.chain.fold):
            circle = self.caught_up()
            due = [s for s in self.chain.signers if self.chain.roster[s].computer not in honest]
            self.tell(due[0], Entries(tuple(map(circle.entry, due))))

    def entries_overheard(self, kind):
        messages = (unpack(frame, Message) for frame in self.overheard)
        entries = (
            e for message in messages if isinstance(message, Entries) for e in message.entries
        )
        return [entry for entry in entries if entry.kind == kind]

    def wait(self, seconds, beating=()):
        for _ in range(seconds):
            self.now += 1
            for seat in beating:
                self.beat(seat)
            self.settle()

    def _note(self, effect):
        if isinstance(effect, SetAside):
            self.cuts.append(effect)
        elif isinstance(effect, Send) and effect.link not in self.matches:
            self.overheard.append(effect.frame)
