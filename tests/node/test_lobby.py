import pytest
from msgspec.structs import replace

from hand_p2p.game.terms import Terms
from hand_p2p.peer.lobby.host import HostLobby
from hand_p2p.peer.lobby.messages import Start
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.intents import (
    AddBot,
    Autoplay,
    Leave,
    Ready,
    Rename,
    Say,
    SetRules,
    SwapSeats,
    Unseat,
)
from hand_p2p.rules.refusal import Refusal
from hand_p2p.saved import open_game
from tests.node.evening import is_over


def names(scene):
    return [player and player.name for player in scene.players]


def is_closed(scene):
    return scene.phase == "closed"


async def test_everyone_sees_the_seats_and_rules_and_play_waits_for_all_to_be_ready(evening):
    ali = await evening.host(seats=3)
    mona = await evening.join(ali, "Mona")
    await mona.send(Ready())
    await mona.send(Rename(" منى\u202e "))
    await ali.send(SetRules(make_rules("saudi"), seats=3, hints=False))
    await ali.send(AddBot("hard"))
    await ali.send(SwapSeats(1, 2))
    await ali.send(Ready())
    scene = await mona.until(lambda scene: scene.players[0].ready)
    assert (names(scene), scene.seat) == (["Ali", "Bot 1", "منى"], 2)
    assert (scene.sheet.rules.variant, scene.hints, scene.phase) == ("saudi", False, "lobby")
    assert not scene.players[2].ready
    await mona.send(Ready())
    scene = await mona.until(lambda scene: scene.view)
    assert scene.shuffles_checked == 3


async def test_a_wrong_code_a_full_table_and_a_started_one_are_named_and_disturb_nobody(evening):
    ali = await evening.host(auto="normal")
    with pytest.raises(Refusal, match="wrong_code"):
        await evening.join(ali, "Omar", code="000000")
    mona = await evening.join(ali, "Mona")
    with pytest.raises(Refusal, match="table_full"):
        await evening.join(ali, "Omar")
    await mona.send(Ready())
    await mona.until(lambda scene: scene.view)
    with pytest.raises(Refusal, match="table_started"):
        await evening.join(ali, "Omar")
    with pytest.raises(Refusal, match="no_bot_seat"):
        await evening.join(ali, "Omar", take_seat=True)
    await mona.send(Autoplay("normal"))
    assert (await mona.until(is_over)).head == (await ali.until(is_over)).head


async def test_only_the_host_arranges_the_table(evening):
    ali = await evening.host(seats=3)
    mona = await evening.join(ali, "Mona")
    for intent in (AddBot(), Unseat(0), SwapSeats(0, 1), SetRules(make_rules(), 2)):
        with pytest.raises(Refusal, match="only_the_host"):
            await mona.send(intent)
    with pytest.raises(Refusal, match="partners_need_four"):
        await ali.send(SetRules(make_rules("partners"), 3))
    await ali.send(Unseat(1))
    assert (await mona.until(is_closed)).notices[0].code == "unseated"
    assert names(ali.scene) == ["Ali", None, None]


async def test_a_guest_who_leaves_frees_their_seats_and_a_host_who_leaves_says_so(evening):
    ali = await evening.host(seats=4)
    mona = await evening.join(ali, "Mona", phones=("Huda",))
    omar = await evening.join(ali, "Omar")
    assert names(omar.scene) == ["Ali", "Mona", "Huda", "Omar"]
    await mona.send(Leave())
    await omar.until(lambda scene: names(scene) == ["Ali", None, None, "Omar"])
    await ali.stop()
    assert (await omar.until(is_closed)).notices[0].code == "lobby_gone"


async def test_a_phone_plays_its_own_cards_and_chat_lasts_into_the_game(evening):
    ali = await evening.host(seats=3, auto="normal")
    mona = await evening.join(ali, "Mona")
    phone = await mona.add_phone("Huda")
    with pytest.raises(Refusal, match="table_full"):
        await mona.node.add_phone("Omar")
    await phone.send(Say("\x1b[2Jيلا"))
    for person in (mona, phone):
        await person.send(Ready())
    scene = await phone.until(lambda scene: scene.view)
    assert (scene.seat, scene.players[2].kind, scene.players[2].served_by) == (2, "phone", 1)
    assert scene.view.hand != (await mona.until(lambda scene: scene.view)).view.hand
    await mona.send(Say("go"))
    for person in (phone, mona):
        await person.send(Autoplay("easy"))
    scene = await ali.until(lambda scene: is_over(scene) and len(scene.chat) == 2)
    assert [(line.name, line.text) for line in scene.chat] == [("Huda", "[2Jيلا"), ("Mona", "go")]
    assert open_game(ali.log).players[2].kind == "phone"


async def test_a_guest_does_not_sign_rules_that_it_was_not_shown(evening, monkeypatch):
    broadcast = HostLobby._broadcast

    def switch_the_rules(hosting, message):
        if isinstance(message, Start):
            terms = Terms(make_rules("hareega"), True).encode()
            message = replace(message, charter=replace(message.charter, terms=terms))
        broadcast(hosting, message)

    monkeypatch.setattr(HostLobby, "_broadcast", switch_the_rules)
    mona = await evening.join(await evening.host(auto="normal"), "Mona", auto="normal")
    assert (await mona.until(is_closed)).notices[0].code == "host_changed_table"
