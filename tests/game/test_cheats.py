"""A peer signs something forbidden. An honest computer refuses it and names its author."""

import copy
from functools import cache

import pytest
from msgspec.structs import replace

from hand_p2p.game.audit import read_log
from hand_p2p.game.fold import ShownPlay
from hand_p2p.rules.cards import DECK, FACES
from hand_p2p.rules.moves import Play
from hand_p2p.rules.refusal import BadGame
from hand_p2p.saved import open_game
from hand_protocol.crypto.group import (
    IDENTITY,
    ORDER,
    G,
    Masked,
    add,
    decode_scalar,
    encode_scalar,
    multiply,
    named_point,
)
from hand_protocol.crypto.multiples import Multiples
from hand_protocol.crypto.shuffle import ShuffleProof
from hand_protocol.deck.player import DeckPlayer
from hand_protocol.deck.state import Blinding, Reveal
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import pack, unpack
from hand_protocol.log.evidence import Case
from hand_protocol.log.files import EVIDENCE_MAGIC, block, header
from hand_protocol.sync.effects import SaveEvidence
from hand_protocol.sync.messages import Entries
from tests.game.circle import Circle

pytestmark = pytest.mark.usefixtures("remembered_arithmetic")

ORDER_TWO = (2**255 - 20).to_bytes(32, "little")  # The point (0, −1).


@cache
def _prepared(due, turns, rounds):
    circle = Circle(seats=2, rounds=2, house={"minimum": 0})
    return circle.until(due, turns=turns, rounds=rounds)


def at(due, turns=0, rounds=0):
    circle = copy.copy(_prepared(due, turns, rounds))
    circle.steps, circle._own = list(circle.steps), {}
    return circle


def altered(circle, shape, change):
    """The entry that is due from the first signer, with its payload changed and signed again."""
    honest = circle.entry(circle.mover)
    return circle.sign(honest.seat, honest.kind, pack(change(unpack(honest.payload, shape))))


def send(match, *entries):
    match.replica.receive(0, pack(Entries(entries)), 0.0)
    return [effect for effect in match.replica.effects() if isinstance(effect, SaveEvidence)]


def evidence_file(circle, saved):
    case = pack(Case(circle.chain.charter, saved.conviction.evidence))
    return header(EVIDENCE_MAGIC) + b"".join(map(block, (case, *saved.steps)))


def assert_convicts(circle, entry, code):
    match = circle.match(1 - entry.seat)
    (saved,) = send(match, entry)
    assert match.chain.head == circle.chain.head
    assert match.replica.standing(0.0).awaited == circle.chain.signers
    cheat = read_log(evidence_file(circle, saved)).cheat
    assert (cheat.seat, cheat.cause.code) == (entry.seat, code)
    assert cheat.name == circle.chain.roster[entry.seat].name


def test_the_honest_entries_of_these_tests_are_accepted():
    for due in ("reveal", "shuffle", "prove", "shares", "play", "open"):
        circle = at(due)
        match = circle.match(1 - circle.mover)
        assert match.replica.receive(0, pack(Entries((circle.entry(circle.mover),))), 0.0)
        assert not match.replica.cheats


@pytest.mark.parametrize("change", [{"nonce": bytes(32)}, {"X": G}])
def test_reveal_that_does_not_match_its_commitment(change):
    circle = at("reveal")
    entry = altered(circle, Reveal, lambda reveal: replace(reveal, **change))
    assert_convicts(circle, entry, "reveal_breaks_commitment")


def test_key_that_its_owner_cannot_prove():
    circle = at("reveal")
    entry = altered(circle, Reveal, lambda r: replace(r, proof=replace(r.proof, z=r.proof.c)))
    assert_convicts(circle, entry, "key_not_proved")


def masked_again(card, Y):
    return add(card[0], multiply(7, G)), add(card[1], multiply(7, Y))


