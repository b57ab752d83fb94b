"""Whatever a script sends, it is read as a request or refused by name."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hand_cli.present.words import LANGUAGES, Words
from hand_cli.ui.json.requests import Hint, move_to_json, read_request
from hand_p2p.rules.cards import FACES
from hand_p2p.rules.intents import Intent, Leave
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Draw, LayOff, Play, Swap
from hand_p2p.rules.refusal import Unreadable
from tests import votes

VERBS = ["draw", "play", "drop", "leave", "stop", "admit", "autoplay", "say", "hint", "rename"]
KEYS = ["take", "actions", "discard", "seats", "bot", "seat", "level", "text", "name", "agree"]
ACTION_KEYS = ["run", "set", "add", "to", "end", "swap", "in"]

cards = st.sampled_from(FACES)
some_cards = st.lists(cards, max_size=4).map(tuple)
texts = st.text(st.characters(), max_size=5) | st.sampled_from(["\ud800", "low", "", "٧♥️"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts | cards,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(ACTION_KEYS) | texts, inner, max_size=3)
    ),
    max_leaves=8,
)
actions = st.lists(st.dictionaries(st.sampled_from(ACTION_KEYS), values, max_size=3), max_size=2)
near_misses = st.fixed_dictionaries(
    {"do": st.sampled_from(VERBS)}, optional=dict.fromkeys(KEYS, values)
) | st.fixed_dictionaries({"do": st.just("play"), "actions": actions, "discard": cards})
plays = st.builds(
    Play,
    st.booleans(),
    st.lists(
        st.builds(Meld, st.sampled_from(["run", "set"]), some_cards)
        | st.builds(LayOff, cards, st.integers(0, 30), st.sampled_from([None, "low", "high"]))
        | st.builds(Swap, some_cards, st.integers(0, 30)),
        max_size=4,
    ).map(tuple),
    cards,
)


def read_or_named(line):
    try:
        assert isinstance(read_request(line), Intent | Hint)
    except Unreadable as refusal:
        for lang in LANGUAGES:
            assert Words(lang).say(refusal.code, **refusal.facts)


@given(st.text() | values.map(json.dumps))
@example("[" * 60_000)
@example('{"do": "drop", "seats": [' + "9" * 5000 + "]}")
@example('{"do": "\\ud800"}')
def test_any_line_is_read_or_refused_by_name(line):
    read_or_named(line)


@given(near_misses)
@example({"do": "say", "text": "\ud800"})
@example({"do": "drop", "\ud800": 1})
@example({"do": "play", "discard": "\ud800"})
def test_a_known_request_with_any_details_is_read_or_refused_by_name(value):
    read_or_named(json.dumps(value))


@given(plays | st.just(Draw()))
def test_a_move_that_we_print_reads_back_as_itself(move):
    assert read_request(json.dumps(move_to_json(move))) == move


@pytest.mark.parametrize(
    ("line", "request_"),
    [
        ('{"do": "draw"}', Draw()),
        ('{"do": "play", "take": false, "actions": [], "discard": "2D"}', Play(False, (), "2D")),
        ('{"do": "drop", "seats": [2], "bot": true}', votes.drop((2,), bot=True)),
        ('{"do": "leave"}', Leave()),
        ('{"Do": " PLAY ", "discard": "♥️٧"}', Play(False, (), "7H")),
    ],
)
def test_the_documented_lines_are_read(line, request_):
    assert read_request(line) == request_
