"""Whoever asks for a seat is in one queue, is told the truth, and comes along to the next game."""

from hand_p2p.peer.scene import Waiting
from hand_p2p.rules.intents import GiveSeat, Leave, Vote
from tests.peer.evening import is_full_lobby, is_over, kinds, names


def test_a_seat_asked_for_in_the_last_round_is_promised_only_for_the_next_game(evening):
    ali, mona = evening.table("Ali", "Mona", bots=1)
    omar = ali.phone("Omar")
    assert mona.until(lambda scene: scene.queue).queue == (Waiting("Omar", "next_game"),)
    assert (omar.scene.own_place.state, mona.poll("admit")) == ("next_game", None)
    evening.let_bots_play(ali, mona)
    for person in (ali, mona):
        person.until(is_over)
        person.vote("again")
    assert names(omar.until(is_full_lobby)) == ["Ali", "Mona", "Omar"]


def test_of_two_who_ask_at_once_the_second_waits_and_gets_the_seat_that_one_is_refused(evening):
    ali, mona = evening.table("Ali", "Mona", bots=1, rounds=2)
    omar, sara = ali.phone("Omar"), ali.phone("Sara")
    queue = mona.until(lambda scene: len(scene.queue) == 2).queue
    assert queue == (Waiting("Omar", "asked", 2), Waiting("Sara", "next_game"))
    mona.press(Vote("admit", "no", name="Omar"))
    sara.until(lambda scene: scene.own_place == Waiting("Sara", "asked", 2))
    assert omar.scene.own_place.seat is None
    for person in (ali, mona):
        person.press(Vote("admit", name="Sara"))
    sara.until(lambda scene: scene.own_place.state == "agreed")
    evening.let_bots_play(ali, mona, sara)
    assert names(sara.until(is_over)) == ["Ali", "Mona", "Sara"]


def test_not_now_reaches_whoever_asked(evening):
    (ali,) = evening.table("Ali", bots=1, rounds=2)
    omar = evening.join("Omar", take_seat=True)
    ali.asked("admit")
    ali.vote("admit", "no")
    assert omar.until(lambda scene: scene.own_place.state == "refused").seat is None


def test_with_more_than_five_the_host_chooses_who_sits(evening):
    five = evening.table("Ali Huda Omar", "Mona Sami")
    ali, sara = five[0], five[3].phone("Sara")
    evening.let_bots_play(*five)
    for person in five:
        person.until(is_over)
        person.vote("again")
    sara.until(lambda scene: is_full_lobby(scene) and scene.own_place == Waiting("Sara", "no_room"))
    ali.press(GiveSeat("Sara", 1))
    scene = sara.until(lambda scene: scene.seat == 1)
    assert scene.queue == (Waiting("Huda", "no_room"),)


def test_a_phone_that_left_frees_its_seat_for_a_latecomer_across_a_resume(evening):
    ali, huda = evening.table("Ali Huda", rounds=2)
    huda.press(Leave())
    ali.switch_off()
    assert ali.resume().gone == (1,)
    omar = ali.phone("Omar")
    evening.let_bots_play(ali.vote("admit"), omar)
    scene = omar.until(is_over)
    assert (names(scene), [note.round for note in scene.reseats]) == (["Ali", "Omar"], [1])


def test_someone_who_came_back_in_the_last_round_is_dealt_into_the_next_game(evening):
    ali, mona = evening.table("Ali", "Mona")
    mona.press(Leave()).switch_off()
    mona.resume()
    ali.until(lambda scene: scene.queue)
    evening.let_bots_play(ali)
    ali.until(is_over)
    ali.vote("again")
    scene = mona.until(is_full_lobby)
    assert (scene.seat, kinds(scene)) == (1, ["person", "person"])


def test_a_returning_player_keeps_their_seat_from_a_newcomer_who_is_offered_another(evening):
    ali, mona = evening.table("Ali", "Mona", bots=1, rounds=2)
    mona.press(Leave()).switch_off()
    ali.until(lambda scene: scene.reseats)
    omar = evening.join("Omar", take_seat=True, auto="normal")
    ali.until(lambda scene: scene.queue == (Waiting("Omar", "asked", 1),))
    ali.vote("admit")
    mona.resume()
    omar.until(lambda scene: scene.own_place.seat == 2)
    evening.let_bots_play(ali, mona)
    assert names(mona.until(is_over))[1] == "Mona"


def test_a_laptop_that_waits_in_a_full_lobby_sees_the_game_and_stays_in_the_queue(evening):
    ali = evening.host(seats=2)
    mona = evening.join("Mona")
    omar = ali.phone("Omar")
    ali.press(GiveSeat("Omar", 1))
    evening.deal(ali, omar)
    assert mona.until(lambda scene: scene.view).own_place.state == "next_game"
