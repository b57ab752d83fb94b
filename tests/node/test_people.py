"""Everyone on a phone is a full person: with a presence, a vote, and a seat in the next game."""

import pytest
import trio

from hand_p2p.rules.house import make_rules
from hand_p2p.rules.intents import (
    Admit,
    Again,
    Autoplay,
    Cover,
    Decline,
    Drop,
    Leave,
    Ready,
    SetRules,
    Stop,
)
from hand_p2p.rules.refusal import Refusal
from tests.node.evening import Phone, is_over, play

pytestmark = pytest.mark.slow


def names(scene):
    return [player and player.name for player in scene.players]


def kinds(scene):
    return [player.kind for player in scene.players]


def vote(scene, about):
    return next((each for each in scene.votes if each.about == about), None)


async def all_send(intent, *people):
    for person in people:
        await person.send(intent)


async def two_computers_and_a_phone(evening, **setup):
    """Ali, with Huda on a phone, and Mona."""
    ali = await evening.host(seats=3 + setup.get("bots", 0), **setup)
    huda, mona = await ali.add_phone("Huda"), await evening.join(ali, "Mona")
    await all_send(Ready(), ali, huda, mona)
    for person in (ali, huda, mona):
        await person.until(lambda scene: scene.view)
    return ali, huda, mona


async def test_no_game_starts_with_nobody_at_a_phones_seat(evening):
    ali = await evening.host(seats=3, phones=("Phone 1",), always_ready=True)
    mona = await evening.join(ali, "Mona", always_ready=True)
    assert (await mona.until(lambda scene: scene.kept)).kept == (1,)
    assert mona.scene.invitation.addresses == (f"127.0.0.1:{ali.address[1]}",)
    huda = await ali.add_phone("Huda")
    huda.lock()
    await huda.send(Ready())
    scene = await mona.until(lambda scene: scene.away and all(p.ready for p in scene.players))
    assert (scene.phase, names(scene)) == ("lobby", ["Ali", "Huda", "Mona"])
    huda.unlock()
    await mona.until(lambda scene: scene.view)


async def test_at_a_full_lobby_a_phone_takes_the_seat_of_a_bot(evening):
    ali = await evening.host(seats=3, bots=1)
    mona = await evening.join(ali, "Mona")
    assert names((await mona.add_phone("Huda")).scene) == ["Ali", "Mona", "Huda"]


async def test_stopping_needs_every_present_person_and_a_no_reaches_whoever_asked(evening):
    ali, huda, mona = await two_computers_and_a_phone(evening)
    await all_send(Stop(), huda, mona)
    await ali.until(lambda scene: vote(scene, "stop") and vote(scene, "stop").agreed == (1, 2))
    await ali.send(Decline("stop"))
    scene = await mona.until(lambda scene: vote(scene, "stop").refused)
    assert (vote(scene, "stop").refused, scene.phase) == ((0,), "playing")
    await huda.send(Stop(agree=False))
    await ali.send(Stop())
    await play([ali, huda, mona], 2)
    huda.lock()
    assert (await mona.until(is_over)).sheet.stopped


async def test_a_computer_with_nobody_at_it_holds_up_no_vote(evening):
    ali, huda, mona = await two_computers_and_a_phone(evening, rounds=5)
    await mona.send(Autoplay("easy"))
    await all_send(Stop(), ali, huda)
    assert (await mona.until(is_over)).sheet.stopped


async def test_keep_waiting_takes_back_a_vote_and_split_choices_change_nothing(evening):
    ali, huda, mona = await two_computers_and_a_phone(evening)
    await mona.stop()
    await ali.until(lambda scene: scene.missing)
    await ali.send(Drop((2,)))
    await huda.send(Drop((2,), bot=False))
    assert {(v.bot, v.agreed) for v in ali.scene.votes} == {(True, (0,)), (False, (1,))}
    await ali.send(Decline("drop"))
    await huda.send(Drop((2,)))
    await trio.sleep(1.5)
    assert [(v.agreed, v.refused) for v in huda.scene.votes] == [((1,), (0,))]
    await ali.send(Drop((2,)))
    assert kinds(await huda.until(lambda scene: scene.reseats)) == ["person", "phone", "bot"]


async def test_another_computer_sees_who_is_away_and_has_a_bot_play_until_they_are_back(evening):
    ali, huda, mona = await two_computers_and_a_phone(evening)
    with pytest.raises(Refusal, match="nobody_away_there"):
        await mona.send(Cover(1))
    mover = await play([ali, huda, mona], 0)
    while mover is not huda:
        mover = await play([ali, huda, mona], 1)
    huda.lock()
    turns = len((await mona.until(lambda scene: scene.away == (1,))).view.history)
    await mona.send(Cover(1))
    await mona.until(lambda scene: scene.covered == (1,) and len(scene.view.history) > turns)
    huda.unlock()
    scene = await mona.until(lambda scene: not scene.away)
    assert (scene.covered, scene.reseats, huda.scene.autoplay) == ((), (), None)


