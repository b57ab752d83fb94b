"""A player who breaks the rules gains nothing by a change of seats."""

import pytest
from msgspec.structs import replace

from hand_p2p.bots.levels import choose_move
from hand_p2p.game.fold import ShownPlay, start_chain
from hand_p2p.rules.moves import Draw, Play
from hand_protocol.crypto.secret import Secret
from hand_protocol.deck.player import DeckPlayer
from hand_protocol.log.encoding import pack, unpack
from hand_protocol.log.entry import Entry, Step
from hand_protocol.log.roster import Holder, Reseat
from hand_protocol.sync.messages import Entries
from tests.game.circle import Circle
from tests.peer.rig import Rig
from tests.simulator.curves import toy_curve

JUMP = 2**20


@pytest.fixture(autouse=True)
def cheap_arithmetic():
    with toy_curve():
        yield


def kinds(rig):
    return [holder.kind for holder in rig.chain.roster]


def is_dealt(table):
    return not table.deck.todo


def stranger(number, seat, name="Huda"):
    secret = Secret(bytes([number]) * 32)
    return secret, ((seat, Holder.run_by(secret, name, "person")),)


@pytest.mark.parametrize(("seats", "is_signed"), [((3,), False), ((2, 3), True)])
def test_a_computer_goes_with_all_its_seats_or_not_at_all(seats, is_signed):
    circle = Circle(seats=4)
    charter = circle.chain.charter
    phone = Holder.run_by(circle.secrets[2], "Omar", "phone", b"p")
    circle.chain = start_chain(replace(charter, roster=(*charter.roster[:3], phone)))
    rig = Rig(circle.until("play"), honest=[0])
    rig.beat(1)
    rig.beat(2, leaving=True)
    roster = list(rig.chain.roster)
    for seat in seats:
        roster[seat] = Holder.run_by(circle.secrets[1], roster[seat].name, "bot", b"%d" % seat)
    rig.tell(1, Entries(rig.signatures(rig.chain, Reseat((1, 1), tuple(roster), False), (1, 2, 3))))
    assert bool(rig.chain.reseats) == is_signed


def test_the_loser_cannot_erase_a_finished_game():
    circle = Circle(seats=2, house={"minimum": 0}).until("commit")
    start = circle.chain
    (winner,) = circle.until().table.game.sheet.winners
    rig = Rig(circle, honest=[winner])
    rig.beat(1 - winner)
    rig.remove(start, by=[1 - winner])
    assert (rig.cuts, rig.chain.head) == ([], circle.chain.head)
    assert rig.first.standing.left_behind is None


@pytest.mark.parametrize("cheats", [[2], [2, 3, 4]])
def test_a_removal_whose_signer_played_on_is_never_followed(cheats):
    circle = Circle(seats=2 + len(cheats)).until("commit")
    start = circle.chain
    rig = Rig(circle.until("draw", turns=6), honest=[0, 1])
    rig.wait(2, beating=cheats)
    rig.remove(start, by=cheats)
    del rig.matches[1]
    rig.wait(30)
    assert (rig.cuts, rig.chain.head) == ([], circle.chain.head)


def test_one_player_cannot_lead_another_away_while_the_third_is_silent():
    rig = Rig(Circle(seats=3).until("draw", turns=6), honest=[0], following="when_told")
    theirs = rig.remove(rig.chain, by=[2])
    rig.wait(3)
    assert rig.first.standing.left_behind.head == theirs.head
    rig.wait(30)
    assert kinds(rig) == ["person"] * 3


def test_a_computer_with_nobody_at_it_follows_unasked_when_outnumbered():
    rig = Rig(Circle(seats=3).until("draw", turns=6), honest=[0])
    rig.remove(rig.chain, by=[1, 2])
    assert kinds(rig) == ["bot", "person", "person"]


