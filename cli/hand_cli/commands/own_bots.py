"""A player's own bot, named as FILE:FUNCTION, for the arena."""

import runpy
import sys
import traceback
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from hand_p2p.bots.arena import Block, Pairing
from hand_p2p.bots.dealer import Bot
from hand_p2p.bots.levels import BOTS
from hand_p2p.rules.moves import Action, Draw, LayOff, Move, Play
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_p2p.rules.typed import quote
from hand_p2p.rules.view import View


def is_own(name: str) -> bool:
    return ":" in name or name.lower().endswith(".py")


def play_block(match: Pairing, block: int) -> Block:
    """In any process: each loads the files for itself."""
    return match.play(
        block, {name: load(name) if is_own(name) else BOTS[name] for name in match.lineup}
    )


@cache
def load(name: str) -> Bot:
    file, _, function = name.rpartition(":")
    if not function.isidentifier():
        raise Refusal("own_bot_needs_function", file=quote(name.removesuffix(":"), 200))
    path = Path(file).expanduser()
    if not path.is_file():
        raise Refusal("own_bot_no_file", file=quote(file, 200))
    sys.path.append(str(path.absolute().parent))  # So that it can import its neighbours.
    try:
        with redirect_stdout(sys.stderr):
            names = runpy.run_path(str(path), run_name=path.stem)
    except (Exception, SystemExit) as error:
        raise Refusal("own_bot_not_loaded", file=file, cause=_raised(error, path)) from None
    if not callable(theirs := names.get(function)):
        raise Refusal("own_bot_no_function", file=file, function=function)

    def checked(view: View) -> Move:
        try:
            with redirect_stdout(sys.stderr):
                move = theirs(view)
        except (Exception, SystemExit) as error:
            raise _failure(name, view, _raised(error, path)) from None
        try:
            return _legal(move, view)
        except Refusal as refusal:
            cause = Refusal("own_bot_illegal", move=quote(repr(move), 400), cause=refusal)
            raise _failure(name, view, cause) from None

    return checked


def _legal(move: object, view: View) -> Move:
    if isinstance(move, Draw):
        if view.ask != "draw":
            raise Illegal("already_drew" if view.drawn else "first_turn_no_draw")
        return move
    if not isinstance(move, Play):
        raise Illegal("own_bot_not_a_move")
    try:
        # A list may stand where a tuple is meant.
        play = replace(move, actions=tuple(map(_frozen, move.actions)))
        view.begin_turn().after(play)
    except (TypeError, AttributeError, KeyError, ValueError):
        raise Illegal("own_bot_not_a_move") from None
    return play


def _frozen(action: Action) -> Action:
    return action if isinstance(action, LayOff) else replace(action, cards=tuple(action.cards))


def _raised(error: BaseException, path: Path) -> Refusal:
    lines = [
        at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(path)
    ]
    line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else "?"
    return Refusal(
        "own_bot_raised", line=line, error=quote(f"{type(error).__name__}: {error}", 300)
    )


def _failure(name: str, view: View, cause: Refusal) -> Refusal:
    """The arena adds the deal."""
    return Refusal(
        "own_bot_failed",
        name=name,
        cause=cause,
        seat=view.seat,
        turn=len(view.history),
        cards=view.hand,
        fire=" ".join(view.fire[-1:]) or "-",
        melds=[" ".join(meld.cards) for meld in view.melds] or "-",
    )
