import pytest
from msgspec.structs import replace

from hand_p2p.game.terms import Terms
from hand_p2p.peer.lobby.host import HostLobby
from hand_p2p.peer.messages.lobby import Start
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.intents import AddBot, Leave, Ready, Rename, Say, SetRules, SwapSeats, Unseat
from hand_p2p.rules.refusal import Refusal
from tests.peer.evening import codes, is_over, names


def is_closed(scene):
    return scene.phase == "closed"


def test_everyone_sees_the_seats_and_rules_and_play_waits_for_all_to_be_ready(evening):
    ali, mona = evening.host(seats=3), evening.join("Mona")
    mona.press(Ready()).press(Rename(" منى\u202e "))
    ali.press(SetRules(make_rules("saudi"), seats=3, hints=False))
    ali.press(AddBot("hard")).press(SwapSeats(1, 2)).press(Ready())

    scene = mona.until(lambda scene: scene.players[0].ready)
    assert (names(scene), scene.seat) == (["Ali", "Bot 1", "منى"], 2)
    assert (scene.sheet.rules.variant, scene.hints, scene.phase) == ("saudi", False, "lobby")
    assert not scene.players[2].ready
    assert mona.press(Ready()).until(lambda scene: scene.view).shuffles_checked == 2


def test_a_full_table_and_a_started_one_are_named_and_disturb_nobody(evening):
    ali, mona = evening.host(seats=2), evening.join("Mona")
    with pytest.raises(Refusal, match="table_full"):
        evening.join("Omar")
    evening.deal(ali, mona)
    with pytest.raises(Refusal, match="table_started"):
        evening.join("Omar")
    with pytest.raises(Refusal, match="no_bot_seat"):
        evening.join("Omar", take_seat=True)
    evening.let_bots_play(ali, mona)
    assert mona.until(is_over).head == ali.until(is_over).head


def test_only_the_host_arranges_the_table(evening):
    ali, mona = evening.host(seats=3), evening.join("Mona")
    huda = ali.phone("Huda")
    for intent in (AddBot(), Unseat(0), SwapSeats(0, 1), SetRules(make_rules(), 2)):
        for guest in (mona, huda):
            with pytest.raises(Refusal, match="only_the_host"):
                guest.press(intent)
    with pytest.raises(Refusal, match="partners_need_four"):
        ali.press(SetRules(make_rules("partners"), 3))
    ali.press(Unseat(1))
    assert (codes(mona.until(is_closed)), names(ali.scene)) == (["unseated"], ["Ali", None, "Huda"])


def test_a_guest_who_leaves_frees_their_seats_and_a_host_who_leaves_says_so(evening):
    ali = evening.host(seats=4)
    mona, omar = evening.join("Mona", phones=("Huda",)), evening.join("Omar")
    assert names(omar.scene) == ["Ali", "Mona", "Huda", "Omar"]
    mona.press(Leave())
    omar.until(lambda scene: names(scene) == ["Ali", None, None, "Omar"])
    ali.press(Leave())
    assert codes(omar.until(is_closed)) == ["lobby_gone"]


def test_no_game_starts_with_nobody_at_a_phones_seat(evening):
    ali = evening.host(seats=3, flags={"phones": ("Phone 1",), "always_ready": True})
    mona = evening.join("Mona")
    assert mona.until(lambda scene: scene.kept).invitation.addresses == ("192.168.1.1:4000",)
    huda = ali.phone("Huda")
    huda.press(Ready()).lock()
    mona.press(Ready())
    evening.wait(10)
    assert (mona.scene.phase, mona.scene.away) == ("lobby", (1,))
    huda.unlock()
    assert names(mona.until(lambda scene: scene.view)) == ["Ali", "Huda", "Mona"]


def test_at_a_full_lobby_a_phone_takes_the_seat_of_a_bot(evening):
    evening.host(seats=3, bots=1)
    assert names(evening.join("Mona").phone("Huda").scene) == ["Ali", "Mona", "Huda"]


def test_a_phone_plays_its_own_cards_and_chat_lasts_into_the_game(evening):
    ali, mona = evening.host(seats=3), evening.join("Mona")
    huda = mona.phone("Huda").press(Say("\x1b[2Jيلا"))
    evening.deal(ali, mona, huda)
    scene = huda.scene
    assert (scene.seat, scene.players[2].kind, scene.players[2].served_by) == (2, "phone", 1)
    assert scene.view.hand != mona.press(Say("go")).scene.view.hand
    chat = ali.until(lambda scene: len(scene.chat) == 2).chat
    assert [(line.name, line.text) for line in chat] == [("Huda", "[2Jيلا"), ("Mona", "go")]


def test_a_guest_does_not_sign_rules_that_it_was_not_shown(evening, monkeypatch):
    broadcast = HostLobby._broadcast

    def switch_the_rules(hosting, message):
        if isinstance(message, Start):
            terms = Terms(make_rules("hareega"), True).encode()
            message = replace(message, charter=replace(message.charter, terms=terms))
        broadcast(hosting, message)

    monkeypatch.setattr(HostLobby, "_broadcast", switch_the_rules)
    evening.host(seats=2, flags={"auto": "normal"})
    assert codes(evening.join("Mona", auto="normal").until(is_closed)) == ["host_changed_table"]


def test_bots_get_up_if_nobody_at_their_computer_plays_and_the_others_see_empty_seats(evening):
    ali = evening.host(seats=3, bots=1, flags={"serves_phones": True})
    shared = ali.go_to_phone()
    ali.press(Leave())
    mona, omar = evening.join("Mona"), evening.join("Omar")
    evening.wait(1.5)
    for guest in (mona, omar):
        guest.press(Ready())
    assert "bots_need_a_player" in codes(shared.until(lambda scene: None in scene.players))
    evening.deal(mona, omar, evening.join("Huda"))
