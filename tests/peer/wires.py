"""Computers joined each to each by a perfect network, on which time passes only when told to."""

from collections import defaultdict, deque
from contextlib import nullcontext

from msgspec.structs import replace

from hand_p2p.bots.levels import choose_move
from hand_protocol.reseat.wishes import Wishes
from hand_protocol.sync.effects import Send


class Wires:
    def __init__(self, circle, following="by_rule"):
        self.matches = {seat: circle.match(seat) for seat in range(len(circle.secrets))}
        self.wishes = defaultdict(lambda: Wishes(following=following))
        self.now = 0.0
        self.heard = bytearray()
        self.working_for = lambda seat: nullcontext()
        for seat, match in self.matches.items():
            for other in self.matches.keys() - {seat}:
                match.replica.connect(other, self.now)

    def wish(self, seat, **wishes):
        self.wishes[seat] = replace(self.wishes[seat], **wishes)

    def wish_to_drop(self, seat, unwanted):
        holder = self.matches[seat].chain.charter.roster[unwanted]
        self.wish(seat, drop=frozenset({(holder.computer, True)}))

    def hops(self):
        """Deliver all that has been sent, and yield; again until nothing more is sent."""
        frames = deque(frame for seat in self.matches for frame in self._work(seat))
        while frames:
            for _ in range(len(frames)):
                sender, send = frames.popleft()
                self.heard += send.frame
                with self.working_for(send.link):
                    self.matches[send.link].replica.receive(sender, send.frame, self.now)
                frames += self._work(send.link)
            yield

    def settle(self):
        for _ in self.hops():
            pass

    def play(self, moves):
        for _ in range(moves):
            self.settle()
            match, view = self.asked()
            match.move(view.seat, choose_move(view, "normal"))
        self.settle()

    def asked(self):
        views = ((m, m.view(seat)) for m in self.matches.values() for seat in m.own_seats)
        return next((match, view) for match, view in views if view.ask)

    def _work(self, seat):
        match = self.matches[seat]
        with self.working_for(seat):
            while match.work(self.now, self.wishes[seat]):
                pass
        effects = match.replica.effects()
        for effect in effects:
            self._note(effect)
        return [(seat, e) for e in effects if isinstance(e, Send) and e.link in self.matches]

    def _note(self, effect):
        pass
