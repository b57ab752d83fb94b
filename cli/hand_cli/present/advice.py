"""Hints and review marks in a player's words, for every table and replay viewer."""

from collections.abc import Sequence

from msgspec import Struct

from hand_cli.present.words import Words
from hand_p2p.bots.halfway import as_start, go_on
from hand_p2p.bots.review import Kind, Mark, closeness, review_round
from hand_p2p.bots.solver import arrangement
from hand_p2p.bots.turns import best_line, loose_cards
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.cards import Card
from hand_p2p.rules.house import House
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Action, Draw, LayOff, Move, Play, Swap
from hand_p2p.rules.options import melds_first
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.replay import Position, Replay
from hand_p2p.rules.scoring import hand_value
from hand_p2p.rules.turn import Turn
from hand_p2p.rules.view import View


class Note(Struct, frozen=True):
    """A mark of the review. `Replay.positions(round)[turn + 1]` shows the turn that was played."""

    turn: int
    seat: int
    kind: Kind
    hindsight: bool
    better: Play
    cost: int
    text: str  # What was missed, and the better turn. It names no player.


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
    cards: Sequence[Card], house: House, points_needed: int
) -> tuple[tuple[Card, ...], ...]:
    """The hand's melds, then one last group with the rest, which may be empty."""
    best = arrangement(cards, house, points_needed)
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
    return Suggestion(whole, words.say(_reason(kept, rest, after), **facts), rest, undone)


def _reason(turn: Turn, rest: Play, after: Turn) -> str:
    if not after.hand:
        return "hint_out"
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


def _reason_to_take(before: Turn, after: Turn) -> str:
    had, has = (loose_cards(turn.cards, turn.melds, turn.house) for turn in (before, after))
    if len(has) < len(had):
        return "hint_take"
    is_lighter = hand_value(has, True, after.house) < hand_value(had, True, after.house)
    return "hint_take_lighter" if is_lighter else "hint_take_instead"


def describe(play: Play, taken: Card | None, words: Words) -> str:
    """A whole turn as a list of things to do."""
    steps = [words.say("advice_take", card=taken)] if play.take else []
    steps += (_step(action, words) for action in play.actions)
    return words.say("list_separator").join(
        [*steps, words.say("advice_discard", card=play.discard)]
    )


def marks(replay: Replay, round: int, words: Words) -> list[Note]:
    """The review of one round, in the order of its turns."""
    positions, notes = replay.positions(round), []
    for m in review_round(positions):
        text = tell_mark(m, positions[m.turn + 1], words)
        notes.append(Note(m.turn, m.seat, m.kind, m.hindsight, m.better, m.cost, text))
    return notes


def tell_fault(mark: Mark, played: Position, words: Words) -> str:
    key = f"review_{mark.kind}_hindsight" if mark.hindsight else f"review_{mark.kind}"
    return words.say(key, card=played.turn and played.turn.play.discard)


def tell_mark(mark: Mark, played: Position, words: Words) -> str:
    fire = played.before.in_play().fire if played.before else ()
    better = describe(mark.better, fire[-1] if fire else None, words)
    return f"{tell_fault(mark, played, words)} {words.say('review_better')} {better}."


def chart(replay: Replay, round: int) -> list[tuple[int | None, ...]]:
    """For each of the round's positions, each seat's loose cards. None where they are unknown."""
    return closeness(replay.positions(round))


def _step(action: Action, words: Words) -> str:
    if isinstance(action, LayOff):
        return words.say("advice_lay_off", card=action.card)
    return words.say(
        "advice_meld" if isinstance(action, Meld) else "advice_swap", cards=action.cards
    )
