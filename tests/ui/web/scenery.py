"""A crowded table and a finished game, for tests and for screenshots."""

import json

from msgspec.structs import replace

from hand_p2p.bots.dealer import play_round
from hand_p2p.bots.levels import choose_move
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.record import Record
from hand_p2p.rules.record_json import replay_to_json
from hand_p2p.rules.replay import Replay
from tests.ui.web.rigged import Rigged

NAMES = {
    "en": ("Ali", "Mona", "Abdulrahman", "Layla", "Omar"),
    "ar": ("علي", "منى", "عبد الرحمن", "ليلى", "عمر"),
}
TWENTY_MELDS = (
    *("10H JH QH KH", "7S 7D 7C", "2D 3D 4D 5D", "AS AH AD", "8C JK 10C", "KS KD KC"),
    *("4S 5S 6S", "QS QD QC QH", "2H 2S 2C", "9D 10D JD", "3H 4H 5H 6H 7H", "6C 6D 6S"),
    *("JS JC JH", "8S 8H 8D", "AC 2C 3C", "10S 10D 10C", "4H 4S 4D", "9H 9C 9D"),
    *("5C 6C 7C", "JS QS KS AS"),
)


def played(names, rounds, variant="classic"):
    """The game after these rounds between easy bots, and its record as a file's bytes."""
    game, recorded = Game.new(make_rules(variant), len(names)), []
    bots = [lambda view: choose_move(view, "easy")] * len(names)
    for number in range(rounds):
        game, round = play_round(game, bots, f"browser {number}")
        recorded.append(round)
    record = replay_to_json(Replay(Record(game.rules, names, tuple(recorded))))
    return game, json.dumps(record).encode()


def crowded(names, melds=TWENTY_MELDS, variant="classic"):
    game = replace(played(names, 2, variant)[0], last_round=None)
    hand = "5H 6H 7H 8H KH KD JK 3S 10S 8D JD QC AH 5C"
    stock = "9C 2H 3H 7S 7D 5S"
    return Rigged(hand, stock=stock, fire="2S 6D", melds=melds, opened=True, names=names, game=game)
