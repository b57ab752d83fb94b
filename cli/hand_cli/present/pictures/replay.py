"""A saved game at one position."""

from msgspec import Struct

from hand_cli.present.pictures.board import BoardPicture, Company, board_picture
from hand_cli.present.replay.model import Closeness, MarkLine, Proofs, ReplayModel
from hand_cli.present.rules_text import rules_summary
from hand_cli.present.score_sheet import ScoreSheet
from hand_cli.present.words import Words
from hand_p2p.rules.cards import Card
from hand_p2p.rules.view import view_of


class ReviewPicture(Struct, frozen=True):
    marks: list[MarkLine]
    closeness: Closeness


class ReplayPicture(Struct, frozen=True):
    title: str
    proofs: Proofs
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


def replay_picture(model: ReplayModel, signs: str, words: Words) -> ReplayPicture:
    cursor, players, sheet = model.cursor, model.saved.players, model.sheet(signs, words)
    view = view_of(cursor.position.game, None)
    return ReplayPicture(
        title=rules_summary(view.rules, words)[0],
        proofs=model.proofs(words),
        board=board_picture(Company(players, sheet, None), view, words, live=False),
        told=model.told(words),
        hands=[model.hand(seat) for seat in range(len(players))],
        sheet=sheet,
        rounds=cursor.rounds,
        round=cursor.round,
        turn=cursor.index,
        turns=len(cursor.positions) - 1,
        eyes=model.eyes,
        review=ReviewPicture(model.marks(words), model.closeness) if model.is_reviewed else None,
    )
