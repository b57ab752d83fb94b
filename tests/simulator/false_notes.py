"""What a coalition says of its people, and of other people's."""

from hand_p2p.peer.motions import NO, Ballot, Motion
from hand_p2p.peer.votes.notes import (
    ComputerNote,
    NextTableNote,
    NotesFrame,
    PersonNote,
    SignedNote,
)
from hand_p2p.peer.votes.topics import TOPICS
from hand_protocol.log.encoding import pack
from tests.simulator.links import CODE


class FalseNotes:
    def __init__(self, coalition):
        self.coalition, self.random = coalition, coalition.random
        self._count = 0

    def tell_anything(self, chain, key):
        random, seats = self.random, range(len(chain.roster))
        people = tuple(
            PersonNote(
                seat,
                random.choice(["here", "away", "left"]),
                random.choice(["", "asked", "auto", "cover"]),
                handover=random.choice([0, 0, 123]),
                ballots=tuple(self._any_ballot(chain) for _ in range(random.randrange(4))),
            )
            for seat in random.sample(seats, random.randrange(len(seats)))
        )
        queue = tuple(random.sample([holder.name for holder in chain.roster] + ["Nobody", ""], 2))
        code = random.choice(["", CODE, "000000"])
        next_table = NextTableNote(self._next_key(key), random.choice(chain.roster).computer, code)
        self.tell(key, ComputerNote(people, queue, self.coalition.dice(0.5), next_table))

    def tell_of_lobby(self, key):
        next_table = NextTableNote(self._next_key(key), key, CODE)
        self.tell(key, ComputerNote(was_host=True, next_table=next_table))

    def tell(self, key, note):
        coalition, self._count = self.coalition, self._count + 1
        said = (key[:16], self._count, pack(note))
        signature = coalition.secrets[key].sign("people", coalition.table, *said)
        victims = [c for c in coalition.world.computers if c.is_honest]
        coalition.tell(victims, NotesFrame((SignedNote(key, *said, signature),)))

    def _next_key(self, key):
        return self.coalition.secrets[key].derive("next").key

    def _any_ballot(self, chain):
        random, seats = self.random, range(len(chain.roster) + 1)
        named = tuple(sorted(random.sample(seats, random.randrange(3))))
        motion = Motion(random.choice(TOPICS).name, named, random.choice(["", "", "Nobody"]))
        return Ballot(motion, random.choice(["yes", "yes", "close", "stay", NO]))
