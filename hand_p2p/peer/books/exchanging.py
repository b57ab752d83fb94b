"""Decides what to offer to the laptops at this table, and what to fetch from them."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass

from hand_p2p.game.names import name_key
from hand_p2p.game.terms import Terms
from hand_p2p.group import exchange
from hand_p2p.group.book import Group
from hand_p2p.group.exchange import CATALOGUE, BookFrame, Fetch, Have, Job, Piece, Result, Stock
from hand_p2p.peer.books.fetching import Fetching
from hand_p2p.peer.books.serving import Serving
from hand_p2p.peer.effects import Consult
from hand_p2p.peer.scene import GroupAtTable
from hand_p2p.peer.stage import Context, Stage
from hand_p2p.rules.refusal import Refusal
from hand_protocol.log.encoding import unpack_growing

TELL_SECONDS = 0.5  # At the soonest, after the last time.
TELL_AGAIN_SECONDS = 3.0


@dataclass
class _Other:
    heard: Have | None = None
    done_with: bytes = b""  # The last of their digests.
    told: Have | None = None
    told_at: float = float("-inf")
    is_owed_answer: bool = False


class Exchanging:
    """One thing is fetched or checked at a time."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._serving = Serving(context)
        self._terms = Terms()
        self._group: Group | None = None
        self._in_play = ""
        self._answer: bool | None = None  # The owner's, until the library has it.
        self._stock: Stock | None = None
        self._digest = b""
        self._is_stale = False
        self._others: dict[int, _Other] = {}
        self._job: Job | None = None
        self._fetching: Fetching | None = None
        self._source: tuple[int, bytes] | None = None  # A link, and the digest that we work from.
        self._lacking: list[str] = []

    def answer(self, *, keeps: bool) -> None:
        if self._group is None:
            raise Refusal("table_has_no_group")
        self._answer, self._is_stale = keeps, True

    def advance(self, stage: Stage) -> None:
        """May raise a `Refusal`, if the game that a lobby goes on from is not as it says."""
        self._terms = stage.terms or self._terms
        group = self._terms.named_group
        if group is None and self._group is None and not self._terms.continues:
            return
        if (group, stage.game_in_play) != (self._group, self._in_play):
            self._meet(group, stage.game_in_play)
        self._others = {link: self._others.get(link) or _Other() for link in stage.links}
        self._serving.keep_only(self._others)
        self._end_fetch()
        if self._job is None and self._fetching is None:
            self._start_next(stage.links if stage.needs_earlier_game else ())
        if self._fetching:
            self._fetching.advance()
        for link, other in self._others.items() if group and self._stock else ():
            self._tell(link, other)
        self._context.screens.group = self._shown(group) if group else None

    def receive(self, link: int, frame: bytes) -> bool:
        match unpack_growing(frame, BookFrame).message:
            case Have() as have if link in self._others:
                self._others[link].heard = have
                self._others[link].is_owed_answer |= have.is_waiting
            case Fetch(parcel) as fetch:
                stock = self._stock or Stock(False)
                is_earlier = bool(parcel) and parcel == self._terms.earlier_game
                is_offered = is_earlier or parcel in stock.offered
                return self._serving.answer(link, fetch, stock.catalogue, is_offered=is_offered)
            case Piece() as piece if self._fetching:
                return self._fetching.take(link, piece)
        return False

    def hear(self, job: Job, result: Result) -> None:
        if isinstance(result, exchange.GameRead):
            self._serving.note_read(result.game, result.data)
            return
        self._job = None
        if isinstance(job, exchange.TakeStock) and isinstance(result, Stock):
            if job.group == self._group:
                self._stock = result
                self._answer = None if job.answer == self._answer else self._answer
                self._digest = hashlib.sha256(result.catalogue).digest()[:16] * bool(result.is_kept)
        elif isinstance(job, exchange.KeepGame) and job.group is None:
            assert isinstance(result, exchange.GameKept)
            self._context.earlier_games[job.game] = result.score or result.refusal
        elif isinstance(result, exchange.Lacking | exchange.GameKept):
            self._lacking += result.games if isinstance(result, exchange.Lacking) else ()
            if result.refusal:
                id = job.game[:8] if isinstance(job, exchange.KeepGame) else ""
                code = "exchange_game_refused" if id else "exchange_trouble"
                self._context.screens.notice("book", Refusal(code, id=id, cause=result.refusal))

    def _meet(self, group: Group | None, in_play: str) -> None:
        if group != self._group:
            self._stock, self._source, self._lacking, self._others = None, None, [], {}
            is_named = group and name_key(group.name) == name_key(self._context.options.group)
            self._answer, self._fetching = True if is_named else None, None
        self._group, self._in_play, self._is_stale = group, in_play, True

    def _end_fetch(self) -> None:
        if (fetching := self._fetching) is None:
            return
        data, group = bytes(fetching.data) if fetching.is_whole else b"", self._group
        if fetching.link not in self._others or fetching.has_stalled:
            self._fetching, self._lacking = None, []
        elif not fetching.is_whole:
            return
        elif self._source is None:
            self._consult(exchange.KeepGame(fetching.parcel, data, None))
        elif group and data and fetching.parcel == CATALOGUE:
            self._consult(exchange.Compare(group, data, self._in_play))
        elif group and data:
            self._consult(exchange.KeepGame(fetching.parcel, data, group))
        self._fetching = None

    def _start_next(self, hosts: Collection[int]) -> None:
        """`hosts` is the link over which to fetch the earlier game, if we need it."""
        if self._source and self._lacking and self._source[0] in self._others:
            self._fetching = Fetching(self._context, self._source[0], self._lacking.pop(0))
            return
        if self._source:
            (link, digest), self._source, self._lacking = self._source, None, []
            self._others.get(link, _Other()).done_with, self._is_stale = digest, True
        if hosts:
            self._fetching = Fetching(self._context, min(hosts), self._terms.earlier_game)
        elif self._is_stale and self._group:
            self._consult(exchange.TakeStock(self._group, self._in_play, self._answer))
            self._is_stale = False
        elif self._digest and self._group:
            for link, other in self._others.items():
                if other.heard and other.heard.digest == self._digest:
                    other.done_with = self._digest
                elif other.heard and other.heard.digest not in (b"", other.done_with):
                    self._source = (link, other.heard.digest)
                    self._fetching = Fetching(self._context, link, CATALOGUE)
                    break

    def _consult(self, job: Job) -> None:
        self._job = job
        self._context.emit(Consult(job))

    def _tell(self, link: int, other: _Other) -> None:
        if self._is_stale or isinstance(self._job, exchange.TakeStock):
            return
        have, now = Have(self._digest, other.done_with, self._waits_for(other)), self._context.now
        if have != other.told or other.is_owed_answer:
            due = other.told_at + TELL_SECONDS
        elif have.is_waiting:
            due = other.told_at + TELL_AGAIN_SECONDS
        else:
            return
        if now >= due:
            other.told, other.told_at, other.is_owed_answer = have, now, False
            self._context.send(link, BookFrame(have))
        self._context.wake_at(due if now < due else now + TELL_AGAIN_SECONDS)

    def _waits_for(self, other: _Other) -> bool:
        if not self._digest:
            return False
        return other.heard is None or bool(
            other.heard.digest and other.heard.done_with != self._digest
        )

    def _shown(self, group: Group) -> GroupAtTable:
        is_busy = self._is_stale or bool(self._job or self._fetching or self._source)
        is_unsettled = any(
            self._waits_for(other) or (other.told and other.told.done_with) != other.done_with
            for other in self._others.values()
        )
        stock = self._stock or Stock(False)
        return GroupAtTable(
            group,
            is_kept=bool(stock.is_kept),
            is_asked=stock.is_kept is None and self._answer is None,
            is_exchanging=is_busy or (bool(self._digest) and is_unsettled),
            stock=self._digest,
        )