def test_after_a_resume_an_only_opponent_is_followed_unasked_only_if_no_move_is_lost():
    circle = Circle(seats=2).until("draw", turns=2)
    seat, before = circle.mover, circle.chain
    still, moved = (Rig(circle, honest=[seat], following="if_free") for _ in range(2))
    moved.first.move(seat, Draw())
    moved.settle()
    for rig in (still, moved):
        rig.remove(before, by=[1 - seat])
    assert (kinds(still)[seat], kinds(moved)[seat], moved.cuts) == ("bot", "person", [])
    moved.wish(seat, follow=moved.first.standing.left_behind.head)
    moved.settle()
    assert moved.chain.head == still.chain.head


def test_a_removed_player_keeps_their_moves_from_a_later_removal_at_an_old_head():
    circle = Circle(seats=3).until("commit")
    start = circle.chain
    rig = Rig(circle.until("draw", turns=6).reseat(bots=[0]), honest=[0])
    rig.remove(start, by=[2], counter=99)
    rig.wait(10)
    assert (rig.cuts, rig.chain.head) == ([], circle.chain.head)


@pytest.mark.parametrize(
    ("due", "is_signed"), [("commit", True), ("shares", False), ("play", False)]
)
def test_a_seat_is_taken_back_only_before_a_deal(due, is_signed):
    circle = Circle(seats=2, rounds=2).until("play").reseat(bots=[0])
    rig = Rig(circle.until("commit", rounds=1).until(due), honest=[0])
    rig.beat(1)
    reseat = Reseat((2, 1), circle.chain.charter.roster, False)
    rig.tell(1, Entries(rig.signatures(rig.chain, reseat, [1])))
    assert rig.first.replica.reseating.signed == ((2, 1) if is_signed else (0, 0))


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize("in_disguise", [False, True])
def test_whoever_refuses_a_hand_sits_that_round_out(seats, in_disguise):
    cheat, circle = seats - 1, Circle(seats=seats, rounds=2).until("commit")
    secret, claims = circle.secrets[cheat], ((cheat, circle.chain.roster[cheat]),)
    rig = Rig(circle, honest=range(cheat))
    if in_disguise:
        secret, claims = stranger(1, cheat)
        for seat in rig.matches:
            rig.wish(seat, admit=frozenset(claims))
    rig.beat(cheat)
    rig.play_along(until=lambda table: table.kinds == ("shares",))
    if in_disguise:
        rig.beat(cheat, secret, seated=False, claims=claims)
    rig.beat(cheat, leaving=True, claims=claims)
    rig.beat(cheat, secret, seated=False, claims=claims)
    assert kinds(rig)[cheat] == "bot" and rig.chain.fold.game.round
    while not rig.chain.fold.game.sheet.rows:
        rig.play(1)
    offered = unpack(rig.entries_overheard("reseat")[-1].payload, Reseat)
    assert (cheat, offered.roster[cheat]) in claims


def test_the_computer_that_runs_a_bot_cannot_refuse_its_hand_by_seating_a_friend():
    circle = Circle(seats=3, rounds=2).until("play").reseat(bots=[2])
    rig = Rig(circle.until("shares", rounds=1), honest=[1])
    rig.beat(0)
    rig.beat(2, seated=False, claims=((2, circle.chain.charter.roster[2]),))
    reseat = Reseat((2, 0), circle.chain.charter.roster, False)
    rig.tell(0, Entries(rig.signatures(rig.chain, reseat, [0, 2])))
    assert rig.first.replica.reseating.signed == (0, 0)


def test_a_newcomer_gets_only_the_seat_and_name_that_were_agreed_to():
    rig = Rig(Circle(seats=3, rounds=2).until("play").reseat(bots=[2]), honest=[0])
    secret, claims = stranger(1, 2)
    rig.beat(2, secret, claims=claims)
    rig.wish(0, admit=frozenset(claims))
    rig.settle()
    assert rig.first.replica.table_wishes.wish(rig.chain).admit == (secret.key,)
    rig.beat(2, secret, claims=stranger(1, 2, "Mona")[1])
    assert rig.first.replica.table_wishes.wish(rig.chain).admit == ()