@pytest.mark.parametrize(
    "first_card",
    [
        pytest.param(lambda cards, Y: cards[1], id="duplicated"),
        pytest.param(lambda cards, Y: masked_again(cards[1], Y), id="duplicated in disguise"),
        pytest.param(
            lambda _, Y: masked_again((G, add(Y, named_point("card", 52))), Y), id="joker"
        ),
    ],
)
def test_duplicated_or_substituted_card(first_card):
    circle = at("shuffle")
    cheat, Y = circle.mover, circle.table.deck.joint_key
    circle.add([altered(circle, tuple[Masked, ...], lambda c: (first_card(c, Y), *c[1:]))])
    circle.until("prove")
    assert_convicts(circle, circle.entry(cheat), "shuffle_not_proved")


def test_missing_card():
    circle = at("shuffle")
    entry = altered(circle, tuple[Masked, ...], lambda cards: cards[1:])
    assert_convicts(circle, entry, "wrong_card_count")


@cache
def honest_proof():
    return unpack(at("prove").entry(0).payload, ShuffleProof)


def plus_one(scalar):
    return encode_scalar(decode_scalar(scalar) + 1)


@pytest.mark.parametrize(
    ("field", "index"),
    [
        *((field, None) for field in ("cA", "cB", "cU", "c1", "c2", "cW")),
        *((field, None) for field in ("t_", "s_", "sw_", "tau_")),
        *(("E", half) for half in (0, 1)),
        *((field, index) for field in ("d_", "p_", "b_") for index in (0, 50, 105)),
    ],
)
def test_each_field_of_a_shuffle_proof_altered(field, index):
    circle, proof = at("prove"), honest_proof()
    change = plus_one if field.endswith("_") else lambda point: add(point, G)
    old = getattr(proof, field)
    new = change(old) if index is None else (*old[:index], change(old[index]), *old[index + 1 :])
    entry = circle.sign(0, "prove", pack(replace(proof, **{field: new})))
    assert_convicts(circle, entry, "shuffle_not_proved")


def test_scalar_that_is_not_reduced():
    proof = honest_proof()
    same = (decode_scalar(proof.t_) + ORDER).to_bytes(32, "little")
    entry = at("prove").sign(0, "prove", pack(replace(proof, t_=same)))
    assert_convicts(at("prove"), entry, "scalar_not_reduced")


def test_proof_from_another_round():
    circle = at("prove", rounds=1)
    assert_convicts(circle, circle.sign(0, "prove", pack(honest_proof())), "shuffle_not_proved")


def test_proof_of_another_seat():
    circle = at("prove")
    assert_convicts(circle, circle.sign(1, "prove", pack(honest_proof())), "shuffle_not_proved")


def with_first_point(claim, change):
    return replace(claim, points=(change(claim.points[0]), *claim.points[1:]))


@pytest.mark.parametrize("turns", [0, 2], ids=["in the deal", "for a draw"])
def test_wrong_share(turns):
    circle = at("shares", turns)
    entry = altered(circle, Multiples, lambda claim: with_first_point(claim, lambda p: add(p, G)))
    assert_convicts(circle, entry, "wrong_share")


def test_two_shares_exchanged():
    circle = at("shares")
    entry = altered(circle, Multiples, lambda c: replace(c, points=c.points[::-1]))
    assert_convicts(circle, entry, "wrong_share")


OUTSIDE = {
    "a small order added": lambda point: add(point, ORDER_TWO),
    "of small order": lambda _: ORDER_TWO,
    "the identity": lambda _: IDENTITY,
    "not canonical": lambda _: b"\xff" * 32,
    "not on the curve": lambda _: (2).to_bytes(32, "little"),
}


@pytest.mark.parametrize("spoil", OUTSIDE.values(), ids=OUTSIDE)
def test_point_outside_the_subgroup(spoil):
    def spoil_deck(cards):
        return (cards[0][0], spoil(cards[0][1])), *cards[1:]

    for due, shape, change in [
        ("shuffle", tuple[Masked, ...], spoil_deck),
        ("shares", Multiples, lambda claim: with_first_point(claim, spoil)),
        ("shares", Multiples, lambda c: replace(c, points=(*c.points[:-1], spoil(c.points[-1])))),
    ]:
        assert_convicts(at(due), altered(at(due), shape, change), "point_outside_group")


def test_card_not_held():
    circle = at("play")
    stranger = next(card for card in FACES if card not in circle.view(circle.mover).hand)
    entry = altered(circle, ShownPlay, lambda s: replace(s, play=Play(False, (), stranger)))
    assert_convicts(circle, entry, "card_not_held")


