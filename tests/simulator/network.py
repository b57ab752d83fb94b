"""A clock, and a network that delays, reorders, repeats and loses frames."""

import heapq
import itertools
from collections import Counter


class Network:
    def __init__(self, random):
        self.random = random
        self.now = 0.0
        self.counts = Counter()
        self.blocked = set()  # Pairs of a sender and a receiver.
        self.lagging = {}  # The same, with the seconds that their frames take.
        self.mischief = 0.0  # The chance that a frame is held back, and that it is repeated.
        self._events = []
        self._order = itertools.count()
        self._last_arrival = {}

    def after(self, seconds, action):
        self.at(self.now + seconds, action)

    def at(self, moment, action):
        heapq.heappush(self._events, (max(moment, self.now), next(self._order), action))

    def run_until(self, moment, done=lambda: False):
        while self._events and self._events[0][0] <= moment:
            self.now, _, action = heapq.heappop(self._events)
            action()
            if done():
                return True
        self.now = moment
        return done()

    def carry(self, sender, receiver, deliver, *, in_order=False):
        pair, random = (sender, receiver), self.random
        if pair in self.blocked:
            self.counts["frames lost"] += 1
            return
        delay = random.uniform(0.001, 0.02) + self.lagging.get(pair, 0)
        arrival = max(self.now + delay, self._last_arrival.get(pair, 0) + 1e-6)
        if not in_order and random.random() < self.mischief:
            self.counts["frames reordered"] += 1
            arrival += random.expovariate(2)
        else:
            self._last_arrival[pair] = arrival
        self.at(arrival, deliver)
        if not in_order and random.random() < self.mischief:
            self.counts["frames repeated"] += 1
            self.after(arrival - self.now + random.expovariate(2), deliver)

    def heal(self):
        self.blocked.clear()
        self.lagging.clear()
        self.mischief = 0.0
