"""Whether a player may have a hint now. The hints themselves are in `hand_cli.present.advice`."""

from hand_p2p.peer.scene import Scene
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.view import View


def hinted_view(scene: Scene) -> View:
    """The view to give a hint on, or the reason why there is none."""
    if not scene.hints:
        raise Illegal("hints_turned_off")
    if scene.view is None or not scene.view.hand:
        raise Illegal("hint_needs_cards")
    return scene.view
