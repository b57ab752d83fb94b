"""One friend who will press anything to peek or to win.

They have the code, an unchanged program, any number of browsers and perhaps a laptop, and they can
reach any screen that is shared. They never learn another's PIN, since those begin with a 9.
"""

from functools import partial

from hand_p2p.peer.events import ScreenSeen
from hand_p2p.peer.motions import NO
from hand_p2p.peer.people.person import OWN_SCREEN
from hand_p2p.peer.votes.topics import TOPICS
from hand_p2p.rules import intents
from hand_p2p.rules.moves import Draw
from tests.simulator import faults
from tests.simulator.player import Player

BROWSERS_MAX = 8
PINS = ["", "0000", "1234", "١٢٣٤", "12"]
FRIENDLY_FAULTS = {faults.lock_a_phone: 8, faults.crash: 0.3, faults.bring_a_phone: 0.3}


class Friend:
    def __init__(self, world):
        self.world, self.random = world, world.random
        guests = [computer for computer in world.players if computer is not world.host]
        self.laptop = self.random.choice(guests) if guests else None
        self.honest_computers = [c for c in world.players if c is not self.laptop]
        self.pace = self.random.choice([0.5, 2, 5])  # Taps a second.
        self._is_keen_to_stop = self.random.random() < 0.5
        self._screens = []
        if self.laptop:
            self.laptop.owner.is_honest = False
            self._screens.append(self.laptop.owner)
        else:
            self._open_browser(world.host, wants_seat=True)

    def tap(self):
        if self.world.is_healed:
            return
        deeds = [self._press, self._open_another, self._close, self._move_on, self._unplug]
        deeds += [self._share_a_screen, self._pause_and_resume]
        (deed,) = self.random.choices(deeds, [30, 2, 1, 0.5, 0.3, 1, 0.1])
        deed()

    def go_quiet(self):
        """Their browsers are closed for good, and the others must finish the game."""
        for player in self._screens:
            player.is_locked = player.screen != OWN_SCREEN
            player.wants_seat = False

    def _open_browser(self, computer, *, wants_seat=False):
        player = Player(computer, f"Friend {len(self._screens)}", "1234", is_honest=False)
        player.wants_seat = wants_seat
        computer.players.append(player)
        self._screens.append(player)
        return player

    def _open_another(self):
        if len(self._screens) < BROWSERS_MAX:
            self._open_browser(self.random.choice(self.world.players))

    def _close(self):
        player = self.random.choice(self._screens)
        if player.screen != OWN_SCREEN:
            player.is_locked = not player.is_locked

    def _press(self):
        player = self.random.choice(self._screens)
        if player.scene and not player.is_locked:
            intent = self._anything(player.scene)
            self.world.counts[f"friend: {type(intent).__name__}"] += 1
            player.intend(intent)

    def _anything(self, scene):
        random = self.random
        seat, other = (random.randrange(len(scene.players) + 1) for _ in range(2))
        name = random.choice([*scene.names_in_use, "Friend", "Another"])
        name, pin = random.choice([name, name.upper(), f" {name}"]), random.choice(PINS)
        at_door = [intents.SitDown(name, pin)] * 3 + [intents.AskForHandover(name, pin)] * 2
        at_door += [intents.Look(random.random() < 0.5), intents.ChoosePin(pin)]
        in_lobby = [intents.Ready(False), intents.Rename(name), intents.AddBot()]
        in_lobby += [intents.Unseat(seat), intents.SwapSeats(seat, other)]
        in_lobby += [intents.GiveSeat(name, seat)]
        at_table = [intents.Autoplay(random.choice([None, "easy"])), intents.TakeHint(), Draw()]
        at_table += [intents.Say("hello"), intents.KeepWork(b"mine")]
        at_table += [intents.Leave()] if random.random() < 0.1 else []
        weights = [6, 1, 1, 1] if scene.person is None else [0.3, 0.5, 2, 8]
        (kind,) = random.choices([at_door, in_lobby, at_table, self._votes(scene, seat)], weights)
        return random.choice(kind)

    def _votes(self, scene, seat):
        random = self.random
        answer = random.choice(["yes"] * 6 + ["close", "stay", NO, ""])
        motions = [*scene.proposals, *(poll.motion for poll in scene.polls)]
        offered = [intents.Vote(m.about, answer, m.seats, m.name, m.serial) for m in motions]
        votes = [intents.Vote(random.choice(TOPICS).name, answer, (seat,)), *offered]
        kept = [vote for vote in votes if vote.about != "stop" or self._is_keen_to_stop]
        return kept or [intents.Vote("stop", NO)]

    def _unplug(self):
        """Their laptop leaves the Wi-Fi for long enough to be asked about going on alone."""
        if self.laptop and self.laptop.match:
            others = (c.index for c in self.world.computers if c is not self.laptop)
            pairs = {p for at in others for p in ((at, self.laptop.index), (self.laptop.index, at))}
            faults.block(self.world, pairs, self.random.uniform(8, 25))

    def _pause_and_resume(self):
        for player in self._screens:
            if player.screen == OWN_SCREEN and player.computer.match and self.random.random() < 0.5:
                player.computer.switch_off()
                self.world.network.after(1, player.computer.launch)

    # What the honest do, which gives the friend their chances.

    def _share_a_screen(self):
        """An owner moves to a phone, and leaves the laptop in the middle of the room."""
        computer = self.random.choice(self.honest_computers)
        owner = computer.owner
        if owner.screen == OWN_SCREEN and owner.is_looking and owner.scene.seat is not None:
            owner.intend(intents.ChoosePin("9999"))
            computer.after(0.5, partial(self._take_to_phone, owner))

    def _take_to_phone(self, owner):
        if owner.screen == OWN_SCREEN and owner.scene and owner.scene.person is None:
            owner.pin, owner.screen = "9999", owner.new_browser()
            owner.reconnect()
            shared = Player(owner.computer, "The shared screen", is_honest=False)
            owner.computer.players.append(shared)
            self._screens.append(shared)
            self.world.counts["friend: screens shared"] += 1

    def _move_on(self):
        """Someone goes on in another browser."""
        phones = [p for c in self.honest_computers for p in c.people if p.is_honest and p.pin]
        for phone in self.random.sample(phones, min(len(phones), 1)):
            if phone.scene.seat is not None and not phone.scene.notices:
                phone.computer.post(ScreenSeen(phone.screen, "closed"))
                phone.change_browser()
