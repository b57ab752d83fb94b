"""A computer that runs the real peer and driver, with a power supply that fails."""

import math
from pathlib import Path

from hand_p2p.bots.levels import choose_move
from hand_p2p.peer import effects
from hand_p2p.peer.driver import Driver
from hand_p2p.peer.events import Attendance, BotMoved, Intended
from hand_p2p.peer.options import Options
from hand_p2p.peer.peer import Peer
from hand_p2p.peer.play.ballots import Voting
from hand_p2p.peer.play.playing import Playing
from hand_p2p.peer.screens import OWNER
from hand_p2p.rules.intents import Ready
from hand_p2p.rules.moves import Draw, Play
from hand_protocol.crypto.secret import SECRET_BYTES, Secret
from hand_protocol.sync.effects import Send
from tests.simulator.disk import Disk

PORT = 4000
REACTION_SECONDS = 0.02  # Frames that come meanwhile queue up, as they do at a real node.
PROOF_BYTES = 10_000


class _PowerCut(Exception):
    pass


class Computer:
    is_honest = True

    def __init__(self, world, index):
        self.world = world
        self.index = index
        self.address = (f"192.168.1.{index + 1}", PORT)
        self.disk = Disk(world, self._risk)
        self.entrance = None  # How it sits down, when it has no game to resume.
        self.phones = ()
        self.asleep = set()  # The salts of phones that are locked.
        self.proof_seconds = 0
        self.drop_after_seconds = None
        self.is_gone = False  # For good.
        self.fuse = None  # How many more disk and send operations until it crashes.
        self.waits_to_move = False  # Whether the fuse burns only from its next move.
        self.last_words = "come"
        self.launches = 0
        self.secret = None  # At its latest table.
        self._switch_off()

    def __repr__(self):
        return f"computer {self.index}"

    @property
    def is_on(self):
        return self._peer is not None

    @property
    def match(self):
        """The referee's window into the peer. None while it is off, or not at play."""
        stage = self._peer and self._peer._stage
        return stage.match if isinstance(stage, Playing) else None

    @property
    def scene(self):
        return self.scenes.get(OWNER)

    @property
    def people(self):
        """The salts of those who are looking at a screen."""
        return [s for s in self.scenes if s in self._attending and self.scenes[s].phase != "closed"]

    @property
    def files(self):
        return self.disk.games[self.match.chain.table]

    @property
    def open(self):
        return list(self.ends.values())

    def launch(self):
        if self.is_on or self.is_gone:
            return
        opening = self.disk.reopen() if self.secret else self.entrance
        if opening is None:
            self.is_gone = True  # Its game is over, and there is nothing to resume.
            return
        options = Options(
            home=Path(), name=f"Player {self.index}", phones=self.phones, always_ready=True
        )
        self.launches += 1
        self._peer = Peer(options, self._random_bytes)
        self._driver = Driver(self._peer, self)
        self.post(self.world.surroundings(self))
        self.post(opening)
        self.after(1, self._keep_alive)

    def _random_bytes(self, count):
        """The referee knows every secret, from before it is first used."""
        drawn = self.world.random.randbytes(count)
        if count == SECRET_BYTES:
            self.world.note_secret(self, Secret(drawn))
        return drawn

    def switch_off(self):
        self.disk.lose_power()
        self.fuse = None
        self.last_words = self.world.random.choice(["come", "late", "never"])
        self._switch_off()

    def _switch_off(self):
        self._peer = self._driver = self.advert = None
        self.scenes, self.tables, self.ends = {}, {}, {}
        self._alarm, self._questions, self._attending = math.inf, {}, {OWNER}
        self._busy_until, self._proofs_paid = 0, set()

    def after(self, seconds, action):
        """Unless it has been switched off meanwhile."""
        peer = self._peer
        self.world.network.after(seconds, lambda: peer and peer is self._peer and action())

    def intend(self, intent, salt=OWNER):
        """As a person would, who shrugs at a refusal. The people at one computer vote alike."""
        for each in self.people if isinstance(intent, Voting) else [salt]:
            self.post(Intended(0, each, intent))

    def mind_phones(self):
        for salt, scene in self.scenes.items():
            is_here = salt not in self.asleep
            if is_here != (salt in self._attending):
                self._attending ^= {salt}
                self.post(Attendance(salt, is_here))
                self._look(salt)
            is_seated = scene.phase == "lobby" and scene.seat is not None
            if is_here and is_seated and not scene.players[scene.seat].ready and salt != OWNER:
                self.intend(Ready(), salt)

    def post(self, event):
        if self.is_on:
            self._driver.post(event, self.world.network.now)
            self._wake_at(self.world.network.now + REACTION_SECONDS)

    def _wake_at(self, moment):
        def ring():
            if self._alarm == moment:
                self._alarm = math.inf
                self._run()

        if moment < self._alarm:
            self._alarm, peer = moment, self._peer
            self.world.network.at(moment, lambda: peer is self._peer and ring())

    def _run(self):
        try:
            while self.is_on:
                if self.world.network.now < self._busy_until:
                    self._wake_at(self._busy_until)
                    return
                if self.match:
                    self.match.replica.agreement.drop_after_seconds = self.drop_after_seconds
                if not self._driver.step(self.world.network.now):
                    self._wake_at(self._driver.wake_at)
                    return
                self.world.referee.inspect(self)
        except _PowerCut:
            self.switch_off()
            self.world.crashed(self)

    # The driver's ports

    def store(self, order):
        self._risk()
        self.world.referee.note_write(self, order)
        opened = self.disk.store(order.table, order.write)
        if opened:
            self.world.note_seat(self, opened.seat)
        return opened

    def start(self, action):
        links = self.world.links
        match action:
            case Send(link, frame) if link in self.ends:
                self._risk()
                self.world.referee.note_sent(self, frame)
                self._send_when_proved(self.ends[link], frame)
            case effects.Close(link, refusal) if link in self.ends:
                self.world.referee.note_close(self.ends[link], refusal)
                links.close(self.ends[link], refusal)
            case effects.Accept(tables):
                self.tables = {each.table: each for each in tables}
            case effects.Dial():
                links.dial(self, action)
            case effects.Visit():
                links.visit(self, action)
            case effects.Advertise(advert):
                self.advert = advert
            case effects.Think(view):
                self._think(lambda: self.post(BotMoved(view, self.choose(view))))
            case effects.Show(scenes):
                self.scenes = scenes
                for salt in scenes:
                    self._look(salt)
            case effects.Fail(refusal):
                self.after(0, lambda: self.world.turned_away(self, refusal))

    def _send_when_proved(self, end, frame):
        """Making or checking a proof takes time, in which the peer hears and says nothing."""
        now = self.world.network.now
        if self.proof_seconds and len(frame) > PROOF_BYTES and frame not in self._proofs_paid:
            self._proofs_paid.add(frame)  # Sending it again costs a real computer nothing.
            self._busy_until = max(self._busy_until, now) + self.proof_seconds
            self.world.counts["seconds spent on proofs"] += self.proof_seconds
        if now < self._busy_until:
            self.after(self._busy_until - now, lambda: self.send(end, frame))
        else:
            self.send(end, frame)

    def _keep_alive(self):
        for spare in self._driver.keep_alive(self.world.network.now):
            if spare.link in self.ends:
                self.world.counts["spare heartbeats"] += 1
                self.send(self.ends[spare.link], spare.frame)
        self.after(1, self._keep_alive)

    def send(self, end, frame):
        self.world.links.send(end, frame)

    def _risk(self):
        if self.fuse is not None and not self.waits_to_move:
            self.fuse -= 1
            if self.fuse < 0:
                raise _PowerCut

    # The people

    def _look(self, salt):
        def move():
            scene = self.scenes[salt]
            if self._questions.pop(salt, None) == scene.question:
                self.intend(self.choose(scene.view), salt)
                self.after(1, lambda: self._look(salt))  # The move may have been refused.
            else:
                self._look(salt)

        if self.scenes[salt].question and salt not in self._questions and salt not in self.asleep:
            self._questions[salt] = self.scenes[salt].question
            self._think(move)

    def _think(self, move):
        def make_it():
            self.waits_to_move = False
            move()

        self.after(self.world.thinking_time(), make_it)

    def choose(self, view):
        """With a dash of chance, so that a player who is asked twice may well answer otherwise."""
        random = self.world.random
        if random.random() >= self.world.carelessness:
            return choose_move(view, "normal")
        return Draw() if view.ask == "draw" else Play(False, (), random.choice(view.hand))