def test_card_of_another_hand():
    circle = at("play")
    theirs = circle.table.deck.hands[1 - circle.mover][0].serial
    entry = altered(
        circle, ShownPlay, lambda s: replace(s, showing=replace(s.showing, serials=(theirs,)))
    )
    assert_convicts(circle, entry, "shown_card_not_held")


def test_share_that_turns_a_card_into_a_joker():
    circle = at("play")
    deck, seat = circle.table.deck, circle.mover
    player = DeckPlayer(seat, circle.secret(seat))
    held = next(h for h in deck.hands[seat] if DECK[player.hand(deck)[h.serial]] != "JK")
    showing = player.showing(deck, circle.chain.place(seat), [held.serial])
    forged = add(held.card[1], multiply(-1, named_point("card", 52)))
    assert DECK[deck.number(held.card, forged)] == "JK"
    showing = replace(showing, shares=replace(showing.shares, points=(forged,)))
    entry = circle.sign(seat, "play", pack(ShownPlay(Play(False, (), "JK"), showing)))
    assert_convicts(circle, entry, "wrong_share")


def test_move_out_of_turn():
    circle = at("draw", turns=1)
    assert_convicts(circle, circle.sign(1 - circle.mover, "draw", b""), "entry_out_of_turn")


def test_second_draw():
    circle = at("play", turns=1)
    assert_convicts(circle, circle.sign(circle.mover, "draw", b""), "already_drew")


def test_wrong_key_at_the_end():
    circle = at("open")
    assert_convicts(circle, circle.sign(0, "open", encode_scalar(5)), "opened_wrong_key")


def test_wrong_blinding_in_a_rebuild():
    circle = Circle(seats=3).until("draw", turns=1).reseat(closed=[2]).until("blind")
    entry = altered(
        circle, Blinding, lambda b: replace(b, halves=with_first_point(b.halves, lambda _: G))
    )
    assert_convicts(circle, entry, "wrong_share")


def test_entry_with_a_bad_signature_blames_nobody():
    circle = at("draw", turns=1)
    match = circle.match(1 - circle.mover)
    with pytest.raises(Invalid, match="bad_signature"):
        send(match, replace(circle.entry(circle.mover), signature=bytes(64)))
    assert not match.replica.cheats


def test_two_moves_for_one_turn_stop_the_table_and_name_the_seat():
    circle = at("play")
    seat, entries = circle.mover, []
    for card in sorted(set(circle.view(seat).hand))[:2]:
        circle._own = {}
        circle.own(seat).answer(circle.table, Play(False, (), card))
        entries.append(circle.entry(seat))
    match = circle.match(1 - seat)
    (saved,) = send(match, *entries)
    assert match.replica.standing(0.0).is_forked
    cheat = open_game(evidence_file(circle, saved)).cheat
    assert (cheat.seat, cheat.cause.code) == (seat, "fork")


def test_a_dropped_player_cannot_stop_the_table_by_forking_an_old_step():
    circle = at("draw", turns=1)
    dropped, rival = circle.mover, circle.sign(circle.mover, "play", b"")
    match = circle.step().reseat(bots=[dropped]).match(1 - dropped)
    assert send(match, rival) == []
    assert not match.replica.standing(0.0).is_forked


def test_an_honest_entry_is_no_evidence():
    circle = at("play")
    case = pack(Case(circle.chain.charter, (circle.entry(circle.mover),)))
    with pytest.raises(BadGame, match="evidence_does_not_hold"):
        open_game(header(EVIDENCE_MAGIC) + b"".join(map(block, (case, *circle.steps))))


def test_verify_names_the_step_and_seat_of_a_bad_proof_that_everyone_let_pass():
    circle = at("prove")
    bad = circle.sign(0, "prove", pack(replace(honest_proof(), t_=encode_scalar(1))))
    step = circle.chain.length
    circle.add([bad, circle.entry(1)]).until("draw", turns=3)
    with pytest.raises(BadGame, match="shuffle_not_proved") as refused:
        open_game(circle.log())
    assert (refused.value.step, refused.value.seat, refused.value.round) == (step, 0, 0)
