"""What each person is told of the others: votes, presence, clocks and setups."""

import pytest
from msgspec.structs import replace

from hand_cli.launch import Launch
from hand_cli.present.seat import actions
from hand_cli.present.seat.model import SeatModel
from hand_cli.present.seat.narration import narrate
from hand_cli.present.setup import SetupModel
from hand_cli.present.words import Words
from hand_cli.settings import load_settings, settings_path
from hand_p2p.league.players import Player
from hand_p2p.peer.options import Options, Setup
from hand_p2p.rules.refusal import Refusal
from tests.ui.fake_peer import PEOPLE, position, scene_of
from tests.ui.polls import answer, asking, missing

WORDS = Words()
GAME = position("2S 3S 4S 9H", seats=4)


def told(before, after):
    return [line.text for line in narrate(before, after, WORDS)]


def test_a_vote_for_a_bot_and_one_to_close_the_seat_do_not_read_as_agreement():
    scene = scene_of(GAME, **missing(3, said={0: "yes", 1: "close"}))
    [question] = SeatModel(scene).questions(WORDS)
    assert question.votes == (
        "For a bot in place of Huda: Ali.",
        "For closing the seat of Huda: Mona.",
        "These choices differ. Nothing happens until everyone chooses the same.",
        "Yet to answer: Omar.",
    )


def test_whoever_asked_hears_the_no():
    asked = scene_of(GAME, **asking("stop", said={0: "yes"}))
    refused = replace(asked, **asking("stop", said={0: "yes", 2: "no"}))
    assert told(asked, refused) == ["Not now, says Omar."]


def test_an_absent_players_turn_offers_a_bot_and_interrupts_nobody():
    model = SeatModel(scene_of(GAME, seat=1, away=(0,), **asking("cover", (0,))))
    [question] = model.questions(WORDS)
    assert (question.urgent, model.do(question.answers[0].request, WORDS)) == (
        False,
        answer("cover", (0,)),
    )
    assert told(model.scene, replace(model.scene, covered=(0,))) == ["A bot is playing for Ali."]


def test_a_bot_that_takes_a_name_at_the_next_table_is_announced():
    players = (*PEOPLE[:3], Player("Huda", "bot", "normal", 0))
    again = scene_of(GAME, table="cd34", players=players)
    assert "Huda has not come to this game" in told(scene_of(GAME), again)[0]


def test_without_hints_no_bot_moves_unseen_and_arranging_is_the_hosts_choice():
    model = SeatModel(scene_of(GAME, hints=False, arrange=True))
    for action in (actions.ClockAction(1), actions.SuggestAction()):
        with pytest.raises(Refusal):
            model.do(action, WORDS)
    assert model.do(actions.ArrangeAction(), WORDS) is None
    with pytest.raises(Refusal, match="hints_turned_off"):
        SeatModel(scene_of(GAME, hints=False)).do(actions.ArrangeAction(), WORDS)


def test_everyone_sees_the_tables_clock_and_only_the_peer_acts_on_it():
    for seat in (0, 1):
        model = SeatModel(scene_of(GAME, seat=seat, turn_seconds=30))
        model.tick(100)
        assert (model.tick(110)[0], model.clock.seconds_left) == (None, 40)  # A first turn.
        assert (model.tick(151)[0], model.clock.seconds_left) == (None, 0)


def test_a_setup_is_saved_under_a_name_beside_the_players_own_comments(tmp_path):
    settings_path().parent.mkdir()
    settings_path().write_text("# Mine\n[presets.old]\nminimum = 40\n")
    launch = Launch(Options(home=tmp_path, name="Ali"), load_settings())
    form = launch.setup_form("host")
    for key, value in {"variant": "saudi", "seats": 3, "rounds": "٧", "minimum": 61}.items():
        form.change(key, value)
    with pytest.raises(Refusal, match="preset_name_is_ours"):
        launch.save_preset("Online", form)
    launch.save_preset("سهرة الخميس", form)
    fresh = SetupModel("host", Setup(hints=False, arrange=True), load_settings().presets)
    fresh.use_preset("سهرة_الخميس")
    assert (fresh.setup, "old" in fresh.presets) == (form.setup, True)
    assert settings_path().read_text("utf-8").startswith("# Mine")
