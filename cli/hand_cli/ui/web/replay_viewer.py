"""A saved game on the page. Its first picture waits for neither the proofs nor the review."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import trio

from hand_cli.present import advice
from hand_cli.present.replaying import Cursor, Verification
from hand_cli.present.rules_text import rules_summary
from hand_cli.present.score_sheet import score_sheet
from hand_cli.ui.web import requests as ask
from hand_cli.ui.web.bell import Bell
from hand_cli.ui.web.board import Company, board
from hand_cli.ui.web.visitors import Visitor
from hand_cli.ui.web.wording import PageWords
from hand_p2p.rules.cards import Card, sort_cards
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.view import view_of

Review = tuple[list[advice.Note], list[tuple[int | None, ...]]]


class ReplayViewer:
    def __init__(self, source: Path | bytes, cursor: Cursor, bell: Bell) -> None:
        self._source = source
        self._cursor = cursor
        self._bell = bell
        self._eyes: int | None = None  # Whose view is shown. None opens every hand.
        self._reviews: dict[tuple[int, str], Review] = {}

    async def show(self, owner: Visitor, on_shown: Callable[[], object]) -> None:
        """Check the proofs, and review each round that is looked at, until cancelled."""
        token = trio.lowlevel.current_trio_token()

        def progressed() -> None:
            with suppress(trio.RunFinishedError):
                token.run_sync_soon(self._bell.ring)

        self._verification = Verification(self._source, self._cursor.saved, progressed)
        try:
            on_shown()
            while True:
                await self._bell.until(
                    lambda: (self._cursor.round, owner.lang) not in self._reviews
                )
                wanted = (self._cursor.round, owner.lang)
                review = await trio.to_thread.run_sync(
                    self._review, *wanted, abandon_on_cancel=True
                )
                self._reviews[wanted] = review
                self._bell.ring()
        finally:
            self._verification.abandon()

    def move(self, request: ask.ReplayRequest) -> None:
        match request:
            case ask.Step(1):
                self._cursor.forward()
            case ask.Step():
                self._cursor.back()
            case ask.Seek(round, turn):
                self._cursor.jump(round, turn)
            case ask.Eyes(seat):
                if seat is not None and seat >= len(self._cursor.saved.players):
                    raise Illegal("no_such_seat")
                self._eyes = seat

    def picture(self, visitor: Visitor) -> dict[str, object]:
        cursor, words, checks = self._cursor, visitor.words, self._verification
        saved, view = cursor.saved, view_of(cursor.position.game, None)
        sheet = score_sheet(cursor.sheet, saved.players, saved.reseats, visitor.signs, words)
        shown = board(Company(saved.players, sheet, None), view, words, live=False)
        state = "checked" if saved.signed else "unsigned"
        return {
            "title": rules_summary(view.rules, words)[0],
            "proofs": {
                "state": "refused"
                if checks.refusal
                else state
                if checks.done.is_set()
                else "checking",
                "text": checks.told(words),
            },
            "board": shown,
            "told": cursor.told(words, self._eyes),
            "hands": [self._hand(seat) for seat in range(len(saved.players))],
            "sheet": sheet,
            "rounds": cursor.rounds,
            "round": cursor.round,
            "turn": cursor.index,
            "turns": len(cursor.positions) - 1,
            "eyes": self._eyes,
            "review": self._review_shown(visitor.lang),
        }

    def _sees(self, seat: int) -> bool:
        return self._eyes in (None, seat)

    def _hand(self, seat: int) -> list[Card | None]:
        cards = self._cursor.cards
        held = cards.hands[seat]
        shown = sort_cards(filter(None, held)) if self._sees(seat) or cards.phase == "over" else ()
        return [*shown, *[None] * (len(held) - len(shown))]

    def _review(self, round: int, lang: str) -> Review:
        replay = self._cursor.saved.replay
        return advice.marks(replay, round, PageWords(lang)), advice.chart(replay, round)

    def _review_shown(self, lang: str) -> dict[str, object] | None:
        if (review := self._reviews.get((self._cursor.round, lang))) is None:
            return None
        notes, closeness = review
        return {
            "marks": [
                {
                    "turn": note.turn + 1,
                    "seat": note.seat,
                    "hindsight": note.hindsight,
                    "text": note.text,
                }
                for note in notes
                if self._sees(note.seat)
            ],
            "closeness": [
                [loose if self._sees(seat) else None for seat, loose in enumerate(moment)]
                for moment in closeness
            ],
        }
