"""The next table is the one that its players offered, whoever writes its charter."""

import pytest
from msgspec.structs import replace

from hand_p2p.game.fold import start_chain
from hand_p2p.peer.play.next_table import Offer
from hand_p2p.rules.intents import Again
from hand_p2p.rules.sheet import Row
from hand_protocol.crypto.secret import Secret
from hand_protocol.log.encoding import pack, unpack
from hand_protocol.log.roster import Charter, Holder
from hand_protocol.sync.messages import Accuse
from tests.game.circle import NAMES, Circle
from tests.peer.rig import Rig

pytestmark = pytest.mark.usefixtures("remembered_arithmetic")

WRITER = Secret(bytes(32))
ALI = Holder.run_by(WRITER, "Ali", "person")
PUPPET = Secret(bytes([1]) * 32)


def offered(rig, seat):
    return dict(unpack(rig.matches[seat].replica.offer, Offer).holders)[seat]


def bot(seat, name=None):
    return Holder.run_by(WRITER, name or NAMES[seat], "bot", b"salt", "normal")


def wanting_another(rig):
    rig.beat(0)
    for seat, match in rig.matches.items():
        match.act(seat, Again())
    rig.wait(1, beating=[0])
    return rig


def write(rig, roster, **terms):
    charter = Charter(bytes(32), roster, replace(rig.chain.fold.terms, **terms).encode())
    rig.beat(0, offer=pack(Offer(((0, roster[0]),), charter)))
    return charter


REMATCHES = {
    "as offered": lambda mona, salma: (ALI, mona, salma),
    "a puppet": lambda mona, salma: (ALI, mona, Holder.run_by(PUPPET, NAMES[2], "person")),
    "a bot for a present friend": lambda mona, salma: (ALI, mona, bot(2)),
    "a closed seat": lambda mona, salma: (ALI, mona, salma.closed()),
    "a friend's name": lambda mona, salma: (replace(ALI, name=NAMES[2]), mona, salma),
}


@pytest.mark.parametrize("how", REMATCHES)
def test_a_rematch_seats_everyone_as_they_offered(how):
    rig = wanting_another(Rig(Circle(seats=3).until("commit").reseat(stop=True), honest=[1, 2]))
    charter = write(rig, REMATCHES[how](offered(rig, 1), offered(rig, 2)))
    assert (rig.first.next_table.charter == charter) == (how == "as offered")
    # The honest players go on together, with or without its writer.
    assert {match.next_table.charter.roster[1:] for match in rig.matches.values()} == {
        (offered(rig, 1), offered(rig, 2))
    }


def forked(circle, honest):
    rig = Rig(circle, honest)
    rig.tell(0, Accuse((circle.sign(2, "draw", b""), circle.sign(2, "draw", b"x"))))
    return rig


INVENTED = Row(0, False, (-30, 900, 0), (-30, 900, 0))
CARRIED = {
    "as played": lambda rows: rows,
    "one more": lambda rows: (*rows, INVENTED),
    "another": lambda rows: (INVENTED,),
    "one fewer": lambda rows: (),
}


@pytest.mark.parametrize("how", CARRIED)
def test_after_a_fork_only_the_rounds_that_were_played_are_carried(how):
    circle = Circle(seats=3, rounds=3, house={"minimum": 0}).until("commit", rounds=1)
    rig, rows = wanting_another(forked(circle, honest=[1])), circle.table.game.sheet.rows
    charter = write(rig, (ALI, offered(rig, 1), bot(2)), carried=CARRIED[how](rows))
    assert (rig.first.next_table.charter == charter) == (how == "as played")
    assert start_chain(rig.first.next_table.charter).fold.game.sheet.rows == rows


def test_a_writer_who_is_a_scoring_behind_fetches_that_round_and_carries_it():
    circle = Circle(seats=3, rounds=3, house={"minimum": 0}).until("open")
    behind = forked(circle, honest=[0]).first
    rig = forked(circle.step(), honest=[1])
    rig.matches[0] = behind
    rig.wait(2)
    for seat, match in rig.matches.items():
        match.act(seat, Again())
    rig.wait(2)
    (charter,) = {match.next_table.charter for match in rig.matches.values()}
    assert behind.chain.fold.game.sheet.rows == ()
    assert start_chain(charter).fold.game.sheet.rows == circle.table.game.sheet.rows
