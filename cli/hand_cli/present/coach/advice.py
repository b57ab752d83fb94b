"""Hints in a player's words, for every table."""

from collections.abc import Sequence

from msgspec import Struct

from hand_cli.present.coach.steps import describe
from hand_cli.present.words import Words
from hand_p2p.bots import hard
from hand_p2p.bots.halfway import as_start, go_on
from hand_p2p.bots.solver import CARDS_MAX, arrangement, dearest_hand
from hand_p2p.bots.turns import best_line, loose_cards
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.cards import Card
from hand_p2p.rules.house import Rules
from hand_p2p.rules.moves import Draw, Move, Play, Swap
from hand_p2p.rules.options import melds_first
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.scoring import hand_value, has_bonuses
from hand_p2p.rules.turn import Turn
from hand_p2p.rules.view import View


class Suggestion(Struct, frozen=True):
    move: Move  # The whole turn.
    reason: str
    rest: Play | None  # What is still to do, unless that is a draw.
    undone: int  # How many of the player's own steps it takes back first.


def hinted_view(scene: Scene, *, to_arrange: bool = False) -> View:
    """The view to give a hint on, or the reason why there is none."""
    if not scene.hints and not (to_arrange and scene.arrange):
        raise Illegal("hints_only_arrange" if scene.arrange else "hints_turned_off")
    if scene.view is None or not scene.view.hand:
        raise Illegal("hint_needs_cards")
    return scene.view


def arrange(
    cards: Sequence[Card], rules: Rules, points_needed: int
) -> tuple[tuple[Card, ...], ...]:
    """The hand's melds, then one last group with the rest, which may be empty."""
    may_be_hand = len(cards) == CARDS_MAX and has_bonuses(rules)
    best = dearest_hand(cards, rules.house, points_needed) if may_be_hand else None
    best = best or arrangement(cards, rules.house, points_needed)
    return (*(meld.cards for meld in best.melds), best.left)


def suggest(view: View, words: Words, turn: Turn | None = None) -> Suggestion:
    """The hard bot's way on from a half-made turn, undoing as little of it as will do."""
    start = view.begin_turn()
    kept, undone = turn or start, 0
    while (move := go_on(view, kept)) is None:
        kept, undone = kept.undo(), undone + 1
    if isinstance(move, Draw):
        return Suggestion(move, words.say("hint_draw"), None, undone)
    rest = Play(move.take and kept.taken is None, move.actions[len(kept.actions) :], move.discard)
    whole = melds_first(start, move)
    after = start.after(whole)
    facts = {"card": move.discard, "taken": after.taken, "points": after.opening}
    return Suggestion(whole, words.say(_reason(view, kept, rest, after), **facts), rest, undone)


def _reason(view: View, turn: Turn, rest: Play, after: Turn) -> str:
    if not after.hand:
        return "hint_out"
    if after.is_open and not turn.opened_earlier and turn.before and _would_hold(view):
        return "hint_open_begun"
    if any(isinstance(action, Swap) for action in rest.actions):
        return "hint_joker"
    if rest.actions and not turn.is_open:
        return "hint_open"
    if rest.take:
        return _reason_to_take(turn, after)
    if rest.actions:
        return "hint_lay"
    if (line := best_line(as_start(turn))) and line.acts:
        return "hint_keep" if turn.is_open else "hint_hold"
    return "hint_discard"


def _would_hold(view: View) -> bool:
    """Whether `hard`, had the turn not been begun, would stay closed."""
    move = hard.choose(view)
    return isinstance(move, Draw) or not move.actions


def _reason_to_take(before: Turn, after: Turn) -> str:
    had, has = (loose_cards(turn.cards, turn.melds, turn.house) for turn in (before, after))
    if len(has) < len(had):
        return "hint_take"
    is_lighter = hand_value(has, True, after.house) < hand_value(had, True, after.house)
    return "hint_take_lighter" if is_lighter else "hint_take_instead"


def tell_hint(hint: Suggestion, view: View, words: Words) -> list[str]:
    lines = [words.say("hint_undo", count=hint.undone)] if hint.undone else []
    lines.append(hint.reason)
    if hint.rest and (hint.rest.take or hint.rest.actions):
        lines.append(words.say("label_hint_steps", steps=describe(hint.rest, view.fire, words)))
    return lines
