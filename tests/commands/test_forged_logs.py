"""Anyone can write a log that verifies. What is said of it must still be true."""

import json

import pytest
from msgspec.structs import replace

from hand_p2p.game.fold import start_chain
from hand_p2p.home import games_folder
from hand_p2p.rules.sheet import Row
from hand_protocol.crypto.secret import Secret
from hand_protocol.log.encoding import pack
from hand_protocol.log.entry import Entry
from hand_protocol.log.evidence import Case
from hand_protocol.log.files import EVIDENCE_MAGIC, block, header
from hand_protocol.log.roster import Holder, Reseat
from tests.game.circle import Circle


@pytest.fixture
def save(home):
    def save(data):
        games_folder(home).mkdir(parents=True, exist_ok=True)
        log = games_folder(home) / "2026-01-01_2000_abcd1234.handlog"
        log.write_bytes(data)
        return log

    return save


def put(circle, seat, name, by, stop=False):
    """Seat `by` alone gives `seat` to a key of its own, as a person of that name."""
    circle.secrets.append(secret := Secret(bytes([len(circle.secrets)]) * 32))
    roster = list(circle.chain.roster)
    roster[seat] = Holder.run_by(secret, name, "person")
    payload = pack(Reseat((circle.chain.number[0] + 1, by), tuple(roster), stop))
    circle.add(
        Entry.sign(circle.secret(s, roster), circle.chain.place(s), "reseat", payload)
        for s in (0, 1)
    )


def won(rounds):
    """A circle after one round, with its winner's and loser's seats and names."""
    circle = Circle(seats=2, rounds=rounds, house={"minimum": 0})
    circle.until("open").step()
    (winner,) = circle.table.game.sheet.leaders
    names = [holder.name for holder in circle.chain.roster]
    return circle, winner, 1 - winner, names[winner], names[1 - winner]


def everything_said(cli, log):
    return [cli("verify", log).out, cli("export", log).out, cli("games").out]


def test_nothing_after_the_end_renames_a_seat_or_changes_who_won(cli, save):
    circle, winner, loser, winners_name, losers_name = won(rounds=1)
    log = save(circle.log())
    record, listed = cli("replay", "--json", log).json, cli("games", "--json").json
    put(circle, winner, losers_name, by=loser)
    put(circle, loser, winners_name, by=winner)
    save(circle.log())
    assert (cli("replay", "--json", log).json, cli("games", "--json").json) == (record, listed)
    for said in everything_said(cli, log)[:2]:
        assert f"The winner is {winners_name}." in said and "added after the end" in said


def test_a_later_holder_is_marked_and_is_not_said_to_have_agreed(cli, save, tmp_path):
    circle, winner, loser, _, losers_name = won(rounds=2)
    put(circle, winner, losers_name, by=loser, stop=True)
    log = save(circle.log())
    for said in everything_said(cli, log):
        assert f"{losers_name} (seated later)." in said
        assert f"Signed by the computer of {losers_name}." in said and "agreement" not in said
    (reseat,) = cli("verify", "--json", log).json[0]["reseats"]
    assert (reseat["agreed"], reseat["changes"][0]["in_charter"]) == ([loser], False)
    assert not any(each["wins"] for each in cli("games", "--json").json[0]["standings"])
    cli("export", log, record := tmp_path / "record.json")
    assert json.loads(record.read_text())["seated_later"] == [winner]
    assert f"The winner is {losers_name} (seated later)." in cli("verify", record).out


def evidence(circle, seat):
    case = Case(circle.chain.charter, tuple(circle.sign(seat, "draw", x) for x in (b"", b"x")))
    return header(EVIDENCE_MAGIC) + b"".join(map(block, (pack(case), *circle.steps)))


def test_evidence_against_a_puppet_does_not_convict_the_player_whose_name_it_has(cli, save):
    circle = Circle(seats=2).until("commit")
    put(circle, 0, "Ali", by=1)
    file = save(evidence(circle, 0))
    assert cli("verify", "--json", file).json[0]["cheat"]["in_charter"] is False
    said = cli("verify", file).out
    assert "seated later, under the name Ali" in said and "The computer of Ali" not in said


def test_what_a_stand_in_signs_convicts_the_computer_that_runs_it(cli, save):
    file = save(evidence(Circle(seats=2).until("commit").reseat(bots=[1]), 1))
    cheat = cli("verify", "--json", file).json[0]["cheat"]
    assert (cheat["seat"], cheat["name"], cheat["in_charter"]) == (1, "Ali", True)


def test_carried_rounds_are_said_to_be_taken_on_trust(cli, save):
    circle = Circle(seats=2)
    terms = replace(circle.table.terms, carried=(Row(1, True, (1, 1), (900, -900)),)).encode()
    circle.chain = start_chain(replace(circle.chain.charter, terms=terms))
    log = save(circle.step().log())
    for said in everything_said(cli, log):
        assert "taken on trust" in said and "move and score has been checked" not in said
    assert cli("verify", "--json", log).json[0]["carried"] == 1
