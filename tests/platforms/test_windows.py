"""The wheel on Windows Python, under Wine, which only stands in for Windows."""

import json
from contextlib import closing

import pytest

from tests.lan.players import AUTO, HAND_P2P, Player, Program, host, join, run
from tests.platforms.browsers import firefox, play_a_turn, why_no_browser
from tests.platforms.wine import Windows, why_no_wine

pytestmark = pytest.mark.slow


@pytest.fixture
def windows(require, request):
    require(why_no_wine())
    with closing(Windows(request.getfixturevalue("lan").computer())) as windows:
        yield windows


def test_a_solo_game_in_an_arabic_folder_is_killed_resumed_and_verified(windows):
    ali = Player(windows, "solo", "--name", "علي", "--seats", 2, "--rounds", 1)
    hand = ali.until(lambda: ali.question)["hand"]
    assert ali.view["players"][0] == "علي"
    second = run(windows, "resume", "--ui", "json")
    assert second.returncode == 1 and "already playing" in second.stderr
    ali.kill()
    ali = ali.resume()
    assert ali.until(lambda: ali.question)["hand"] == hand
    ali.send("autoplay", level="normal")
    over = ali.expect("over")
    assert ali.exit_status() == 0 and "ألعاب علي" in over["file"]
    assert json.loads(run(windows, "verify", "last", "--json").stdout)["head"] == over["head"]


def test_a_linux_guest_finds_its_table_by_mdns_and_a_busy_port_is_named(windows, lan):
    ali = host(windows, 2, *AUTO, "--port", 41000, name="علي")
    busy = run(windows, "host", "--port", 41000, "--ui", "json")
    assert busy.returncode == 1 and "41000" in busy.stderr and "Unknown" not in busy.stderr
    mona = join(lan.computer(), *AUTO)
    assert ali.expect("over")["head"] == mona.expect("over")["head"]
    assert mona.view["players"] == ["علي", "Mona"]


def test_its_page_plays_a_turn(windows, require):
    require(why_no_browser("firefox"))
    flags = ("--seats", 2, "--ui", "browser", "--no-open", "--lang", "ar")
    url = Program(windows, HAND_P2P, "solo", *flags).says("http://").strip()
    with firefox(windows.computer) as page:
        page.open(url)
        play_a_turn(page)
