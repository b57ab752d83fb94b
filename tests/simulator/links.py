"""Links between computers, as the node's TLS and handshake would make them."""

import itertools

from hand_p2p.peer.events import Arrived, Frame, LinkClosed, LinkOpened, Visited, VisitFailed
from hand_p2p.peer.messages.lobby import Start
from hand_p2p.peer.messages.seats import Lobby
from hand_p2p.rules.refusal import Refusal
from hand_protocol.log.encoding import pack
from hand_protocol.sync.handshake import LINK_VERSION, Refused, read
from hand_protocol.sync.presence import SILENCE_SECONDS

CONNECT_SECONDS = 0.03
GIVE_UP_SECONDS = 3.0
CODE = "482193"
ANSWERS = (b"lobby", b"start")  # Their tags, which begin at the third byte.


class End:
    """One computer's end of a link. It lasts no longer than that computer's launch."""

    def __init__(self, computer, number, table):
        self.computer, self.number, self.table = computer, number, table
        self.launch = computer.launches
        self.other = None
        self.is_visit = False  # It has asked with the code, and had no answer yet.
        self.heard_at = computer.world.network.now
        computer.ends[number] = self

    @property
    def is_open(self):
        return self.computer.ends.get(self.number) is self


class Links:
    def __init__(self, world):
        self._world, self._network = world, world.network
        self._numbers = itertools.count()

    def dial(self, caller, order):
        ours = order.membership

        def connect(callee):
            theirs = callee.tables.get(ours.table)
            linked = any(e.other.computer is callee and e.table == ours.table for e in caller.open)
            if not linked and theirs and self._know_each_other(ours, theirs):
                near, far = self._join(caller, callee, ours.table)
                caller.post(LinkOpened(near.number, ours.table, theirs.secret.key))
                callee.post(LinkOpened(far.number, ours.table, ours.secret.key))

        self._world.counts["addresses dialled"] += len(order.addresses)
        caller.after(CONNECT_SECONDS, lambda: [*map(connect, self._reach(caller, order.addresses))])

    def visit(self, caller, order):
        def connect():
            reached = self._reach(caller, order.addresses)
            if reached and order.code not in ("", CODE):
                caller.post(VisitFailed(Refusal("wrong_code")))
            elif reached:
                near, far = self._join(caller, self._world.random.choice(reached), None)
                near.is_visit = True
                far.computer.post(Arrived(far.number, order.arrive))
            else:
                failure = VisitFailed(Refusal("table_unreachable"))
                caller.after(GIVE_UP_SECONDS, lambda: caller.post(failure))

        caller.after(CONNECT_SECONDS, connect)

    def barge_in(self, rogue, victim, table):
        """A link from a computer that runs none of the product."""
        near, far = self._join(rogue, victim, table)
        victim.post(LinkOpened(far.number, table, rogue.secret.key))
        return near

    def send(self, end, frame):
        far, sender = end.other, end.computer

        def arrive():
            # What a computer sent just before it went down may still come, or late, or never.
            fate = "come" if sender.is_on and sender.launches == end.launch else sender.last_words
            if fate == "come":
                self._receive(far, frame)
            elif fate == "late":
                self._network.after(
                    self._world.random.uniform(1, 8), lambda: self._receive(far, frame)
                )

        # The lobby relies on the order of a link. Play must not, so its frames get mixed up.
        self._network.carry(sender.index, far.computer.index, arrive, in_order=end.table is None)

    def close(self, end, refusal=""):
        pair = end.computer.index, end.other.computer.index
        if refusal and end.table is None and not end.other.is_visit:
            self.send(end, pack(Refused(LINK_VERSION, refusal)))
        self._lose(end)
        self._network.carry(*pair, lambda: self._lose(end.other, refusal), in_order=True)

    def _know_each_other(self, ours, theirs):
        return ours.secret.key in theirs.computers and theirs.secret.key in ours.computers

    def _reach(self, caller, addresses):
        return [
            other
            for other in self._world.computers
            if other.address in addresses
            and other is not caller
            and other.is_reachable
            and (caller.index, other.index) not in self._network.blocked
        ]

    def _join(self, caller, callee, table):
        near, far = (End(computer, next(self._numbers), table) for computer in (caller, callee))
        near.other, far.other = far, near
        self._watch(near)
        self._watch(far)
        self._world.counts["links made"] += 1
        return near, far

    def _receive(self, end, frame):
        if not end.is_open:
            return
        end.heard_at = self._network.now
        if end.is_visit and not frame[2:].startswith(ANSWERS):
            self.close(end)  # The answer was lost, which on a real link means that the link was.
        elif end.is_visit:
            end.is_visit = False
            end.computer.post(Visited(end.number, read(frame, Lobby | Start)))
        else:
            end.computer.post(Frame(end.number, frame))

    def _watch(self, end):
        if end.is_open and self._network.now >= end.heard_at + SILENCE_SECONDS:
            self.close(end)
        elif end.is_open:
            self._network.at(end.heard_at + SILENCE_SECONDS, lambda: self._watch(end))

    def _lose(self, end, refusal=""):
        if end.is_open:
            del end.computer.ends[end.number]
            failure = VisitFailed(Refusal(refusal or "table_unreachable"))
            end.computer.post(failure if end.is_visit else LinkClosed(end.number))
