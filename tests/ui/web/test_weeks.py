"""Three weeks in three houses."""

import zipfile
from collections import Counter

import pytest
from playwright.sync_api import expect

from hand_p2p.home import log_paths
from hand_p2p.saved import open_game
from tests.lan.test_phones import is_over, play, table
from tests.league.scores import entries
from tests.ui.web.driving import PHONE

pytestmark = pytest.mark.slow


def open_table(host, seats, rounds, *, makes_group=False):
    host.press("Host a table")
    if makes_group:
        host.tap(host.page.get_by_text("Make a group"))
        host.page.get_by_label("Its name").fill("Thursday")
        host.press("Make it")
    expect(host.page.get_by_label("Group").locator("option:checked")).to_have_text("Thursday")
    changes = {"seats": seats, "rounds": rounds, "minimum": 0, "hints": "all"}
    host.send(*({"do": "edit_setup", "key": key, "value": value} for key, value in changes.items()))
    host.press("Open the table")
    expect(host[".lobby"]).to_contain_text("league of Thursday")


def knock(guest, host):
    welcome = host.settled().picture["owner"]["welcome"]
    guest.send({"do": "join", "code": welcome["code"], "address": welcome["computers"][0]})


def join(guest, host, *, is_new=False):
    knock(guest, host)
    keep_league(guest, is_new=is_new)


def keep_league(guest, *, is_new):
    if is_new:
        guest.tap("button.banner:has-text('Keep the league')")
        guest.press("Keep it")
    expect(guest[".lobby"].get_by_role("button", name="League")).to_be_visible()


def deal(*people):
    for person in people:
        person.until(lambda person=person: None not in person.picture["lobby"]["players"])
    for person in people:
        person.press("I'm ready")


def finish(*people):
    for person in people:
        person.until(lambda person=person: table(person))
        person.send({"do": "autoplay", "level": "normal"})
    for person in people:
        person.until(lambda person=person: is_over(person, table(person)))
    sheet = table(people[0])["sheet"]
    return [sheet["names"][seat] for seat in sheet["leaders"]]


def go_home(*laptops):
    for laptop in laptops:
        laptop.send({"do": "home"})
        expect(laptop[".home"]).to_be_visible()


def league(page, games, people, rounds):
    """Once it has this many of each. Only the rounds tell that both parts of a game are in."""

    def rows():
        found = page.picture.get("league", {}).get("table", {}).get("rows", [])
        counts = [sum(row["figures"][column] for row in found) for column in (0, 3)]
        return (*counts, len(found)) == (games, rounds, people) and found

    page.send({"do": "league"})
    found = page.until(rows)
    page.send({"do": "league", "choice": None})
    return found


def test_every_laptop_and_phone_ends_with_the_same_league(serve, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path)
    served = {name: serve(name=name) for name in ("Ali", "Mona", "Omar", "Huda")}
    ali, mona, omar, new = (visit(each.url) for each in served.values())
    wins = Counter()

    # At Ali's, a game is paused after its first round.
    open_table(ali, 3, 2, makes_group=True)
    join(mona, ali, is_new=True)
    sami = visit(ali.qr_link, PHONE).sit_down("Sami")
    deal(ali, mona, sami)
    play([ali, mona, sami], lambda page, seen: page is mona and seen and seen["sheet"]["rows"])
    totals = table(mona)["sheet"]["totals"]
    go_home(ali, mona)

    # At Mona's it is finished. Ali has left his laptop at home, and Sami plays through Omar's.
    mona.press("More about this game")
    mona.press("Go on at a dealt table")
    expect(mona[".lobby"]).to_contain_text("Round 2 is dealt afresh")
    knock(omar, mona)
    phones = [visit(laptop.qr_link, PHONE) for laptop in (omar, mona)]
    for phone, name in zip(phones, ("Sami", "Ali"), strict=True):
        phone.press(name)
        phone.give_pin()
        expect(phone[".lobby"]).to_be_visible()
    keep_league(omar, is_new=True)
    deal(mona, *phones)
    wins.update(finish(mona, *phones))
    assert table(mona)["sheet"]["rows"][0]["totals"] == totals
    assert league(omar, 3, 3, 6) == league(phones[0], 3, 3, 6)
    go_home(omar, mona)

    # Two tables on one night, and Sami has a new name.
    for host, friend in ((ali, "Huda"), (omar, "Abu Sami")):
        open_table(host, 2, 1)
        phone = visit(host.qr_link, PHONE).sit_down(friend)
        deal(host, phone)
        wins.update(finish(host, phone))
        go_home(host)
    omar.press("League")
    omar.tap(omar.page.get_by_text("Two names, one player"))
    omar["select[name=name]"].select_option("Sami")
    omar["select[name=under]"].select_option("Abu Sami")
    omar.press("Join")
    expect(omar["dialog"]).to_contain_text("Count all the games of")
    omar.press("Join")
    expect(omar["#league"]).to_contain_text("counts under")
    omar.press("Close")
    wins["Abu Sami"] += wins.pop("Sami", 0)

    # They meet at Omar's, and a new laptop is set up from his file.
    open_table(omar, 5, 1)
    join(ali, omar)
    join(mona, omar)
    phone = visit(omar.qr_link, PHONE)
    phone.press("Abu Sami")
    phone.give_pin()
    leagues = [league(page, 7, 5, 10) for page in (omar, ali, mona, phone)]
    go_home(ali, mona, omar)
    omar.press("Save as one file")
    omar.press("Thursday")
    expect(omar["dialog"]).to_contain_text("Games in it: 3")
    [file] = tmp_path.glob("hand-Thursday-*.zip")
    assert len(zipfile.ZipFile(file).namelist()) == 7
    new["input[type=file]"].set_input_files(file)
    expect(new[".notice"]).to_contain_text("New games: 3")
    leagues.append(league(new, 7, 5, 10))
    assert leagues == leagues[:1] * 5
    games = {"Ali": 2, "Mona": 1, "Abu Sami": 2, "Huda": 1, "Omar": 1}
    counted = {row["name"]: tuple(row["figures"][:2]) for row in leagues[0]}
    assert counted == {name: (count, wins[name]) for name, count in games.items()}

    home = served["Huda"].options.home
    assert (len(log_paths(home)), len(entries(home))) == (4, 3)
    [continued] = [path for path in log_paths(home) if open_game(path, verify=False).continues]
    new.send({"do": "replay", "id": continued.name})
    expect(new[".proofs.checked"]).to_be_visible()
    assert new.picture["replay"]["rounds"] == 2
