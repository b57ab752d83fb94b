"""A peer at a position that a test spells out, since a real deal cannot be chosen.

It serves the tests of every front end.
"""

from contextlib import asynccontextmanager

from msgspec.structs import replace

from hand_p2p.league.players import Player
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.motions import Motion
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.intents import KeepWork, ReadScore
from hand_p2p.rules.melds import Meld, is_meld
from hand_p2p.rules.moves import Draw, Play
from hand_p2p.rules.round import Round
from hand_p2p.rules.typed import parse_cards as hand
from hand_p2p.rules.view import view_of
from tests.ui.polls import poll

NAMES = ("Ali", "Mona", "Omar", "Huda", "Sami")
TWENTY_MELDS = (
    "AS 2S 3S 4S 5S 6S, 10H JH QH, 7D JK 9D, KS KH KC, 4C 4D 4H, 8C 9C 10C JC, 2H 2D 2C, 5H 6H 7H,"
    "10D JD QD KD AD, 9S 9H 9C, 3C 3D 3H, 6C 6D JK, 10S JS QS, AH AC AS, 5C 5D 5S, 8S 8H 8D,"
    "10H 10D 10S, QC QD QH, 2S 3S 4S, 7S 7C 7D"
)


def people(names):
    return tuple(Player(name, "person", "", seat) for seat, name in enumerate(names))


PEOPLE = people(NAMES[:4])


def run(cards):
    return Meld("run", hand(cards))


def same(cards):
    return Meld("set", hand(cards))


def melds(text):
    each = filter(str.strip, text.split(","))
    return tuple(run(one) if is_meld(run(one), make_rules().house) else same(one) for one in each)


def position(cards, table="", fire="9C", *, opened=False, phase="draw", seats=3, game=None):
    """Ali's turn, holding these cards. Each of the others has opened, and holds a 2 and a 3."""
    game, laid = game or Game.new(make_rules(), seats), melds(table)
    seats = game.sheet.seats
    round = Round(
        game.rules.house,
        dealer=seats - 1,
        hands=(hand(cards), *(hand(f"2{suit} 3{suit}") for suit in "HDCS"[: seats - 1])),
        known=((),) * seats,
        opened=(opened, *(True,) * (seats - 1)),
        stock=40,
        minimum=game.rules.house.minimum,
        turn=0,
        phase=phase,
        melds=laid,
        owners=tuple(1 + number % (seats - 1) for number in range(len(laid))),
        fire=hand(fire),
    )
    return replace(game, round=round)


def scene_of(game, step=1, **changes):
    view = view_of(game, changes.get("seat", 0))
    scene = Scene(
        phase="over" if game.sheet.over else "playing",
        seat=0,
        voter=changes.get("seat", 0),
        players=people(NAMES[: game.sheet.seats]),
        sheet=game.sheet,
        hints=True,
        table="ab12",
        step=step,
        view=view,
        question=f"{step}" if view.ask else "",
        last_round=game.last_round,
        proposals=() if game.sheet.over else (Motion("stop"),),
        polls=(poll("again", voters=(0,)),) if game.sheet.over else (),
    )
    return replace(scene, **changes)


class FakePeer:
    """Moves go to the real engine, and every intent is kept in `sent`.

    Ali draws `draws`. While `others_draw` lasts, the others take their turns, and throw what they
    draw. It also stands in for the node and the launch.
    """

    code = "482193"

    def __init__(self, game, *, draws="KD", others_draw="", names=None, **changes):
        self.game, self.sent, self.refusal = game, [], None
        self.entrance = None
        self.draws = draws
        self._others_draw = list(hand(others_draw))
        self._changes = changes | ({"players": people(names)} if names else {})
        self.channel = SeatChannel(scene_of(game, **self._changes), self._act)

    @asynccontextmanager
    async def sit(self, entrance):
        self.entrance = entrance
        yield self

    def see(self, screen, sight):
        pass

    def change(self, **changes):
        self._changes |= changes
        self.channel.show(scene_of(self.game, self.channel.scene.step, **self._changes))

    async def _act(self, intent):
        if isinstance(intent, KeepWork):
            self.work = intent.data
            return
        if isinstance(intent, ReadScore):
            self.is_reading_score = intent.is_reading
            return
        if self.refusal:
            raise self.refusal
        if isinstance(intent, Draw):
            self._go_on(self.game.draw(0, self.draws))
        elif isinstance(intent, Play):
            self._go_on(self.game.play(0, intent))
        self.sent.append(intent)
        while self._others_draw and self.game.round and (seat := self.game.round.turn):
            card = self._others_draw.pop(0)
            self._go_on(self.game.draw(seat, card).play(seat, Play(False, (), card)))

    def _go_on(self, game):
        self.game = game.score() if game.round.phase == "over" else game
        self.channel.show(scene_of(self.game, self.channel.scene.step + 1, **self._changes))
