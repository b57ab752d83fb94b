"""A whole table in one place, with every secret and no network. It writes real logs."""

from hand_p2p.bots.levels import choose_move
from hand_p2p.game.fold import start_chain
from hand_p2p.game.own_seat import OwnSeat
from hand_p2p.game.terms import Terms
from hand_p2p.peer.match import Match
from hand_p2p.rules.house import make_rules
from hand_protocol.crypto.secret import Secret
from hand_protocol.log.encoding import digest, pack
from hand_protocol.log.entry import Entry
from hand_protocol.log.files import LOG_MAGIC, block, header
from hand_protocol.log.history import History
from hand_protocol.log.roster import Charter, Holder, Reseat, open_seats

NAMES = ("Ali", "Mona", "سلمى", "Omar", "Huda")


class Circle:
    def __init__(self, seats=3, seed=0, choose=None, **rules):
        self.secrets = [Secret(digest("test-secret", seed, seat)) for seat in range(seats)]
        roster = tuple(map(Holder.run_by, self.secrets, NAMES, ["person"] * seats))
        terms = Terms(make_rules(**{"rounds": 1} | rules), True).encode()
        self.chain = start_chain(Charter(digest("test-nonce", seed), roster, terms))
        self.steps = []
        self._choose = choose or (lambda view: choose_move(view, "normal"))
        self._own = {}

    @property
    def table(self):
        return self.chain.fold

    @property
    def due(self):
        """The kind of the next step, with "draw" or "play" for what the player is asked."""
        if not self.chain.signers:
            return None
        if not self.chain.length:
            return "charter"
        return self.table.kinds[0] if self.table.deck.todo else self.view(self.mover).ask

    @property
    def mover(self):
        return self.chain.signers[0]

    def secret(self, seat, roster=None):
        holder = (roster or self.chain.roster)[seat]
        return next(s for s in self.secrets if s.key == holder.computer).for_seat(holder.salt)

    def own(self, seat):
        key = self.chain.roster[seat].key
        return self._own.setdefault(key, OwnSeat(seat, self.secret(seat)))

    def view(self, seat):
        return self.own(seat).view(self.table, asking=True)

    def sign(self, seat, kind, payload):
        return self.chain.sign(self.secret(seat), seat, kind, payload)

    def entry(self, seat):
        """The honest one."""
        if not self.chain.length:
            return self.sign(seat, "charter", pack(self.chain.charter))
        own = self.own(seat)
        if not self.table.deck.todo and self.view(seat).ask:
            own.answer(self.table, self._choose(self.view(seat)))
        return self.sign(seat, *own.next_entry(self.table, self.chain.place(seat)))

    def add(self, step):
        step = tuple(step)
        self.chain = self.chain.advance(step)
        self.steps.append(pack(step))
        return self

    def step(self):
        return self.add([self.entry(seat) for seat in self.chain.signers])

    def until(self, due=None, *, turns=0, rounds=0):
        """Play on to the next step of this kind, no earlier than this turn of this round."""

        def is_late_enough():
            game = self.table.game
            played = len(game.round.history) if game.round else 0
            return (len(game.sheet.rows), played) >= (rounds, turns)

        while not (self.due == due and (due is None or is_late_enough())):
            assert self.due is not None, "The game ended first."
            self.step()
        return self

    def reseat(self, *, bots=(), closed=(), back=(), stop=False):
        """The first person who stays proposes it, and runs the new bots."""
        roster, counter = list(self.chain.roster), self.chain.number[0] + 1
        changed = (*bots, *closed, *back)
        proposer = next(s for s, h in enumerate(roster) if h.kind == "person" and s not in changed)
        for seat in bots:
            salt = bytes([counter, seat])
            roster[seat] = Holder.run_by(self.secrets[proposer], NAMES[seat], "bot", salt, "normal")
        for seat in closed:
            roster[seat] = roster[seat].closed()
        for seat in back:
            roster[seat] = self.chain.charter.roster[seat]
        payload = pack(Reseat((counter, proposer), tuple(roster), stop))
        return self.add(
            Entry.sign(self.secret(seat, roster), self.chain.place(seat), "reseat", payload)
            for seat in open_seats(roster)
        )

    def match(self, seat, resumed=False):
        """That player's computer, with the log so far."""
        history = History(start_chain(self.chain.charter), self.steps)
        return Match(history, self.secrets[seat], bytes([seat]) * 16, now=0.0, resumed=resumed)

    def log(self, steps=None):
        return header(LOG_MAGIC) + b"".join(map(block, self.steps if steps is None else steps))
