"""A position written out as text, behind a real channel. A real deal cannot be rigged."""

from msgspec.structs import replace

from hand_p2p.game.players import Player
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.melds import Meld, is_meld
from hand_p2p.rules.moves import Draw, Play
from hand_p2p.rules.round import Round
from hand_p2p.rules.view import view_of


def cards(text):
    return tuple(text.split())


class Rigged:
    """Seat 0 is about to draw. The others throw whatever they draw, and do nothing else."""

    phones = ()

    def __init__(
        self, hand, *, stock="", fire="2C", melds=(), opened=False, names=("Ali", "Mona"), game=None
    ):
        game = game or Game.new(make_rules(), len(names))
        house, others = game.rules.house, range(1, len(names))
        runs = [Meld("run", cards(meld)) for meld in melds]
        round = Round(
            house,
            dealer=len(names) - 1,
            hands=(cards(hand), *(cards("3C 3D 4C 9S KC")[: seat + 1] for seat in others)),
            known=((),) * len(names),
            opened=(opened, *(bool(melds) for _ in others)),
            stock=40,
            minimum=house.minimum,
            turn=0,
            phase="draw",
            melds=tuple(run if is_meld(run, house) else Meld("set", run.cards) for run in runs),
            owners=tuple((number + 1) % len(names) for number in range(len(melds))),
            fire=cards(fire),
        )
        self.game = replace(game, round=round)
        self.sent = []
        self._stock = iter(cards(stock))
        players = tuple(Player(name, "person", "", seat) for seat, name in enumerate(names))
        scene = Scene(phase="playing", seat=0, players=players, sheet=game.sheet, hints=True)
        self.channel = SeatChannel(
            replace(scene, table="rigged", shuffles_checked=len(names)), self._act
        )
        self.show()

    def show(self, **changes):
        scene, game = replace(self.channel.scene, **changes), self.game
        view = view_of(game, scene.seat)
        question = f"{len(self.sent)} {view.ask}" if view.ask else ""
        now = {"view": view, "question": question, "sheet": game.sheet}
        self.channel.show(replace(scene, last_round=game.last_round, **now))

    async def _act(self, channel, intent):
        if isinstance(intent, Draw):
            self.game = self.game.draw(0, next(self._stock))
        elif isinstance(intent, Play):
            self.game = self.game.play(0, intent)
        self.sent.append(intent)
        if self.game.round.phase == "over":
            self.game = self.game.score()
        while self.game.round and (seat := self.game.round.turn):
            self.show()
            card = next(self._stock)
            self.game = self.game.draw(seat, card).play(seat, Play(False, (), card))
        if isinstance(intent, Draw | Play):
            self.show()
