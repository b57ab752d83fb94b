"""Which events a script gets as one scene follows another."""

import json

from msgspec.structs import replace

from hand_cli.present.words import Words
from hand_cli.ui.json.events import Events
from hand_p2p.league.players import Cheat
from hand_p2p.peer.scene import ChatLine, Invitation
from hand_p2p.rules.moves import Play
from hand_p2p.rules.refusal import Refusal
from tests.ui.fake_peer import position, run, scene_of
from tests.ui.polls import poll

ASKED = scene_of(position("5S 6S 7S 9H", table="4D 5D JK"))


def told(*scenes, hosting=False):
    """The events of each scene, as a script decodes them."""
    events = Events(Words(), hosting=hosting)
    return [json.loads(json.dumps(events.of(scene))) for scene in scenes]


def kinds(events):
    return [event["event"] for event in events]


def test_a_view_has_the_documented_keys():
    ((view,),) = told(ASKED)
    assert view.items() >= {
        "event": "view", "step": 1, "round": 0, "seat": 0, "turn": 0, "ask": "draw",
        "hand": ["5S", "6S", "7S", "9H"], "counts": [4, 2, 2], "opened": [False, True, True],
        "minimum": 51, "melds": [{"run": ["4D", "5D", "JK"]}], "fire": ["9C"], "stock": 40,
        "totals": [0, 0, 0], "players": ["Ali", "Mona", "Omar"], "points": None, "pot": None,
    }.items()  # fmt: skip


def test_a_question_is_asked_once_however_the_table_changes_meanwhile():
    smaller_stock = replace(ASKED, view=replace(ASKED.view, stock=30))
    _, unseen_change, (view,), (again,) = told(
        ASKED, replace(ASKED, step=2), smaller_stock, replace(smaller_stock, question="new")
    )
    assert (unseen_change, view["ask"], again["ask"]) == ([], None, "draw")


def test_nothing_is_asked_while_a_bot_plays_the_seat():
    (away,), (back,) = told(replace(ASKED, autoplay="easy"), ASKED)
    assert (away["ask"], back["ask"]) == (None, "draw")


def test_only_the_host_tells_of_the_table_and_again_when_its_code_changes():
    lobby = replace(ASKED, phase="lobby", view=None, invitation=Invitation("482193", 41234, ()))
    recoded = replace(lobby, invitation=Invitation("111111", 41234, ()))
    (first,), same, (second,) = told(lobby, replace(lobby, hints=False), recoded, hosting=True)
    assert first.items() >= {"event": "table", "code": "482193", "port": 41234}.items()
    assert (same, second["code"], told(lobby)) == ([], "111111", [[]])


def test_waiting_names_the_missing_and_is_never_empty():
    _, one, two, back = told(*(replace(ASKED, missing=seats) for seats in [(), (2,), (1, 2), ()]))
    assert one == [{"event": "waiting", "seats": [2]}]
    assert two == [{"event": "waiting", "seats": [1, 2]}]
    assert back == [{"event": "back", "seats": [1, 2]}]


def test_the_last_view_comes_before_the_round_and_the_end():
    game = position("5S 6S 7S 9H", opened=True, seats=2, phase="play")
    ended = game.play(0, Play(False, (run("5S 6S 7S"),), "9H")).score().stop()
    _, (turn, view, round, over) = told(
        scene_of(game), scene_of(ended, 2, head="ff", file="a.handlog")
    )
    assert (view["hand"], view["totals"]) == ([], [-30, 5])
    assert round == {
        "event": "round",
        "round": 0,
        "winner": 0,
        "hand": False,
        "penalties": [-30, 5],
        "bonus": None,
    }
    assert (turn["seat"], turn["actions"]) == (0, [{"run": ["5S", "6S", "7S"]}])
    assert over.items() >= {"head": "ff", "file": "a.handlog", "winners": [0]}.items()
    assert kinds(*told(scene_of(ended))) == ["view", "over"]  # Old rounds are no news on resuming.


def test_what_happens_around_the_game_is_told_once():
    eventful = replace(
        ASKED,
        phase="forked",
        chat=(ChatLine(1, 1, "Mona", "hi"),),
        polls=(poll("again", said={1: "yes"}), poll("rejoin", (1,))),
        cheats=(Cheat(2, "Omar", 9, "play", Refusal("fork"), "proof.handevidence"),),
        notices=(Refusal("no_network"),),
    )
    _, news, no_news = told(ASKED, eventful, replace(eventful, notices=(Refusal("no_network"),)))
    assert kinds(news) == ["cheat", "notice", "chat", "vote", "left_behind", "forked"]
    assert (news[0]["seat"], news[0]["file"], no_news) == (2, "proof.handevidence", [])
