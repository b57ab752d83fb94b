"""Writes the record of a game by watching its table change, step by step.

A card is dealt long before anyone can say what it is. So the notes hold a `_Slot` for each card,
which first learns the deck's serial for it and at the end of the round its face.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from msgspec.structs import replace

from hand_p2p.game.fold import GameChain, GameFold, roster_in_play
from hand_p2p.game.naming import marked_players
from hand_p2p.rules.cards import DECK, Card
from hand_p2p.rules.moves import Play
from hand_p2p.rules.record import Departure, Record, RecordedRound, RecordedTurn
from hand_protocol.deck.state import Deck
from hand_protocol.log.roster import staying


@dataclass
class _Slot:
    serial: int | None = None


@dataclass
class _Notes:
    """The round in play."""

    dealer: int
    hands: list[list[_Slot]]
    turns: list[tuple[int, _Slot | None, Play]] = field(default_factory=list)
    departures: list[tuple[int, int, list[_Slot] | None]] = field(default_factory=list)
    drawn: _Slot | None = None  # In the turn that is under way.
    owed: dict[int, deque[_Slot]] = field(default_factory=lambda: defaultdict(deque))


class Recorder:
    def __init__(self, chain: GameChain) -> None:
        self._chain = chain
        self._rounds: list[RecordedRound] = []
        self._departures: list[Departure] = []
        self._notes: _Notes | None = None

    @property
    def place(self) -> tuple[int, int | None]:
        """The record's round and turn that the next step belongs to."""
        return len(self._rounds), len(self._notes.turns) if self._notes else None

    def follow(self, chain: GameChain) -> None:
        """Take note of one more step."""
        before, after, roster = self._chain.fold, chain.fold, self._chain.roster
        self._chain = chain
        if chain.roster != roster and not before.game.sheet.over:
            stay = staying(roster, chain.roster)
            for seat in before.game.sheet.playing:
                if seat not in stay:
                    self._depart(before, seat, closed=chain.roster[seat].kind == "closed")
        if self._notes is None:
            self._begin(after)
        elif after.game.round is not None:
            self._continue(self._notes, before, after)
        elif len(after.game.sheet.rows) > len(before.game.sheet.rows):
            assert after.last_deck is not None
            self._write(self._notes, after.last_deck)
        else:
            self._write_unfinished(self._notes, before)

    def finish(self) -> Record:
        table = self._chain.fold
        if self._notes is not None:
            self._write_unfinished(self._notes, table, is_in_play=True)
        players = marked_players(roster_in_play(self._chain), self._chain.charter)
        return Record(
            table.terms.rules,
            tuple(player.name for player in players),
            tuple(self._rounds),
            (*self._closed_from_the_start(), *self._departures),
            table.terms.carried,
            table.game.sheet.stopped,
            tuple(seat for seat, player in enumerate(players) if not player.in_charter),
        )

    def _closed_from_the_start(self) -> list[Departure]:
        seats = enumerate(self._chain.charter.roster)
        return [Departure(0, None, seat, None) for seat, holder in seats if holder.kind == "closed"]

    def _begin(self, table: GameFold) -> None:
        if (round := table.game.round) is not None:
            hands = (table.deck.hands.get(seat, ()) for seat in range(len(round.hands)))
            self._notes = _Notes(round.dealer, [[_Slot(h.serial) for h in hand] for hand in hands])

    def _continue(self, notes: _Notes, before: GameFold, after: GameFold) -> None:
        was, now = before.game.in_play(), after.game.in_play()
        if len(now.history) > len(was.history):
            past = now.history[-1]
            play = Play(past.taken is not None, past.actions, past.discard)
            notes.turns.append((past.seat, notes.drawn, play))
            notes.drawn = None
        elif (was.phase, now.phase) == ("draw", "play"):
            notes.drawn = _Slot()
            notes.owed[now.turn].append(notes.drawn)
        if after.deck.dealt > before.deck.dealt:
            for top, seat in enumerate(before.deck.owed):
                notes.owed[seat].popleft().serial = before.deck.dealt + top

    def _depart(self, before: GameFold, seat: int, *, closed: bool) -> None:
        notes, round = self._notes, before.game.round
        if notes is None or round is None:
            if closed:
                self._departures.append(Departure(len(self._rounds), None, seat, None))
        elif closed:
            notes.departures.append((len(notes.turns), seat, None))
            notes.drawn = None if round.turn == seat else notes.drawn
        elif round.phase != "over":
            slots = [_Slot() for _ in round.hands[seat]]
            notes.owed[seat] = deque(slots)
            # A record holds whole turns, so the leaver's draw becomes the bot's last card.
            if round.turn == seat and notes.drawn is not None:
                notes.drawn = slots.pop()
            notes.departures.append((len(notes.turns), seat, slots))

    def _write_unfinished(
        self, notes: _Notes, table: GameFold, *, is_in_play: bool = False
    ) -> None:
        # With its last turn the round would be scored, from hands that were never opened.
        if table.game.in_play().phase == "over":
            notes.turns.pop()
        # When each played card was drawn says much about the rest of a hand, so while the round
        # can still be played on, its record shows a card only as it is played.
        self._write(notes, replace(table.deck, turned=()) if is_in_play else table.deck)

    def _write(self, notes: _Notes, deck: Deck) -> None:
        faces: dict[int | None, Card] = {serial: DECK[number] for serial, number in deck.turned}

        def cards(slots: list[_Slot]) -> tuple[Card | None, ...]:
            return tuple(faces.get(slot.serial) for slot in slots)

        for turn, seat, slots in notes.departures:
            fresh = None if slots is None else cards(slots)
            turn = min(turn, len(notes.turns))
            self._departures.append(Departure(len(self._rounds), turn, seat, fresh))
        turns = tuple(
            RecordedTurn(seat, slot is not None, faces.get(slot.serial) if slot else None, play)
            for seat, slot, play in notes.turns
        )
        self._rounds.append(RecordedRound(notes.dealer, tuple(map(cards, notes.hands)), turns))
        self._notes = None
