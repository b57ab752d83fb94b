"""Whole evenings in Chromium, with the phones at a private address and the real command."""

import json
import re
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from hand_p2p.saved import open_game
from tests.lan.players import CODE, HAND_P2P, Program
from tests.ui.web.driving import PHONE, Player, chromiums
from tests.ui.web.test_games import cards_sent_to

pytestmark = pytest.mark.slow

MARKUP = "<b>Huda</b>"
SHORT_ROUNDS = ("--house", "minimum=0", "--hints", "all")


class Room:
    def __init__(self, lan, start, stack):
        self.lan, self._start, self._stack, self._browsers = lan, start, stack, {}
        self._phones = lan.computer()

    def laptop(self, computer, *args):
        """The running command, and its own page."""
        flags = ("--ui", "browser", "--no-open", "--no-mdns", "--lang", "en")
        program = Program(computer, HAND_P2P, *args, *flags)
        return program, self._open(computer, program.says("http://").strip())

    def phone(self, url, **options):
        return self._open(self._phones, url, PHONE, **options)

    def _open(self, computer, *args, **options):
        if computer not in self._browsers:
            self._browsers[computer] = self._start(*computer.inside)
        page = Player(self._browsers[computer], *args, **options)
        return self._stack.enter_context(closing(page))


@pytest.fixture
def room(lan):
    with chromiums() as start, ExitStack() as stack:
        yield Room(lan, start, stack)


def table(page):
    return page.picture.get("table") or {}


def play(pages, until):
    """Whoever is asked follows the hint."""
    answered = {}

    def look():
        for page in pages:
            seen = table(page)
            hand, summary = seen.get("hand") or {}, seen.get("summary")
            if until(page, seen):
                return True
            if summary and not summary["over"]:
                page.send({"do": "continue"})
            elif hand.get("ask") and answered.get(page) != hand["question"]:
                answered[page] = hand["question"]
                page.send({"do": "suggest"}, {"do": "follow_hint"})
                pages[0].patience_starts_again()
        return False

    pages[0].until(look)


def is_over(_, seen):
    return (seen.get("summary") or {}).get("over")


def press_all(label, *pages):
    for page in pages:
        page.press(label)


