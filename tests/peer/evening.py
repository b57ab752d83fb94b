"""Real peers on the simulator's network, where people do only what a test says."""

import itertools

from hand_p2p.bots.levels import choose_move
from hand_p2p.peer.options import Host, Join, Setup, Watch
from hand_p2p.peer.people.person import OWN_SCREEN
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.intents import AnswerLeague, Autoplay, ChoosePin, Ready, SitDown, Vote
from tests.simulator import faults
from tests.simulator.computer import Computer
from tests.simulator.house import House
from tests.simulator.links import CODE
from tests.simulator.player import Player

PIN = "9090"
PATIENCE_SECONDS = 100
_requests = itertools.count(1)


class Person(Player):
    def __init__(self, computer, name, pin=""):
        super().__init__(computer, name, pin)
        self.wants_seat = False

    def look(self):
        pass

    def press_ready(self):
        pass

    def press(self, intent):
        """Raises the refusal, if there is one."""
        self.intend(intent, request := next(_requests))
        self.world.wait_until(lambda: request in self.computer.answers)
        if refusal := self.computer.answers[request]:
            raise refusal
        return self

    def vote(self, about, answer="yes", seats=()):
        return self.press(Vote(about, answer, seats))

    def answer(self, about, is_yes=True):
        """One of the questions for the computer's owner, once it is asked."""

        def asked(scene):
            return [each for each in scene.league_questions if each.about == about]

        return self.press(AnswerLeague(asked(self.until(asked))[0].id, is_yes))

    @property
    def log(self):
        return self.computer.files.log

    def until(self, wanted, seconds=PATIENCE_SECONDS):
        is_met = self.world.wait_until(lambda: self.scene and wanted(self.scene), seconds)
        assert is_met, f"{self} still sees {self.scene}"
        return self.scene

    def poll(self, about):
        return next((poll for poll in self.scene.polls if poll.about == about), None)

    def asked(self, about):
        self.until(lambda _: self.poll(about))
        return self.poll(about)

    def lock(self):
        self.is_locked = True
        self.world.wait(5)

    def unlock(self):
        self.is_locked = False
        self.world.wait(1)

    def browser(self, name="A friend"):
        """One more page at this computer, which has given the code."""
        page = Person(self.computer, name, PIN)
        page.is_honest = False
        self.computer.players.append(page)
        page.until(lambda scene: scene)
        return page

    def phone(self, name):
        phone = self.browser(name)
        phone.is_honest = True
        return phone.press(SitDown(name, PIN))

    def go_to_phone(self):
        """Returns the screen that is now shared."""
        self.press(ChoosePin(PIN))
        self.screen, self.pin = self.new_browser(), PIN
        shared = Person(self.computer, "The shared screen")
        shared.is_honest, shared.screen = False, OWN_SCREEN
        self.computer.players.append(shared)
        self.reconnect()
        self.until(lambda scene: scene)
        self.press(SitDown(self.name, PIN))
        return shared

    def switch_off(self):
        self.computer.switch_off()

    def resume(self):
        self.computer.launch()
        return self.until(lambda scene: scene)


class Evening(House):
    is_healed = True

    def __init__(self, seed=1):
        super().__init__(seed)
        self._refusal = None
        self.every(lambda: 1, self.spread_adverts)
        self.every(lambda: 0.1, lambda: [person.mind_screen() for person in self._everyone])

    def host(self, name="Ali", *, rounds=1, variant="classic", flags=(), **setup):
        rules = make_rules(variant, {"minimum": 0}, rounds)
        return self._launch(name, Host(Setup(rules=rules, **setup)), dict(flags))

    def join(self, name, *, take_seat=False, **flags):
        return self._launch(name, Join(CODE, (self.computers[0].address,), take_seat), flags)

    def watch(self):
        return self._launch("Watcher", Watch(CODE, (self.computers[0].address,)), {})

    def table(self, *laptops, bots=0, **setup):
        """Everyone at a table that has been dealt. A laptop is its people's names."""
        parties = [names.split() for names in laptops]
        seats, people = sum(map(len, parties)) + bots, []
        for owner, *phones in parties:
            first = (
                self.join(owner) if people else self.host(owner, seats=seats, bots=bots, **setup)
            )
            people += [first, *map(first.phone, phones)]
        self.deal(*people)
        return people

    def deal(self, *people):
        self.wait(1.5)
        for person in people:
            person.press(Ready())
        for person in people:
            person.until(lambda scene: scene.view and not scene.dealing)

    def play(self, moves=0, *, until=None):
        """Make this many moves, and go on until that person is asked. Returns whoever is."""
        while True:
            assert self.wait_until(self._mover), "Nobody is asked to move."
            mover = self._mover()
            if moves <= 0 and until in (None, mover):
                self.wait(0.2)
                return mover
            mover.press(choose_move(mover.scene.view, "normal"))
            moves -= 1

    def let_bots_play(self, *people):
        for person in people:
            person.press(Autoplay("normal"))

    def cut_off(self, person, seconds):
        ours, others = person.computer.index, [c.index for c in self.computers]
        faults.block(self, {pair for at in others for pair in ((at, ours), (ours, at))}, seconds)

    def wait(self, seconds):
        self.network.run_until(self.network.now + seconds)

    def wait_until(self, done, seconds=PATIENCE_SECONDS):
        return done() or self.network.run_until(self.network.now + seconds, done)

    def turned_away(self, computer, refusal):
        computer.switch_off()
        self._refusal = refusal

    @property
    def _everyone(self):
        return [person for computer in self.computers for person in computer.players]

    def _mover(self):
        asked = (p for p in self._everyone if p.scene and p.scene.question and not p.scene.autoplay)
        return next(asked, None)

    def _launch(self, name, entrance, flags):
        computer = Computer(self, len(self.computers))
        computer.owner = Person(computer, name)
        computer.players, computer.entrance = [computer.owner], entrance
        computer.flags = {"always_ready": False} | flags
        computer.kept_seats = flags.get("phones", ())
        self.computers.append(computer)
        computer.launch()
        self.wait_until(lambda: computer.scene or self._refusal)
        if refusal := self._refusal:
            self._refusal = None
            raise refusal
        return computer.owner


def names(scene):
    return [player and player.name for player in scene.players]


def kinds(scene):
    return [player.kind for player in scene.players]


def codes(scene):
    return [notice.code for notice in scene.notices]


def is_over(scene):
    return scene.phase == "over"


def is_full_lobby(scene):
    return scene.phase == "lobby" and None not in scene.players
