"""Whatever a peer sends, a match answers with a named error or not at all."""

from contextlib import suppress
from functools import cache

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hand_p2p.peer.play.scene_building import scene_of
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import FRAME_BYTES_MAX, pack, unpack
from hand_protocol.log.entry import Entry, Step
from hand_protocol.log.roster import Holder, Reseat
from hand_protocol.sync.messages import Accuse, Entries, SignedBeat, Status, Steps, Want
from tests.game.circle import Circle
from tests.mutations import mutated

pytestmark = pytest.mark.usefixtures("remembered_arithmetic")


@cache
def played():
    return Circle(seats=3).until("draw", turns=2).reseat(bots=[2]).until("draw")


def before(length):
    circle = Circle(seats=3)
    for data in played().steps[:length]:
        circle.add(unpack(data, Step))
    return circle


def feed(match, frame):
    """The match must go on working and showing scenes, and stay within the limits itself."""
    match.replica.connect(0)
    with suppress(Invalid):
        match.replica.receive(0, frame)
    match.replica.agreement.goes_along = True
    match.work(1.0)
    scene_of(match, match.seat_with(b""))
    assert all(len(getattr(e, "frame", b"")) <= FRAME_BYTES_MAX for e in match.replica.effects())


def status_of(match):
    match.replica.effects()
    match.replica.connect(0)
    return unpack(match.replica.effects()[0].frame, Status)


MID_ROUND = 12


@given(st.binary(max_size=200))
def test_noise_changes_nothing(frame):
    circle = before(1)
    match = circle.match(0)
    feed(match, frame)
    assert (match.chain.head, match.replica.cheats) == (circle.chain.head, {})


@given(st.data())
def test_a_changed_message_convicts_nobody(data):
    circle, step = before(MID_ROUND), unpack(played().steps[MID_ROUND], Step)
    sender = circle.match(1)
    messages = [
        Entries(step),
        Steps(played().chain.head, (step,)),
        Accuse(step[:1]),
        Want(circle.chain.head, (circle.chain.table,)),
        status_of(sender),
        sender.replica.chat.write(circle.secrets[1], 1, bytes(16), "hello"),
    ]
    message = msgpack.unpackb(pack(data.draw(st.sampled_from(messages))))
    match = circle.match(0)
    feed(match, msgpack.packb(data.draw(mutated(message))))
    assert not match.replica.cheats


@given(st.data())
def test_a_signed_payload_of_any_shape_convicts_only_its_author(data):
    length = data.draw(st.integers(0, len(played().steps) - 1))
    circle, honest = before(length), unpack(played().steps[length], Step)[0]
    if honest.kind in ("commit", "draw"):
        payload = data.draw(st.binary(max_size=40))
    else:
        payload = msgpack.packb(data.draw(mutated(msgpack.unpackb(honest.payload))))
    author = circle.chain.roster[honest.seat].computer
    match = circle.match(int(author == circle.secrets[0].key))
    entry = Entry.sign(circle.secret(honest.seat), honest.place, honest.kind, payload)
    feed(match, pack(Entries((entry,))))
    assert match.replica.cheats.keys() <= {author}


@given(st.data())
def test_a_signed_heartbeat_of_any_shape_changes_no_seat(data):
    circle = before(MID_ROUND)
    beat = msgpack.unpackb(status_of(circle.match(1)).beats[0].beat)
    body = msgpack.packb(data.draw(mutated(beat)))
    signed = SignedBeat(body, circle.secrets[1].sign("beat", body))
    match = circle.match(0)
    feed(match, pack(Status(circle.chain.head, (), (signed,))))
    assert match.chain.roster == circle.chain.roster


@given(st.data())
def test_a_signed_reseat_of_any_shape_at_any_head_cuts_nothing(data):
    circle = before(MID_ROUND)
    at = before(data.draw(st.integers(0, MID_ROUND))).chain
    secret = circle.secrets[1]
    bots = [Holder.run_by(secret, "Bot", "bot", bytes([n])) for n in range(3)]
    holders = [
        st.sampled_from([old, old.closed(), bots[seat]]) for seat, old in enumerate(at.roster)
    ]
    reseat = Reseat((7, data.draw(st.integers(0, 3))), data.draw(st.tuples(*holders)), False)
    payload = pack(reseat)
    if data.draw(st.booleans()):
        payload = msgpack.packb(data.draw(mutated(msgpack.unpackb(payload))))
    step = tuple(
        Entry.sign(secret.for_seat(reseat.roster[seat].salt), at.place(seat), "reseat", payload)
        for seat in data.draw(st.lists(st.integers(0, 2), min_size=1, unique=True))
    )
    match = circle.match(0)
    feed(match, pack(data.draw(st.sampled_from([Entries(step), Steps(at.head, (step,))]))))
    assert match.replica.history.holds(circle.chain.head)
    assert match.replica.cheats.keys() <= {secret.key}


@given(st.data())
def test_a_signed_offer_of_any_shape_leads_only_to_a_table_that_seats_us(data):
    circle = before(1).reseat(stop=True)
    writer, match = circle.match(0), circle.match(1)
    for each in (writer, match):
        each.next_table.wanted = True
        each.replica.agreement.drop({circle.secrets[2].key: True})
        each.work(0.0)
    feed(writer, pack(status_of(match)))
    offer = msgpack.unpackb(writer.replica.offer)
    assert offer[1] is not None
    writer.replica.offer = msgpack.packb(data.draw(mutated(offer)))
    feed(match, pack(status_of(writer)))
    charter = match.next_table.charter
    assert charter is None or charter.roster[1].key == match.next_table.secret.key
