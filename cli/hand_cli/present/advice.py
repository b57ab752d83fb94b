"""Hints and review marks in a player's words, for every table and replay viewer."""

from msgspec import Struct

from hand_cli.present.words import Words
from hand_p2p.bots.levels import choose_move
from hand_p2p.bots.review import Kind, Mark, closeness, review_round
from hand_p2p.bots.solver import arrangement
from hand_p2p.bots.turns import best_line
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.cards import Card
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Action, Draw, LayOff, Move, Play, Swap
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.replay import Replay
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


def hinted_view(scene: Scene, *, to_arrange: bool = False) -> View:
    """The view to give a hint on, or the reason why there is none."""
    if not scene.hints and not (to_arrange and scene.arrange):
        raise Illegal("hints_only_arrange" if scene.arrange else "hints_turned_off")
    if scene.view is None or not scene.view.hand:
        raise Illegal("hint_needs_cards")
    return scene.view


def arrange(view: View) -> tuple[tuple[Card, ...], ...]:
    """The hand's melds, then one last group with the rest, which may be empty."""
    best = arrangement(view.hand, view.house, 0 if _is_open(view) else view.minimum)
    return (*(meld.cards for meld in best.melds), best.left)


def suggest(view: View, words: Words) -> tuple[Move, str]:
    """The hard bot's answer to the view's question, and its reason in one line."""
    move = choose_move(view, "hard")
    if isinstance(move, Draw):
        return move, words.say("hint_draw")
    start = view.begin_turn()
    after = start.after(move)
    if not after.hand:
        reason = "hint_out"
    elif any(isinstance(action, Swap) for action in move.actions):
        reason = "hint_joker"
    elif move.actions and not start.opened_earlier:
        reason = "hint_open"
    elif move.take:
        reason = "hint_take"
    elif move.actions:
        reason = "hint_lay"
    elif (line := best_line(start)) and line.acts:
        reason = "hint_keep" if start.opened_earlier else "hint_hold"
    else:
        reason = "hint_discard"
    return move, words.say(reason, card=move.discard, taken=after.taken, points=after.opening)


def describe(play: Play, words: Words) -> str:
    """A whole turn as a list of things to do."""
    steps = [words.say("advice_take")] if play.take else []
    steps += (_step(action, words) for action in play.actions)
    return words.say("list_separator").join(
        [*steps, words.say("advice_discard", card=play.discard)]
    )


def marks(replay: Replay, round: int, words: Words) -> list[Note]:
    """The review of one round, in the order of its turns."""
    return [
        Note(
            m.turn,
            m.seat,
            m.kind,
            m.hindsight,
            m.better,
            m.cost,
            tell_mark(replay, round, m, words),
        )
        for m in review_round(replay.positions(round))
    ]


def tell_mark(replay: Replay, round: int, mark: Mark, words: Words) -> str:
    fed = replay.record.rounds[round].turns[mark.turn].play.discard
    key = f"review_{mark.kind}_hindsight" if mark.hindsight else f"review_{mark.kind}"
    better = words.say("review_better") + " " + describe(mark.better, words)
    return f"{words.say(key, card=fed)} {better}."


def chart(replay: Replay, round: int) -> list[tuple[int | None, ...]]:
    """For each of the round's positions, each seat's loose cards. None where they are unknown."""
    return closeness(replay.positions(round))


def _is_open(view: View) -> bool:
    return view.seat is not None and view.opened[view.seat]


def _step(action: Action, words: Words) -> str:
    if isinstance(action, LayOff):
        return words.say("advice_lay_off", card=action.card)
    return words.say(
        "advice_meld" if isinstance(action, Meld) else "advice_swap", cards=action.cards
    )
