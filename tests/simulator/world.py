"""One evening from one seed: faults for a while, then a sound network, and the game must end."""

from collections import Counter
from functools import partial
from random import Random

from hand_p2p.game.terms import RULES_VERSION, Terms
from hand_p2p.peer.scene_building import scene_of
from hand_p2p.rules.house import VARIANTS, make_rules
from hand_p2p.rules.intents import Admit, Again, Drop, Rejoin
from hand_p2p.rules.moves import Play
from hand_protocol.crypto.secret import Secret
from hand_protocol.log.encoding import pack
from hand_protocol.log.roster import Charter, Holder, computers
from tests.simulator import faults
from tests.simulator.cheat import Cheat
from tests.simulator.coalition import Coalition, Rogue
from tests.simulator.computer import Computer
from tests.simulator.network import Network
from tests.simulator.promises import require
from tests.simulator.referee import Referee, sit_together

ENDING_SECONDS_MAX = 600
PATIENCE_SECONDS = 60
HEALED_DROP_AFTER_SECONDS = 45


class World:
    def __init__(self, seed, weights=faults.WEIGHTS, *, adversary=False):
        self.random = random = Random(seed)
        self.network = Network(random)
        self.counts = self.network.counts
        self.referee = Referee(self)
        self.is_healed = self.has_restored = False
        self.keep_off_until = {}
        self._weights = weights
        self._fault_seconds = random.uniform(20, 60)
        # Players who never lay down run the stock out, which brings a new one from the fire.
        self.carelessness = 1.0 if random.random() < 0.05 else 0.25

        kinds = [Computer] * random.choice([2, 3, 3, 3, 3, 4, 4, 5])
        if adversary:
            for index in random.sample(
                range(len(kinds)), random.randint(1, min(3, len(kinds) - 1))
            ):
                kinds[index] = Rogue
        elif faults.cheat in weights and random.random() < 0.3:
            kinds[random.randrange(len(kinds))] = Cheat
        outsiders = [Computer] * (random.random() < 0.3)
        self.computers = [
            kind(self, index, Secret(random.randbytes(32)))
            for index, kind in enumerate(kinds + outsiders)
        ]
        self.players = self.computers[: len(kinds)]
        for outsider in self.computers[len(kinds) :]:
            outsider.newcomer_name = random.choice([None, "Newcomer"])
        impatient = random.random() < 0.6
        for player in self.players:
            player.drop_after_seconds = random.uniform(0, 6) if impatient else None
        self.charter = self._charter()
        rogues = [computer for computer in self.computers if isinstance(computer, Rogue)]
        self.coalition = Coalition(self, rogues) if rogues else None

    def run(self):
        """The counts of what happened. Raises `BrokenPromise`."""
        network = self.network
        network.mischief = self.random.choice([0, 0.02, 0.1])
        for computer in self.computers:
            computer.launch()
        if self.coalition:
            self.coalition.start()
        network.after(self.random.uniform(0, 2), self._go_wrong)
        network.after(1, self._answer_questions)
        network.run_until(self._fault_seconds)
        self._heal()
        ended = network.run_until(network.now + ENDING_SECONDS_MAX, self._has_ended)
        require(ended, "the game ends once the network is sound")
        self._check_the_end()
        return self.counts

    def anyone(self):
        return self.random.choice(self.computers)

    def computer_with(self, key):
        """A key that the coalition made up goes by its first member."""
        found = (computer for computer in self.computers if computer.secret.key == key)
        return next(found, None) or self.coalition.members[0]

    def secret_of(self, key):
        made_up = self.coalition.secrets if self.coalition else {}
        return made_up.get(key) or self.computer_with(key).secret

    def note_most(self, what, count):
        self.counts[f"most {what}"] = max(self.counts[f"most {what}"], count)

    def thinking_time(self):
        return 0.01 if self.is_healed else self.random.expovariate(3)

    def discard(self, view):
        return Play(False, (), self.random.choice(view.hand))

    def crashed(self, computer):
        self.counts["crashes"] += 1
        seconds = self.random.choice([0.1, 1, 12]) * self.random.random()
        self.network.after(seconds, lambda: self.relaunch(computer))

    def relaunch(self, computer):
        if self.network.now >= self.keep_off_until.get(computer, 0):
            computer.launch()

    def _charter(self):
        random = self.random
        roster = [Holder.run_by(c.secret, f"Player {c.index}", "person") for c in self.players]
        rogues = [player for player in self.players if isinstance(player, Rogue)]
        if len(roster) < 5 and random.random() < (0.8 if rogues else 0.3):
            server = random.choice(self.players + rogues * 3).secret
            kind = random.choice(["bot", "phone"])
            level = "normal" if kind == "bot" else ""
            extra = Holder.run_by(server, "Extra", kind, b"extra", level)
            roster.insert(random.randrange(len(roster) + 1), extra)
        variant = random.choice([v for v in VARIANTS if v != "partners" or len(roster) == 4])
        house = {"minimum": random.choice([0, 0, 30, 51]), "reshuffles": 1}
        rounds = 1 if self.carelessness == 1 else random.choice([1, 2])
        terms = Terms(RULES_VERSION, make_rules(variant, house, rounds), True)
        return Charter(random.randbytes(32), tuple(roster), pack(terms))

    def _go_wrong(self):
        if not self.is_healed:
            (fault,) = self.random.choices(list(self._weights), list(self._weights.values()))
            if fault is not faults.cheat:
                self.counts[f"faults: {fault.__name__.replace('_', ' ')}"] += 1
            fault(self)
            self.network.after(self.random.expovariate(1 / 4), self._go_wrong)

    def _heal(self):
        self.is_healed = True
        self.network.heal()
        for computer in self.computers:
            computer.fuse, computer.drop_after_seconds = None, HEALED_DROP_AFTER_SECONDS
            computer.run(lambda match: match.replica.agreement.drop({}))
            self.relaunch(computer)

    def _answer_questions(self):
        """As people would, from what their screens show."""

        def answer(computer, match):
            seat = match.seat_with(b"")
            scene = scene_of(match, seat)
            if seat is None:
                return
            people = computers(match.chain.roster).items()
            cheats = {at for key, at in people if not self.computer_with(key).is_honest}
            if scene.phase == "forked" or (scene.phase == "over" and self.coalition):
                match.act(seat, Again())
            if self.network.now > self._fault_seconds + PATIENCE_SECONDS and cheats - {seat}:
                # A cheat may stall. Nobody honest is voted out, for that would hide our own bugs.
                match.act(seat, Drop(tuple(cheats.union(scene.missing) - {seat})))
            elif scene.left_behind_by and self.random.random() < (0.1 if self.coalition else 0.7):
                self.referee.seats.note_rejoin(computer)
                match.act(seat, Rejoin())
            elif scene.left_behind_by:
                match.act(seat, Drop(scene.left_behind_by))
            elif self.is_healed and scene.missing:
                match.act(seat, Drop(scene.missing))
            for vote in scene.votes:
                if vote.about == "admit" and seat not in vote.agreed:
                    match.act(seat, Admit(vote.seats[0]))

        for computer in self.computers:
            computer.run(partial(answer, computer))
        self.network.after(self.random.uniform(2, 6), self._answer_questions)

    def _present(self):
        return [c for c in self.computers if c.is_honest and not c.is_gone]

    def _has_ended(self):
        return all(self._is_done(computer) for computer in self._present())

    def _is_done(self, computer):
        match = computer.match
        if match is None:
            return False
        if match.next_table.charter:
            return True
        # Against a coalition the players go on to agree on a rematch.
        if match.is_over and not (self.coalition and match.replica.reseating.is_seated):
            return True
        # With no seat, and nobody left at the table that it follows, it has nothing to wait for.
        seated = [self.computer_with(key) for key in computers(match.chain.roster)]
        return computer not in seated and not any(
            c.is_honest
            and c.match
            and c.match.replica.reseating.is_seated
            and not c.match.next_table.charter
            for c in seated
        )

    def _check_the_end(self):
        finished = [c for c in self._present() if c.match.is_over and not c.match.replica.is_forked]
        for one in finished:
            for other in finished:
                # A coalition may still be adding reseats that change nothing, after the end.
                short, long = sorted((one.disk.log, other.disk.log), key=len)
                same = long.startswith(short) if self.coalition else long == short
                require(same or not sit_together(one, other), "the same bytes on every node")
        for computer in {c.disk.log: c for c in finished}.values():
            self.referee.check_saved_log(computer)
            self.counts["games finished and verified"] += 1
            self.counts += _reseats_in(computer.match.chain)
        moved_on = any(c.match.next_table.charter for c in self._present())
        self.counts["new tables after a fork or a false start"] += moved_on


def _reseats_in(chain):
    counts = Counter()
    for past in chain.reseats:
        changes = [
            new for old, new in zip(past.before, past.reseat.roster, strict=True) if old != new
        ]
        counts["reseats"] += 1
        counts["reseats: stop early"] += past.reseat.stop
        counts["reseats: no change"] += not changes and not past.reseat.stop
        counts["reseats: a bot takes over"] += any(new.kind == "bot" for new in changes)
        counts["reseats: a seat is closed"] += any(new.kind == "closed" for new in changes)
        counts["reseats: a person sits down"] += any(new.kind == "person" for new in changes)
    return counts
