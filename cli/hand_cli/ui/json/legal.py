"""What a script may do next, at the start of its turn or part of the way through it."""

from hand_cli.ui.json.events import Event
from hand_cli.ui.json.requests import Legal
from hand_p2p.bots.packed import pack
from hand_p2p.bots.pieces import melds_in
from hand_p2p.bots.turns import best_line
from hand_p2p.peer.scene import Scene
from hand_p2p.rules import options
from hand_p2p.rules.notation import action_to_json
from hand_p2p.rules.refusal import Illegal


def legal_now(scene: Scene, asked: Legal) -> Event:
    if scene.view is None:
        raise Illegal("not_your_turn")
    turn = scene.view.begin_turn()
    turn = turn.take() if asked.take else turn
    for action in asked.actions:
        turn = turn.act(action)
    pieces = melds_in(pack(turn.cards), turn.house)
    melds = dict.fromkeys(meld for piece in pieces for meld in piece.actions)
    may_take = turn.needs_card and turn.fire_top and best_line(turn.take())
    return {
        "event": "legal",
        "draw": turn.needs_card,
        "take": turn.fire_top if may_take else None,
        "melds": [action_to_json(meld) for meld in melds if options.allows(turn, meld)],
        "lay_offs": list(map(action_to_json, options.lay_offs(turn))),
        "swaps": list(map(action_to_json, options.swaps(turn))),
        "discards": options.discards(turn),
    }
