"""A channel at a chosen position, for the screens that a real shuffle would seldom deal."""

from contextlib import asynccontextmanager
from types import SimpleNamespace

from msgspec.structs import replace

from hand_cli.ui.terminal.app import TableApp
from hand_p2p.game.players import Player
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.options import Setup, Solo
from hand_p2p.peer.scene import Invitation, Scene
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Draw, Play
from hand_p2p.rules.round import Round
from hand_p2p.rules.view import view_of
from tests.ui.terminal.screens import SMALL, launch_for, running

NAMES = ("Ali", "Mona", "عبد الرحمن الطويل", "Umm Kulthum Ibrahim El-Beltagi", "Sami")
TWENTY_MELDS = (
    "AS 2S 3S 4S 5S 6S, 10H JH QH, 7D JK 9D, KS KH KC, 4C 4D 4H, 8C 9C 10C JC, 2H 2D 2C, 5H 6H 7H,"
    "10D JD QD KD AD, 9S 9H 9C, 3C 3D 3H, 6C 6D JK, 10S JS QS, AH AC AS, 5C 5D 5S, 8S 8H 8D,"
    "10H 10D 10S, QC QD QH, 2S 3S 4S, 7S 7C 7D"
)


def melds(text):
    cards = [tuple(meld.split()) for meld in text.split(",") if meld.strip()]
    return tuple(Meld("set" if each[0][:-1] == each[1][:-1] else "run", each) for each in cards)


class Stage:
    """The player sits at seat 0, and it is their turn. The engine plays out what they send."""

    def __init__(
        self, hand, table="", fire="", *, opened=False, names=NAMES[:2], variant="classic"
    ):
        seats, laid = len(names), melds(table)
        game = Game.new(make_rules(variant), seats)
        self.game = replace(
            game,
            round=Round(
                game.rules.house,
                dealer=seats - 1,
                hands=(tuple(hand.split()), *[(None,) * (3 if laid else 14)] * (seats - 1)),
                known=((),) * seats,
                opened=(opened, *[bool(laid)] * (seats - 1)),
                stock=30,
                minimum=51,
                turn=0,
                phase="draw",
                melds=laid,
                owners=tuple(1 + at % (seats - 1) for at in range(len(laid))),
                fire=tuple(fire.split()),
            ),
        )
        self.next_card = "2C"
        self.sent = []
        self.refusal = None
        scene = Scene(
            phase="playing",
            seat=0,
            players=tuple(Player(name, "person", "", seat) for seat, name in enumerate(names)),
            sheet=game.sheet,
            hints=True,
            table="ab" * 16,
            shuffles_checked=seats,
            invitation=Invitation("482193", 41234, ("192.168.1.20:41234",)),
        )
        self.channel = SeatChannel(scene, self._act)
        self.channel.scene = self._scene()

    @asynccontextmanager
    async def shown(self, home, size=SMALL, *, encoding="utf-8", language="en"):
        launch = launch_for(home, language=language)
        launch.sit = self._sit
        self.app = TableApp(launch, Solo(Setup()), encoding)
        async with running(self.app, size) as terminal:
            await terminal.until(lambda: self.app.visit and hasattr(self.app.visit, "scene"))
            await terminal.shows("482193")
            yield terminal

    def change(self, **changes):
        self.app.node.call(lambda: self.channel.show(replace(self.channel.scene, **changes)))

    @asynccontextmanager
    async def _sit(self, start):
        yield SimpleNamespace(channel=self.channel)

    async def _act(self, channel, intent):
        if self.refusal:
            raise self.refusal
        if isinstance(intent, Draw):
            self.game = self.game.draw(0, self.next_card)
        elif isinstance(intent, Play):
            self.game = self.game.play(0, intent)
            if self.game.round.phase == "over":
                self.game = self.game.score()
        self.sent.append(intent)
        if isinstance(intent, Draw | Play):
            channel.show(self._scene())

    def _scene(self):
        view = view_of(self.game, 0)
        question = f"{len(self.sent)} {view.ask}" if view.ask else ""
        return replace(
            self.channel.scene,
            view=view,
            question=question,
            sheet=self.game.sheet,
            last_round=self.game.last_round,
        )
