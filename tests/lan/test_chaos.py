"""Real processes under seeded kills, sleeps, loss, splits and slow processors.

`HAND_P2P_LONG=1 uv run pytest tests/lan/test_chaos.py -n 2` plays thirty games.
"""

import signal
import threading
import time
from pathlib import Path
from random import Random

import pytest

from tests.conftest import LONG
from tests.lan.network import eventually
from tests.lan.players import Player, sit_down
from tests.lan.test_splits import starve

pytestmark = pytest.mark.skipif(not LONG, reason="only with HAND_P2P_LONG=1")

FAULTS = 4


class Evening:
    def __init__(self, lan, seed):
        self.lan, self.random = lan, Random(seed)
        self.flags = ("--drop-after", self.random.choice([2, 5])) if seed % 3 else ()
        computers = [lan.computer() for _ in range(self.random.randint(3, 5))]
        self.players = sit_down(computers, *self.flags, rounds=2)
        self.was_asked = False

    def pass_time(self, seconds):
        """People make a move now and then. They never meld, so no game ends before the faults."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for player in self.players:
                if player.question and not player.ended:
                    player.answer()
            time.sleep(1.5)

    def kill(self, player):
        player.kill()
        self.pass_time(self.random.uniform(0, 9))
        self.players[self.players.index(player)] = Player(player.computer, "resume", *self.flags)

    def sleep(self, player):
        player.process.send_signal(signal.SIGSTOP)
        self.pass_time(self.random.uniform(3, 12))
        player.process.send_signal(signal.SIGCONT)

    def lose_packets(self, player):
        player.computer.filter("inet", "input", "numgen random mod 100 < 30 drop")
        self.pass_time(self.random.uniform(5, 10))
        player.computer.run("nft", "delete", "table", "inet", "faults")

    def split(self, _):
        side = self.random.sample(self.players, self.random.randint(1, len(self.players) // 2))
        self.lan.split_off(*(player.computer for player in side))
        self.pass_time(self.random.uniform(6, 16))
        self.lan.heal()

    def slow_down(self, player):
        done = threading.Event()
        (starving := threading.Thread(target=starve, args=(player.process, done))).start()
        self.pass_time(self.random.uniform(5, 10))
        done.set()
        starving.join()


@pytest.mark.parametrize("seed", range(30))
def test_players_who_end_connected_end_with_one_log_or_were_asked(lan, seed, record_property):
    evening = Evening(lan, seed)
    kinds = [evening.kill, evening.sleep, evening.lose_packets, evening.split, evening.slow_down]
    for player in evening.players:
        player.expect("view")
    for fault in evening.random.choices(kinds, k=FAULTS):
        record_property("fault", fault.__name__)
        fault(evening.random.choice(evening.players))
        evening.pass_time(evening.random.uniform(0, 2))

    players = evening.players
    time.sleep(10)  # For parted sides to meet, before bots race to the end of each game.
    for player in players:
        if player.events("left_behind") and not player.ended and evening.random.random() < 0.7:
            player.send("rejoin")
            time.sleep(4)
    for player in players:
        if player.ended:  # Bots that took the seats of the others may have finished its game.
            assert player.events("over"), player.errors
        else:
            player.send("autoplay", level="normal")

    def has_settled(player):
        return player.events("over") or player.events("left_behind")

    eventually(lambda: all(map(has_settled, players)), seconds=240)
    unasked = [player for player in players if not player.events("left_behind")]
    record_property("asked", len(players) - len(unasked))
    record_property("reseats", max(len(player.events("reseat")) for player in players))
    assert len({Path(player.expect("over")["file"]).read_bytes() for player in unasked}) <= 1
    assert not any("Traceback" in line for player in players for line in player.errors)
    assert not any(player.events("cheat") for player in players)