def test_strangers_cannot_crowd_out_a_friend_who_returns():
    circle = Circle(seats=3, rounds=2).until("play").reseat(bots=[2])
    rig = Rig(circle, honest=[0])
    for number in range(8):
        secret, claims = stranger(number, 2)
        rig.beat(1, secret, claims=claims)
    rig.beat(2, seated=False, claims=((2, circle.chain.charter.roster[2]),))
    assert rig.first.replica.table_wishes.wish(rig.chain).admit == (circle.secrets[2].key,)


def test_high_numbers_in_heartbeats_have_no_effect():
    rig = Rig(Circle(seats=3).until("draw", turns=2), honest=[0, 1])
    rig.wait(2, beating=[2])
    for number in (1, 2, 3):
        secret, claims = stranger(number, 0)
        rig.beat(2, secret, seen=(number * JUMP, 0), claims=claims)
    rig.beat(2, seen=(2**48, 0))
    rig.tell(2, Entries((rig.circle.sign(2, "open", b"junk"),)))
    assert kinds(rig)[2] == "bot" and rig.chain.number[0] <= 1000


def test_a_player_whose_number_was_pushed_out_of_reach_is_caught_up_with():
    rig = Rig(Circle(seats=3).until("draw", turns=2), honest=[0, 1])
    rig.first.replica.reseating.signed = (12 * JUMP, 2)  # By proposals that the other never got.
    for seat in rig.matches:
        rig.wish_to_drop(seat, 2)
    rig.wait(120)
    assert all(match.chain.roster[2].kind == "bot" for match in rig.matches.values())


@pytest.mark.parametrize("seats", [2, 3])
def test_a_proposal_that_closes_its_proposers_seat_is_ignored(seats):
    circle, cheat = Circle(seats=seats).until("commit"), seats - 1
    old = circle.chain
    rig = Rig(circle.until("draw"), honest=range(cheat))
    reseat = Reseat((5000, cheat), (*old.roster[:cheat], old.roster[cheat].closed()), False)
    entry = Entry.sign(circle.secrets[cheat], old.place(cheat), "reseat", pack(reseat))
    rig.tell(cheat, Entries((entry,)))
    rig.wait(10, beating=[cheat])
    assert (rig.chain.head, rig.entries_overheard("reseat")) == (circle.chain.head, [])


def test_an_old_goodbye_cannot_be_replayed_against_a_player_who_is_back():
    circle = Circle(seats=2, rounds=2).until("play")
    rig, claims = Rig(circle, honest=[0]), ((1, circle.chain.roster[1]),)
    goodbye = rig.beat(1, leaving=True)
    rig.wait(6)
    rig.beat(
        1, stranger(1, 1)[0], claims=stranger(1, 1)[1]
    )  # Makes room, by forgetting the leaver.
    rig.beat(1, launch=bytes(16), seated=False, claims=claims)
    while not rig.chain.fold.game.sheet.rows:
        rig.play(1)
    offered = unpack(rig.entries_overheard("reseat")[-1].payload, Reseat)
    rig.tell(1, Entries(rig.signatures(rig.chain, offered, [1])))
    rig.tell(1, goodbye)
    assert kinds(rig) == ["person", "person"]


def test_a_shown_card_says_nothing_of_an_older_twin():
    def discard_a_twin(view):
        twins = [card for card in view.hand if view.hand.count(card) > 1]
        return Play(False, (), twins[0]) if twins else choose_move(view, "normal")

    older = []
    for seed in range(30):
        circle = Circle(seats=2, seed=seed, choose=discard_a_twin).until("play")
        hand = DeckPlayer(circle.mover, circle.secret(circle.mover)).hand(circle.table.deck)
        entry = circle.entry(circle.mover)
        assert circle.own(circle.mover).next_entry(circle.table, entry.place)[1] == entry.payload
        shown = unpack(unpack(circle.step().steps[-1], Step)[0].payload, ShownPlay).showing.serials
        twins = [serial for serial, number in hand.items() if number % 53 == hand[shown[-1]] % 53]
        older += [shown[-1] == twins[0]] * (len(twins) - 1)
    assert 0.25 < sum(older) / len(older) < 0.75