def test_one_laptop_and_four_phones_play_a_whole_evening(room):
    computer = room.lan.computer()
    program, tv = room.laptop(computer, "host", "--name", "Ali", "--rounds", 2, *SHORT_ROUNDS)
    tv.go_to_phone()
    link = tv.qr_link
    assert re.fullmatch(rf"http://{computer.address}:4263/#[0-9]{{6}}", link)
    ali = room.phone(link).claim("Ali")
    mona, huda = room.phone(link).sit_down("Mona"), room.phone(link).sit_down(MARKUP)
    omar = room.phone(f"http://{tv['.address'].inner_text()}")
    omar["[name=code]"].fill(tv[".code"].inner_text())
    omar.press("Come in")
    omar.sit_down("Omar")
    phones = [ali, mona, huda, omar]
    press_all("I'm ready", *phones)
    for phone in phones:
        expect(phone[".held"].first).to_be_visible()
        assert cards_sent_to(phone) == set(phone.hand.split())
    assert not cards_sent_to(tv)
    expect(tv['.seat[data-seat="2"] .name']).to_have_text(MARKUP)

    # Mona's phone sleeps through her turn.
    play(phones, lambda page, seen: page is mona and seen["your_turn"])
    mona.lock()
    expect(tv[".prompt"]).to_contain_text("Mona, who is away")
    huda.press("Waiting for Mona")
    huda.press("Let a bot play until they are back")
    expect(tv['.seat[data-seat="1"]']).to_contain_text("bot playing")
    tv.until(lambda: table(tv)["board"]["turn"] == 2)
    mona.lock(False)
    expect(tv['.seat[data-seat="1"] .bad']).to_have_count(0)

    # Omar goes home, and the laptop loses power.
    press_all("Menu", omar)
    press_all("Leave for good", omar, omar)
    expect(tv[".toast"]).to_contain_text("Omar has left for good")
    held = [sorted(phone.hand.split()) for phone in phones[:3]]
    program.kill()
    expect(mona["[role=alert]:visible"]).to_contain_text("is down")
    tv.context.close()
    program, tv = room.laptop(computer, "resume")
    for phone, cards in zip(phones, held, strict=False):
        expect(phone["[role=alert]:visible"]).to_have_count(0)
        assert sorted(phone.hand.split()) == cards

    # A latecomer gets his seat, once everyone has said so.
    sami = room.phone(tv.qr_link).sit_down("Sami")
    phones = [ali, mona, huda, sami]
    press_all("Give the seat", ali, mona)
    expect(huda["dialog"]).to_contain_text("For giving Sami a seat: Ali, Mona.")
    huda.press("Give the seat")
    play(phones, is_over)
    assert [seat["name"] for seat in table(tv)["board"]["seats"]][3] == "Sami"

    huda.press("Review")
    expect(huda[".proofs.checked"]).to_be_visible()
    huda.press("Share")
    with huda.page.expect_download() as download:
        huda.press("Save the game")
    assert open_game(download.value.path(), verify=False).replay.game.sheet.over
    huda.send({"do": "back"})

    press_all("Rematch", *phones)
    tv.press("Change")
    tv.tap("label:has-text('Saudi')")
    tv.page.get_by_label("Rounds", exact=True).fill("1")
    tv.press("Use these rules")
    for phone in phones:
        expect(phone[".lobby"]).to_contain_text("Saudi")
        phone.press("I'm ready")
    play(phones, is_over)
    tallies = [page.until(lambda p=page: table(p)["summary"])["tally"] for page in (tv, *phones)]
    assert tallies[1:] == tallies[:-1] and sum(each["wins"] for each in tallies[0]) >= 2
    assert table(tv)["variant"] == "Saudi"

    shown = [message["picture"] for message in tv.messages if "table" in message.get("picture", {})]
    assert {picture["table"]["hand"] is None for picture in shown} == {True}
    secrets = [phone.page.evaluate("localStorage['hand-p2p-phone']") for phone in phones]
    sent = json.dumps([page.messages for page in (tv, omar, *phones)])
    assert [secret for secret in secrets if secret in sent] == []


def test_phones_on_two_laptops_see_each_other_and_each_has_a_vote(room):
    first, second = room.lan.computer(), room.lan.computer()
    _, ali = room.laptop(first, "host", "--name", "Ali", "--code", CODE, "--phones", 1)
    at = ali.picture["owner"]["welcome"]["computers"][0]
    _, mona = room.laptop(second, "join", CODE, "--name", "Mona", "--at", at)
    omar = room.phone(mona.qr_link).sit_down("Omar")
    press_all("I'm ready", ali, mona, omar)
    expect(omar[".lobby .list li"].nth(1)).to_contain_text("kept for a phone")
    huda = room.phone(ali.qr_link, locale="ar").sit_down("هدى")
    huda.press("هيا نلعب")
    people = [ali, huda, mona, omar]
    for page in people:
        expect(page[".held"].first).to_be_visible()
        assert cards_sent_to(page) == set(page.hand.split())

    huda.lock()
    expect(omar['.seat[data-seat="1"]']).to_contain_text("away")
    huda.lock(False)
    expect(omar['.seat[data-seat="1"] .bad']).to_have_count(0)
    press_all("Menu", mona)
    mona.press("Leave for good")
    expect(mona["dialog"]).to_contain_text("goes on serving")
    mona.press("Cancel")

    omar.press("Menu")
    press_all("End the game early", omar, omar)
    press_all("End the game", ali, mona)
    huda.press("ليس الآن")
    expect(omar[".banners"]).to_contain_text("Ali, Mona, Omar. Not now, says هدى.")
    huda.tap("button.banner")
    huda.press("إنهاء اللعبة")
    expect(omar["#summary"]).to_contain_text("Signed by the computers of Ali, Mona.")


