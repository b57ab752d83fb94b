"""One evening from one seed: faults for a while, then a sound network, and the game must end."""

from collections import Counter
from random import Random

from hand_p2p.game.fold import start_chain
from hand_p2p.peer.advert import Nearby
from hand_p2p.peer.events import Surroundings
from hand_p2p.peer.options import Host, Join, Setup, Watch
from hand_p2p.rules.house import HOUSE_VALUES, VARIANTS, make_rules
from hand_p2p.rules.intents import AddBot, Admit, Again, Cover, Drop, Rejoin, SwapSeats
from hand_p2p.rules.moves import Play
from hand_protocol.crypto.secret import Secret
from hand_protocol.log.roster import computers
from tests.simulator import faults
from tests.simulator.cheat import Cheat
from tests.simulator.coalition import Coalition, Rogue
from tests.simulator.computer import PORT, Computer
from tests.simulator.links import Links
from tests.simulator.network import Network
from tests.simulator.promises import require
from tests.simulator.referee import Referee, sit_together

CODE = "482193"
TOO_LATE = ("lobby_gone", "no_bot_seat", "table_unreachable")
LOBBY_SECONDS_MAX = 10
ENDING_SECONDS_MAX = 600
PATIENCE_SECONDS = 60
HEALED_DROP_AFTER_SECONDS = 45