async def test_a_phone_that_left_frees_its_seat_for_a_latecomer_across_a_resume(evening):
    ali = await evening.host(rounds=2, always_ready=True)
    huda = await ali.add_phone("Huda")
    await huda.send(Ready())
    await huda.until(lambda scene: scene.view)
    await huda.send(Leave())
    await ali.until(lambda scene: scene.gone == (1,))
    await ali.stop()
    ali = await evening.resume(ali)
    assert ((await ali.until(lambda scene: scene.gone)).gone, ali.node.phones) == ((1,), {})
    omar = await ali.add_phone("Omar")
    await ali.until(lambda scene: vote(scene, "admit"))
    await ali.send(Admit(1))
    await all_send(Autoplay("normal"), ali, omar)
    scene = await omar.until(is_over)
    assert (names(scene), [note.round for note in scene.reseats]) == (["Ali", "Omar"], [1])


async def test_the_tables_clock_plays_a_late_turn_in_everyones_sight(evening):
    terms = {"turn_seconds": 5, "hints": False, "arrange": True}
    ali = await evening.host(terms=terms, always_ready=True)
    mona = await evening.join(ali, "Mona", always_ready=True)
    late = await play([ali, mona], 0)
    (other,) = {ali, mona} - {late}
    assert (mona.scene.turn_seconds, mona.scene.hints, mona.scene.arrange) == (5, False, True)
    with other.node.channel.scenes() as scenes:
        await other.until(lambda scene: scene.view.history)
        seen = [scenes.receive_nowait() for _ in range(scenes.statistics().current_buffer_used)]
    assert any(scene.covered == (late.scene.seat,) for scene in seen)


async def test_between_games_all_stay_seated_and_the_host_changes_the_game(evening):
    ali, huda, mona = await two_computers_and_a_phone(evening, bots=1)
    await all_send(Autoplay("normal"), ali, huda, mona)
    await huda.until(is_over)
    await all_send(Autoplay(None), ali, mona)
    await all_send(Again(), huda, ali)
    await mona.until(lambda scene: vote(scene, "again") and vote(scene, "again").agreed == (0, 1))
    assert (huda.scene.phase, huda.scene.autoplay) == ("over", None)
    await mona.send(Again())
    for person in (ali, huda, mona):
        scene = await person.until(lambda s: s.phase == "lobby" and None not in s.players)
        assert (names(scene), scene.games) == (["Ali", "Huda", "Mona", "Bot 1"], 1)
        assert scene.tally == ali.scene.tally
    await ali.send(SetRules(make_rules("partners"), 4))
    await mona.until(lambda scene: scene.sheet.rules.variant == "partners")
    await all_send(Ready(), ali, huda, mona)
    tally = (await ali.until(lambda scene: scene.view)).tally
    await mona.stop()
    await ali.stop()
    ali = await evening.resume(ali)
    huda = Phone(ali.node, huda.salt)
    assert (huda.scene.seat, huda.scene.tally) == (1, tally)


async def test_someone_who_came_back_in_the_last_round_is_dealt_into_the_next_game(evening):
    ali, mona = await evening.table("Ali", "Mona")
    await mona.send(Leave())
    await mona.stop()
    await ali.until(lambda scene: scene.reseats and not scene.dealing)
    mona = await evening.resume(mona, always_ready=True)
    await ali.until(lambda scene: vote(scene, "admit"))
    await ali.send(Autoplay("normal"))
    first = (await ali.until(is_over)).table
    await ali.send(Again())
    scene = await mona.until(lambda scene: scene.table not in ("", first))
    assert (scene.seat, kinds(scene)) == (1, ["person", "person"])


async def test_a_phone_that_was_told_it_has_no_seat_is_not_waited_for_in_the_next_lobby(evening):
    ali = await evening.host(seats=3, bots=2, always_ready=True)
    await ali.until(lambda scene: scene.view)
    omar, sara = await ali.add_phone("Omar"), await ali.add_phone("Sara")
    await ali.send(Autoplay("normal"))
    first = (await omar.until(is_over)).table
    await sara.until(lambda scene: scene.phase == "closed")
    await omar.send(Leave())
    await ali.send(Again())
    scene = await ali.until(lambda scene: scene.table != first)
    assert kinds(scene) == ["person", "bot", "bot"]


async def test_a_returning_player_keeps_their_seat_from_a_newcomer_who_is_offered_another(evening):
    ali = await evening.host(seats=3, bots=1, rounds=2, always_ready=True)
    mona = await evening.join(ali, "Mona", always_ready=True)
    await mona.until(lambda scene: scene.view)
    await mona.send(Leave())
    await mona.stop()
    await ali.until(lambda scene: scene.reseats and not scene.dealing)
    omar = await evening.join(ali, "Omar", take_seat=True, auto="normal")
    await ali.until(lambda scene: vote(scene, "admit") and vote(scene, "admit").seats == (1,))
    await ali.send(Admit(1))
    mona = await evening.resume(mona, auto="normal")
    await omar.until(lambda scene: scene.wants_seat == 2)
    await ali.until(lambda scene: {v.seats for v in scene.votes} == {(1,), (2,)})
    await ali.send(Admit(2))
    await ali.send(Autoplay("normal"))
    assert names(await mona.until(is_over))[1] == "Mona"
