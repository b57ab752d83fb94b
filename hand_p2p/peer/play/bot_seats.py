"""Moves for the seats that a bot plays on this computer: its own, and those of absent people."""

from hand_p2p.bots.levels import LEVELS
from hand_p2p.peer.effects import Think
from hand_p2p.peer.events import BotMoved
from hand_p2p.peer.play.match import Match
from hand_p2p.peer.stage import Context
from hand_protocol.reseat.agreement import STAND_IN_LEVEL


class BotSeats:
    def __init__(self, context: Context, match: Match) -> None:
        self._context = context
        self._match = match
        self._asked: Think | None = None
        self._answer: BotMoved | None = None
        self._due = context.now

    def hear(self, answer: BotMoved) -> None:
        if self._asked is not None and answer.view == self._asked.view:
            self._answer = answer

    def ask(self) -> None:
        """Have a bot think, if it is its turn. An answer to any other question is dropped."""
        wanted = self._question()
        if wanted != self._asked:
            self._asked, self._answer = wanted, None
            self._due = self._context.now + self._context.options.bot_pause_seconds
            if wanted is not None:
                self._context.emit(wanted)
        if self._answer is not None:
            self._context.wake_at(self._due)

    def move(self) -> None:
        if self._answer is None or self._context.now < self._due:
            return
        answer, self._answer = self._answer, None
        asked, self._asked = self._asked, None
        if asked == self._question():  # The player may have moved, or a reseat come, meanwhile.
            self._match.act(answer.view.seat, answer.move)

    def _question(self) -> Think | None:
        chain = self._match.chain
        round = chain.fold.game.round
        if round is None or round.turn not in self._match.own_seats:
            return None
        holder = chain.roster[round.turn]
        level = self._context.screens.autoplay.get(holder.salt)
        if holder.kind == "bot":
            level = holder.level if holder.level in LEVELS else STAND_IN_LEVEL
        view = self._match.view(round.turn) if level else None
        return Think(view, level) if level and view and view.ask else None