class World:
    def __init__(self, seed, weights=faults.WEIGHTS, *, adversary=False):
        self._seed = seed
        self.random = random = Random(seed)
        self.network = Network(random)
        self.counts = self.network.counts
        self.links = Links(self)
        self.referee = Referee(self)
        self.is_healed = self.has_restored = False
        self.keep_off_until = {}
        self._keys = {}  # For each computer key, whose it is and its secret.
        self._seen = {}
        self._tables_to_leave = set()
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
        self.computers = [kind(self, index) for index, kind in enumerate(kinds + outsiders)]
        self.players = self.computers[: len(kinds)]
        self.host = random.choice(self.players)
        impatient = random.random() < 0.6
        for player in self.players:
            player.drop_after_seconds = random.uniform(0, 6) if impatient else None
        rogues = [computer for computer in self.computers if isinstance(computer, Rogue)]
        self.coalition = Coalition(self, rogues) if rogues else None
        self._lay_plans(rogues)

    def gather(self):
        network = self.network
        network.mischief = self.random.choice([0, 0.02, 0.1])
        self.host.launch()
        for player in self.players:
            network.after(self.random.uniform(0, 0.5), player.launch)
        self._every(lambda: 0.1, self._look_at_lobbies)
        self._every(lambda: 1, self._spread_adverts)
        self._every(lambda: 1, self.referee.check_parted)

    def run(self):
        """The counts of what happened. Raises `BrokenPromise`."""
        network = self.network
        self.gather()
        if not self._has_rough_lobby:
            seated = network.run_until(
                LOBBY_SECONDS_MAX, lambda: all(p.secret for p in self.players)
            )
            require(seated, "a full lobby starts")
        if self.coalition:
            self.coalition.start()
        network.after(self.random.uniform(0, 0.5 if self._has_rough_lobby else 2), self._go_wrong)
        self._every(lambda: self.random.uniform(2, 6), self._answer_questions)
        network.run_until(self._fault_seconds)
        self._heal()
        self._play_to_the_end()
        if self._wants_rematch:
            self._play_again()
        return self.counts

    def anyone(self):
        return self.random.choice(self.computers)

    def computer_with(self, key):
        """A key that the coalition made up goes by its first member."""
        return self._keys[key][0] if key in self._keys else self.coalition.members[0]

    def secret_of(self, key):
        return self._keys[key][1] if key in self._keys else self.coalition.secrets[key]

    def surroundings(self, computer):
        others = (c for c in self.computers if c is not computer and c.advert and self._has_mdns)
        reached = (c for c in others if (c.index, computer.index) not in self.network.blocked)
        nearby = tuple(Nearby(c.advert, (c.address,)) for c in reached)
        return Surroundings(code=CODE, port=PORT, addresses=(computer.address,), nearby=nearby)

    def note_secret(self, computer, secret):
        self._keys[secret.key] = (computer, secret)

    def note_seat(self, computer, seat):
        computer.secret = Secret(seat.secret)
        # Its key for the next table is in its offer before it has sat down there.
        self.note_secret(
            computer, computer.secret.derive("sequel", start_chain(seat.charter).table)
        )
        if computer is self.host and len(computer.disk.games) == 1:
            for outsider in self.computers[len(self.players) :]:
                self.network.after(self.random.uniform(0, 3), outsider.launch)

    def turned_away(self, computer, refusal):
        self.counts[f"turned away: {refusal.code}"] += 1
        computer.switch_off()
        computer.is_gone = self.host.secret is not None
        self.network.after(1, lambda: self.relaunch(computer))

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

    def _lay_plans(self, rogues):
        random, at = self.random, (self.host.address,)
        seats, bots = len(self.players), 0
        if seats < 5 and random.random() < (0.8 if rogues else 0.4):
            seats += 1
            if random.random() < 0.4:
                bots = 1
            else:
                random.choice(self.players + rogues * 3).phones = ("Phone",)
        variant = random.choice([v for v in VARIANTS if v != "partners" or seats == 4])
        house = {"minimum": random.choice([0, 0, 30, 51]), "reshuffles": 1}
        if self._seed % 2:  # Rules version 2.
            drawn = Random(self._seed)
            later = drawn.sample(list(HOUSE_VALUES)[-7:], 3)
            house |= {key: drawn.choice(HOUSE_VALUES[key]) for key in later}
            house |= {"next_dealer": "loser"}
        rules = make_rules(variant, house, 1 if self.carelessness == 1 else random.choice([1, 2]))
        for computer in self.computers:
            late = random.choice([Watch(CODE, at), Join(CODE, at, take_seat=True)])
            computer.entrance = Join(CODE, at) if computer in self.players else late
        self.host.entrance = Host(Setup(rules=rules, seats=seats, bots=bots))
        self._has_mdns = random.random() < 0.7
        self._has_rough_lobby = not rogues and random.random() < 0.2
        self._wants_rematch = not rogues and random.random() < 0.15

    def _every(self, seconds, action):
        self.network.after(seconds(), lambda: (action(), self._every(seconds, action)))

    def _look_at_lobbies(self):
        """A guest whose lobby has gone joins again, and the host moves people about."""
        for computer in self.computers:
            scene = computer.scene
            if scene and scene.phase == "lobby" and self.is_healed:
                computer.asleep.clear()
            computer.mind_phones()
            if scene and scene.phase == "closed" and computer.secret is None:
                self.turned_away(computer, scene.notices[0])
            elif scene and scene.hosting and computer.secret and self.random.random() < 0.02:
                self.counts["seats given to bots between games"] += None in scene.players
                computer.intend(AddBot())
            elif scene and scene.hosting and self.random.random() < 0.3:
                computer.intend(SwapSeats(*self.random.sample(range(len(scene.players)), 2)))

    def _spread_adverts(self):
        for computer in self.computers:
            seen = (computer.launches, self.surroundings(computer))
            if self._seen.get(computer) != seen:
                self._seen[computer] = seen
                computer.post(seen[1])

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
            computer.proof_seconds = min(computer.proof_seconds, 1)
            computer.intend(Drop(()))
            if self.random.random() < 0.7:
                computer.asleep.clear()
            if computer in self.players or self.host.secret:
                self.relaunch(computer)

    def _answer_questions(self):
        for computer in self.computers:
            if computer.match and computer.scene and computer.scene.seat is not None:
                for intent in self._answers(computer, computer.scene):
                    computer.intend(intent)
            elif computer.match and computer.scene and computer.scene.left_behind_by:
                self.referee.seats.note_rejoin(computer)  # With no seat it has nothing to stay for.
                computer.intend(Rejoin())

    def _answers(self, computer, scene):
        """As people would, from what their screens show."""
        people = computers(computer.match.chain.roster).items()
        cheats = {at for key, at in people if not self.computer_with(key).is_honest} - {scene.seat}
        plays_again = self.coalition or scene.table in self._tables_to_leave
        if scene.phase == "forked" or (scene.phase == "over" and plays_again):
            yield Again()
        if self.network.now > self._fault_seconds + PATIENCE_SECONDS and cheats:
            # A cheat may stall. Nobody honest is voted out, for that would hide our own bugs.
            yield Drop(tuple(cheats.union(scene.missing)))
        elif scene.left_behind_by and self.random.random() < (0.1 if self.coalition else 0.6):
            self.referee.seats.note_rejoin(computer)
            yield Rejoin()
        elif scene.left_behind_by:
            yield Drop(scene.left_behind_by)
        elif self.is_healed and scene.missing:
            yield Drop(scene.missing)
        if scene.view and scene.view.turn in set(scene.away) - set(scene.covered):
            self.counts["bots asked to play for a phone"] += 1
            yield Cover(scene.view.turn)
        for vote in scene.votes:
            if vote.about == "admit":
                yield Admit(vote.seats[0])

    def _play_to_the_end(self):
        deadline = self.network.now + ENDING_SECONDS_MAX
        while not all(map(self._is_done, self._present())):
            require(self.network.now < deadline, "the game ends once the network is sound")
            self.network.run_until(self.network.now + 0.25)
        self._check_the_end()

    def _play_again(self):
        seated = [c for c in self._present() if c.match and c.match.own_seats and c.match.is_over]
        self._tables_to_leave = {computer.scene.table for computer in seated}
        for computer in seated:
            computer.asleep.clear()
        self.counts["rematches"] += bool(seated)
        self._play_to_the_end()

    def _present(self):
        return [c for c in self.computers if c.is_honest and not c.is_gone]

    def _is_done(self, computer):
        match = computer.match
        if match is None:  # It may have come too late to the next game's lobby.
            scene = computer.secret and computer.scene
            return bool(scene and scene.phase == "closed" and scene.notices[0].code in TOO_LATE)
        if self.coalition and match.chain.table != self.coalition.table:
            return True  # The coalition does not follow to the next table.
        is_seated = match.replica.reseating.is_seated
        # Against a coalition the players go on to agree on a rematch.
        plays_again = self.coalition or match.chain.table.hex() in self._tables_to_leave
        if match.is_over and not (plays_again and is_seated):
            return True
        # With no seat, and nobody left at the table that it follows, it has nothing to wait for.
        return not is_seated and not any(
            other.is_honest and other.match and other.secret.key == key and other.match.own_seats
            for key in computers(match.chain.roster)
            for other in [self.computer_with(key)]
        )

    def _check_the_end(self):
        finished = [c for c in self._present() if c.match and c.match.is_over]
        finished = [c for c in finished if c.match.chain.length and not c.match.replica.is_forked]
        for one in finished:
            for other in finished:
                # A coalition may still be adding reseats that change nothing, after the end.
                short, long = sorted((one.files.log, other.files.log), key=len)
                same = long.startswith(short) if self.coalition else long == short
                require(same or not sit_together(one, other), "the same bytes on every node")
        for computer in {c.files.log: c for c in finished}.values():
            self.referee.check_saved_log(computer)
            self.counts["games finished and verified"] += 1
            self.counts += _reseats_in(computer.match.chain)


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
        counts["reseats: a phone sits down"] += any(new.kind == "phone" for new in changes)
        counts["reseats: a person sits down"] += any(new.kind == "person" for new in changes)
    return counts
