"""A computer that runs a real `Match` on a disk that forgets and a power supply that fails."""

from dataclasses import dataclass, replace

from hand_p2p.bots.levels import choose_move
from hand_p2p.game.fold import start_chain
from hand_p2p.peer.match import Match
from hand_p2p.rules.moves import Draw, Play
from hand_protocol.errors import Invalid
from hand_protocol.log.files import LOG_MAGIC, block, header, read_blocks
from hand_protocol.log.history import History
from hand_protocol.log.roster import NO_NUMBER
from hand_protocol.sync.effects import Append, Promise, SaveEvidence, Send, SetAside

TICK_SECONDS = 0.5


@dataclass(frozen=True)
class Disk:
    log: bytes = header(LOG_MAGIC)
    signed: tuple = NO_NUMBER


class _PowerCut(Exception):
    pass


class Computer:
    is_honest = True

    def __init__(self, world, index, secret):
        self.world = world
        self.index = index
        self.secret = secret
        self.match = None  # None while it is off.
        self.disk = Disk()
        self.backup = None
        self.newcomer_name = None
        self.drop_after_seconds = None
        self.is_gone = False  # For good.
        self.fuse = None  # How many more disk and send operations until it crashes.
        self.waits_to_move = False  # Whether the fuse burns only from its next move.
        self._unsynced = b""
        self._last_words = "come"
        self._launches = 0
        self._thinking = False

    def __repr__(self):
        return f"computer {self.index}"

    def launch(self):
        if self.match is not None or self.is_gone:
            return
        world = self.world
        steps, end = read_blocks(self.disk.log, LOG_MAGIC)
        self.disk = replace(self.disk, log=self.disk.log[:end])
        self.match = Match(
            History(start_chain(world.charter), steps),
            self.secret,
            world.random.randbytes(16),
            world.network.now,
            signed=self.disk.signed,
            resumed=self._launches > 0,
        )
        self._launches += 1
        self._thinking = False
        self.match.replica.agreement.newcomer_name = self.newcomer_name
        for other in world.computers:
            if other is not self and other.match:
                self.run(lambda match, other=other: match.replica.connect(other.index))
                other.run(lambda match: match.replica.connect(self.index))
        self._tick(self.match)

    def switch_off(self):
        """Of what was written and not synced, any first part may survive."""
        kept = self._unsynced[: self.world.random.randint(0, len(self._unsynced))]
        self.world.counts["unsynced writes lost or torn"] += kept != self._unsynced
        self.disk = replace(self.disk, log=self.disk.log + kept)
        self.match, self.fuse, self._unsynced = None, None, b""
        self._last_words = self.world.random.choice(["come", "late", "never"])

    def run(self, job, match=None):
        """The node's driver in small. A job meant for an earlier launch is dropped."""
        if self.match is None or match not in (None, self.match):
            return
        match, now = self.match, self.world.network.now
        match.replica.agreement.drop_after_seconds = self.drop_after_seconds
        match.replica.presence.tick(now)
        try:
            job(match)
            busy = True
            while busy:
                self._carry_out(match.replica.effects())
                busy = match.work(now)
                self._carry_out(match.replica.effects())
        except _PowerCut:
            self.switch_off()
            self.world.crashed(self)
            return
        self.world.referee.inspect(self)
        self._think()

    def send(self, link, frame):
        other = self.world.computers[link]
        if (theirs := other.match) is None:
            return

        def receive(match):
            try:
                match.replica.receive(self.index, frame)
            except Invalid as invalid:
                self.world.referee.note_refused_frame(self, other, invalid)

        def arrive():
            # What a computer sent just before it went down may still come, or late, or never.
            fate = "come" if self.match is ours else self._last_words
            if fate == "come":
                other.run(receive, theirs)
            elif fate == "late":
                network.after(self.world.random.uniform(1, 8), lambda: other.run(receive, theirs))

        ours, network = self.match, self.world.network
        network.carry(self.index, link, arrive)

    def _carry_out(self, effects):
        referee = self.world.referee
        for effect in effects:
            self._risk()
            match effect:
                case Send(link, frame):
                    referee.note_sent(self, frame)
                    self.send(link, frame)
                case Append(steps):
                    self._unsynced = b"".join(map(block, steps))
                    self._risk()
                    self.disk = replace(self.disk, log=self.disk.log + self._unsynced)
                    self._unsynced = b""
                case SetAside(length):
                    steps, _ = read_blocks(self.disk.log, LOG_MAGIC)
                    referee.note_set_aside(self, steps, length)
                    log = header(LOG_MAGIC) + b"".join(map(block, steps[:length]))
                    self.disk = replace(self.disk, log=log)
                case Promise(number):
                    referee.note_promise()
                    self.disk = replace(self.disk, signed=number)
                case SaveEvidence():
                    referee.note_evidence(self, effect)

    def _risk(self):
        if self.fuse is not None and not self.waits_to_move:
            self.fuse -= 1
            if self.fuse < 0:
                raise _PowerCut

    def _tick(self, match):
        if match is self.match:
            self.run(lambda _: None)
            self.world.network.after(TICK_SECONDS, lambda: self._tick(match))

    def _asked(self):
        round = self.match.chain.fold.game.round
        if round is None or round.turn not in self.match.own_seats:
            return None
        view = self.match.view(round.turn)
        return view if view.ask else None

    def _think(self):
        def move(match):
            self._thinking = False
            if view := self._asked():
                self.waits_to_move = False
                match.act(view.seat, self.choose(view))

        if not self._thinking and self._asked():
            self._thinking, match = True, self.match
            self.world.network.after(self.world.thinking_time(), lambda: self.run(move, match))

    def choose(self, view):
        """With a dash of chance, so that a player who is asked twice may well answer otherwise."""
        random = self.world.random
        if random.random() >= self.world.carelessness:
            return choose_move(view, "normal")
        return Draw() if view.ask == "draw" else Play(False, (), random.choice(view.hand))
