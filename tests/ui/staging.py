"""A channel at a position that a test spells out, since a real deal cannot be chosen."""

from msgspec.structs import replace

from hand_p2p.game.players import Player
from hand_p2p.node.seat_channel import SeatChannel
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Draw, Play
from hand_p2p.rules.round import Round
from hand_p2p.rules.typed import parse_cards as hand
from hand_p2p.rules.view import view_of

NAMES = ("Ali", "Mona", "Omar", "Huda")
PEOPLE = tuple(Player(name, "person", "", seat) for seat, name in enumerate(NAMES))


def run(cards):
    return Meld("run", hand(cards))


def same(cards):
    return Meld("set", hand(cards))


def position(cards, *, melds=(), opened=False, fire="9C", phase="play", seats=3, variant="classic"):
    """Ali's turn, holding these cards. Each of the others holds a 2 and a 3."""
    game = Game.new(make_rules(variant), seats)
    round = Round(
        game.rules.house,
        dealer=seats - 1,
        hands=(hand(cards), *(hand(f"2{suit} 3{suit}") for suit in "HDC"[: seats - 1])),
        known=((),) * seats,
        opened=(opened, *(True,) * (seats - 1)),
        stock=40,
        minimum=51,
        turn=0,
        phase=phase,
        melds=tuple(melds),
        owners=(1,) * len(melds),
        fire=hand(fire),
    )
    return replace(game, round=round)


def scene_of(game, step=1, **changes):
    view = view_of(game, changes.get("seat", 0))
    scene = Scene(
        phase="over" if game.sheet.over else "playing",
        seat=0,
        players=PEOPLE[: game.sheet.seats],
        sheet=game.sheet,
        hints=True,
        table="ab12",
        step=step,
        view=view,
        question=f"{step}" if view.ask else "",
        last_round=game.last_round,
    )
    return replace(scene, **changes)


class Stage:
    """Moves go to the real engine, the stock is all KD, and every intent is kept in `sent`."""

    def __init__(self, game, **changes):
        self.game, self.sent = game, []
        self.channel = SeatChannel(scene_of(game, **changes), self._act)

    def change(self, **changes):
        self.channel.show(replace(self.channel.scene, **changes))

    async def _act(self, channel, intent):
        if isinstance(intent, Draw | Play):
            game = self.game
            game = game.draw(0, "KD") if isinstance(intent, Draw) else game.play(0, intent)
            self.game = game.score() if game.round.phase == "over" else game
            channel.show(scene_of(self.game, channel.scene.step + 1, hints=channel.scene.hints))
        self.sent.append(intent)
