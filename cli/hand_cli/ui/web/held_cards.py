"""A player's own cards, with all that the page needs in order to light up what is legal."""

from collections.abc import Iterator

from hand_cli.present.draft import Draft
from hand_cli.present.questions import status
from hand_cli.present.words import Words
from hand_cli.ui.web.board import meanings
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.cards import JOKER
from hand_p2p.rules.options import discards, lay_offs, swaps
from hand_p2p.rules.refusal import Refusal


def held_cards(scene: Scene, draft: Draft) -> dict[str, object]:
    turn, opening = draft.turn, draft.opening
    fits = [(fit.cards, fit.meld) for fit in swaps(turn)] if turn else []
    fits += [((fit.card,), fit.meld) for fit in lay_offs(turn)] if turn else []
    drawn = turn and scene.view and (turn.taken or scene.view.drawn)
    return {
        "groups": list(_groups(draft)),
        "ask": turn and ("draw" if turn.needs_card else "play"),
        "question": scene.question,
        "drawn": drawn,
        "opening": opening and {"points": opening[0] + opening[1], "minimum": opening[2]},
        "fits": [{"cards": cards, "meld": meld} for cards, meld in fits],
        "can_lay": bool(turn and not turn.needs_card and not turn.discard_only),
        "can_undo": bool(turn and turn.before),
        "hints": scene.hints,
    }


def prompt(scene: Scene, draft: Draft, words: Words) -> str:
    """What to do next. Where no discard could end the turn, the rules say what is missing."""
    turn = draft.turn
    if turn is None or turn.before is None:
        return status(scene, words)
    if not discards(turn):
        try:
            turn.discard(turn.cards[0])
        except Refusal as missing:
            return words.error(missing)
    return words.say("browser_last_card" if len(turn.hand) == 1 else "status_play")


def _groups(draft: Draft) -> Iterator[dict[str, object]]:
    """The hand from left to right: each meld, and each loose card by itself."""
    groups = {group.places[0]: group for group in draft.groups}
    at = 0
    while at < len(draft.hand):
        group = groups.get(at)
        cards = draft.hand[at : at + (len(group.places) if group else 1)]
        meant = meanings(group.meld) if group else [()]
        if group and cards != group.meld.cards:  # A run may be held downward, or in any order.
            jokers = [each for each in meant if each]
            meant = [jokers.pop() if card == JOKER else () for card in cards]
        yield {"cards": cards, "stands_for": meant, "points": group and group.points}
        at += len(cards)