def test_the_page_answers_on_every_adapter_and_follows_the_laptop_to_a_hotspot(room):
    computer = room.lan.computer()
    for name, address in {"direct": "192.168.137.1", "bridge100": "192.168.64.1"}.items():
        computer.add_adapter(name, f"{address}/24")
    computer.add_adapter("office", "10.20.1.9/24")
    _, ali = room.laptop(computer, "host", "--seats", 2)
    assert computer.address in ali.qr_link
    expect(ali[".others .button"]).to_have_count(3)
    ali.press("10.20.1.9:4263")
    assert room._open(computer, ali.qr_link, PHONE).picture["door"]
    ali.press(f"{computer.address}:4263")
    room.phone(ali.qr_link).sit_down("Mona")

    computer.move_to("192.168.77.99")
    expect(ali[".address"]).to_have_text("192.168.77.99:4263")
    room.phone(ali.qr_link).claim("Mona")
    expect(ali[".toast"]).to_contain_text("Mona has been opened on another phone")


def test_seats_follow_their_people_through_browsers_addresses_and_a_forgotten_pin(room):
    computer = room.lan.computer()
    flags = ("--name", "Ali", "--seats", 3, "--rounds", 2, *SHORT_ROUNDS)
    _, tv = room.laptop(computer, "host", *flags)
    tv.go_to_phone()
    names = ("Ali", "Mona", "Huda")
    ali, mona, huda = phones = [
        room.phone(tv.qr_link).claim("Ali"),
        *(room.phone(tv.qr_link).sit_down(name) for name in names[1:]),
    ]
    press_all("I'm ready", *phones)

    # Mona goes on in another browser, with a card drawn and her hand arranged.
    play(phones, lambda page, seen: page is mona and (seen.get("hand") or {}).get("ask") == "draw")
    mona.tap(".stock")
    mona.until(lambda: table(mona)["hand"]["ask"] == "play")
    mona.send({"do": "order", "cards": (order := held(mona)[::-1])})
    mona.until(lambda: held(mona) == order)
    old, mona = mona, room.phone(invitation(tv)).claim("Mona", "٢٤٦٨")
    mona.until(lambda: table(mona).get("hand") and held(mona) == order)
    expect(old["main"]).to_contain_text("opened on another screen")
    assert table(mona)["hand"]["ask"] == "play"

    # The laptop gets another address, where every browser has forgotten its secret.
    hands = [page.hand for page in (ali, mona, huda)]
    computer.move_to("192.168.77.99")
    tv.until(lambda: "192.168.77.99" in invitation(tv))
    ali, mona, huda = phones = [room.phone(invitation(tv)).claim(name) for name in names]
    for phone, hand in zip(phones, hands, strict=True):
        phone.until(lambda phone=phone, hand=hand: phone.hand == hand)

    # Huda's phone dies, and she cannot remember her PIN.
    huda.context.close()
    expect(tv['.seat[data-seat="2"]']).to_contain_text("away")
    huda = room.phone(invitation(tv)).claim("Huda", "1111")
    expect(huda["dialog"]).to_contain_text("Tries left: 4")
    huda.press("I forgot my PIN")
    huda.give_pin("1357")
    expect(huda[".prompt"]).to_contain_text("Show the others this number")
    for phone in (ali, mona):
        expect(phone["dialog"]).to_contain_text(
            re.search(r"\d{3}", huda[".prompt"].inner_text())[0]
        )
        phone.press("Hand the seat over")
    expect(huda[".prompt"]).to_contain_text("from the next deal")
    assert table(huda)["hand"] is None
    play([ali, mona, huda], lambda page, seen: page is huda and seen.get("hand"))

    # Ali goes home and leaves his laptop on.
    ali.send({"do": "continue"})
    ali.press("Menu")
    press_all("Leave for good", ali, ali)
    expect(tv['.seat[data-seat="0"]']).to_contain_text("left")
    play([mona, huda], is_over)
    assert len(table(mona)["sheet"]["rows"]) == 2


def held(page):
    return [card for group in table(page)["hand"]["bunches"] for card in group["cards"]]


def invitation(laptop):
    return laptop.picture["owner"]["welcome"]["links"][0]["url"]
