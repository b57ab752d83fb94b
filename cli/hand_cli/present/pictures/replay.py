"""A saved game at one position."""

from msgspec import Struct

from hand_cli.present.pictures.board import BoardPicture, Lineup, board_picture
from hand_cli.present.replay.marks import MarkLine
from hand_cli.present.replay.model import Closeness, ReplayModel
from hand_cli.present.replay.verdict import Verdict, caveat_of
from hand_cli.present.rules_text import rules_summary
from hand_cli.present.score_sheet import ScoreSheet
from hand_cli.present.sharing import GameOutcome, result_of
from hand_cli.present.words import Words
from hand_p2p.rules.cards import Card
from hand_p2p.rules.view import view_of


class ReviewPicture(Struct, frozen=True):
    marks: list[MarkLine]
    closeness: Closeness


class ReplayPicture(Struct, frozen=True):
    title: str
    verdict: Verdict
    board: BoardPicture
    told: str  # What led to this position.
    hands: list[list[Card | None]]
    sheet: ScoreSheet
    rounds: int
    round: int
    turn: int
    turns: int
    eyes: int | None
    review: ReviewPicture | None  # None until it is done.
    why_hidden: str  # In a round that was not finished.
    result: GameOutcome
    is_signed: bool
    may_keep: bool = False  # It came from outside the games folder.


def replay_picture(model: ReplayModel, signs: str, words: Words) -> ReplayPicture:
    cursor, players, sheet = model.cursor, model.cursor.players, model.sheet(signs, words)
    view = view_of(cursor.position.game, None)
    whole, verdict = model.saved.replay.game.sheet, model.verdict(words)
    return ReplayPicture(
        title=rules_summary(view.rules, words)[0],
        verdict=verdict,
        board=board_picture(Lineup(players, sheet, None), view, words, live=False),
        told=model.told(words),
        hands=[model.hand(seat) for seat in range(len(players))],
        sheet=sheet,
        rounds=cursor.rounds,
        round=cursor.round,
        turn=cursor.index,
        turns=len(cursor.positions) - 1,
        eyes=model.eyes,
        review=ReviewPicture(model.marks(words), model.closeness) if model.is_reviewed else None,
        why_hidden=model.why_hidden(words),
        result=result_of(whole, model.saved.players, signs, words, caveat_of(verdict, words)),
        is_signed=model.saved.signed,
    )
