"""What the front ends once each decided for themselves."""

import subprocess
import sys
from pathlib import Path

import pytest

from hand_cli.present.setup import SetupModel
from hand_cli.present.words import Words
from hand_cli.saved.checked import OpenReplay
from hand_p2p.peer.options import Setup
from hand_p2p.rules.house import PRESETS, make_rules
from hand_p2p.rules.refusal import Refusal
from tests.ui.web.page_types import FILE, page_types

SAMPLES = Path(__file__).parents[1] / "formats" / "v1"


def test_a_new_variant_keeps_what_was_changed_and_partners_sets_four_seats():
    form = SetupModel("host", Setup(seats=2), PRESETS)
    form.change("minimum", " ٦١ ")
    form.change("variant", "saudi")
    assert form.entrance().setup.rules == make_rules("saudi", {"minimum": 61})
    form.change("variant", "partners")
    assert form.entrance().setup == Setup(rules=make_rules("partners", {"minimum": 61}), seats=4)
    with pytest.raises(Refusal, match="partners_need_four"):
        form.change("seats", 3)


def test_a_mistyped_value_stays_in_its_field_and_holds_the_form_back():
    form = SetupModel("solo", Setup(), PRESETS)
    form.type_in("rounds", "many")
    (row,) = (row for row in form.picture(Words()).rows if row.error)
    assert (row.key, row.value, form.setup) == ("rounds", "many", Setup())
    with pytest.raises(Refusal, match="field_out_of_range"):
        form.entrance()
    form.type_in("rounds", "3")
    assert form.entrance().setup.rules.rounds == 3


def test_through_one_seats_eyes_the_cards_that_another_was_seen_to_take_are_known():
    model = OpenReplay(SAMPLES / "reseats.handlog").model
    while not any(model.cursor.cards.known[1:]):
        assert model.cursor.forward()
    model.look_through(0)
    for seat, known in enumerate(model.cursor.cards.known[1:], 1):
        assert sorted(filter(None, model.hand(seat))) == sorted(known)


def test_a_file_that_is_cut_short_says_so_even_before_it_is_checked():
    data = (SAMPLES / "reseats.handlog").read_bytes()[:-9]
    assert "cut short" in OpenReplay(data).model.verdict(Words()).detail


def test_the_pages_types_are_those_that_the_node_sends():
    assert FILE.read_text("utf-8") == page_types(), "Run python -m tests.ui.web.page_types"


def test_the_peer_and_the_presenter_load_nothing_that_does_input_or_output():
    script = """
import importlib, pkgutil, sys
for name in ("hand_p2p.peer", "hand_cli.present"):
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        importlib.import_module(module.name)
print(*sys.modules)
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert {"hand_p2p.peer.play.playing", "hand_cli.present.seat.model"} <= loaded
    assert not loaded & {"trio", "zeroconf", "websockets", "dateparser", "textual", "typer"}
