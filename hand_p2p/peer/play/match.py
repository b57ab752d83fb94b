"""One computer's part in one game of Hand: its replica of the log, and the seats that it runs."""

from collections.abc import Iterable

from hand_p2p.game.errors import as_refusal
from hand_p2p.game.fold import GameChain, GameFold
from hand_p2p.game.own_seat import OwnSeat
from hand_p2p.peer.play.next_table import NextTable
from hand_p2p.peer.typed import chat_text
from hand_p2p.rules import intents
from hand_p2p.rules.moves import Draw, Move, Play
from hand_p2p.rules.refusal import Illegal
from hand_p2p.rules.view import View, view_of
from hand_protocol.crypto.secret import Key, Secret
from hand_protocol.log.evidence import Conviction
from hand_protocol.log.history import History
from hand_protocol.log.roster import NO_NUMBER, Number, computers, open_seats, seats_of
from hand_protocol.sync.messages import Claims, Launch
from hand_protocol.sync.replica import Replica

# How long the end waits for a player who answers heartbeats and still lacks the last step.
LAST_STEP_SECONDS = 15.0


class Match:
    def __init__(
        self,
        history: History[GameFold],
        secret: Secret,
        launch: Launch,
        now: float,
        *,
        signed: Number = NO_NUMBER,
        resumed: bool = False,
        convictions: Iterable[Conviction] = (),
    ) -> None:
        self.replica = Replica(
            history,
            secret,
            self._next_entry,
            launch,
            now,
            signed=signed,
            resumed=resumed,
            convictions=convictions,
        )
        self.next_table = NextTable(self.replica)
        self.is_over = False  # The game has ended, and the others have had their chance to see it.
        self._ended_at: float | None = None
        self._seats: dict[tuple[int, Key], OwnSeat] = {}

    @property
    def chain(self) -> GameChain:
        return self.replica.chain

    @property
    def own_seats(self) -> tuple[int, ...]:
        return seats_of(self.chain.roster, self.replica.secret.key)

    @property
    def is_alone(self) -> bool:
        return list(computers(self.chain.roster)) == [self.replica.secret.key]

    @property
    def hears_table(self) -> bool:
        """Whether we sit at the table, or hear someone who does."""
        return bool(self.own_seats) or any(
            map(self.replica.presence.fresh, computers(self.chain.roster))
        )

    def seat_with(self, salt: bytes) -> int | None:
        return next((s for s in self.own_seats if self.chain.roster[s].salt == salt), None)

    def view(self, seat: int | None) -> View | None:
        table, replica = self.chain.fold, self.replica
        if table.game.round is None and table.game.last_round is None:
            return None
        if seat is None:
            return view_of(table.game, None)
        # Until it has caught up, a restarted node may be looking at a turn that it already played.
        asking = replica.reseating.is_caught_up and not replica.is_forked and not replica.leaving
        return self.own_seat(seat).view(table, asking=asking)

    def work(self, now: float) -> bool:
        """As `Replica.work`."""
        self.replica.presence.tick(now)
        self.next_table.update()
        signed = self.replica.work(now)
        if not self.chain.fold.game.sheet.over:
            self.is_over, self._ended_at = False, None
        elif not self.is_over:
            self._ended_at = now if self._ended_at is None else self._ended_at
            expected = [key for key in self.replica.laggards() if not self.replica.is_missing(key)]
            self.is_over = not expected or now - self._ended_at > LAST_STEP_SECONDS
        return signed

    def check(self, seat: int | None, intent: intents.TableIntent | intents.Say) -> None:
        """Raise the `Refusal` that `act` would, for anything but a move or chat."""
        if isinstance(intent, intents.Rejoin):
            if self.replica.reseating.removals.to_ask_about() is None:
                raise Illegal("nobody_to_rejoin")
        elif seat is None:
            raise Illegal("you_have_no_seat")
        elif isinstance(intent, intents.Drop) and intent.seats != self.parted_from:
            self._computers_to_drop(intent)
        elif isinstance(intent, intents.Stop) and self.chain.fold.game.sheet.over:
            raise Illegal("game_is_over")
        elif isinstance(intent, intents.Admit) and not self.claims_on(intent.seat):
            raise Illegal("nobody_asks_for_seat")
        elif isinstance(intent, intents.Again) and not self.next_table.is_possible:
            raise Illegal("game_not_over")

    def act(self, seat: int | None, intent: intents.TableIntent | intents.Say) -> None:
        """Do this for one of our seats, or raise a `Refusal` and change nothing."""
        self.check(seat, intent)
        agreement, removals = self.replica.agreement, self.replica.reseating.removals
        match intent:
            case intents.Rejoin() if removal := removals.to_ask_about():
                removals.chosen = removal.head
            case Draw() | Play() if seat is not None:
                self._move(seat, intent)
            case intents.Drop(seats) if seats and seats == self.parted_from:
                self._decline_parting()
            case intents.Drop():
                agreement.drop(self._computers_to_drop(intent))
            case intents.Stop(agree):
                agreement.stop = agree
            case intents.Admit(wanted):
                agreement.admitted.add(self.claims_on(wanted))
            case intents.Again():
                self.next_table.wanted = True
            case intents.Say(text) if seat is not None:
                with as_refusal():
                    self.replica.say(seat, chat_text(text))

    def withdraw(self, intent: intents.TableIntent) -> None:
        agreement = self.replica.agreement
        match intent:
            case intents.Drop():
                agreement.drop({})
            case intents.Stop():
                agreement.stop = False
            case intents.Admit(seat):
                agreement.admitted = {c for c in agreement.admitted if seat not in dict(c)}

    def claims_on(self, seat: int) -> Claims:
        requests = self.replica.agreement.requests(self.chain).values()
        return next((c for c in requests if seat in dict(c) and c[0][1].kind != "bot"), ())

    @property
    def parted_from(self) -> tuple[int, ...]:
        """The seats, in their own game, of players whom our player is asked about going over to."""
        removals = self.replica.reseating.removals
        theirs = removals.to_ask_about()
        if theirs is None or not removals.is_parting(theirs):
            return ()
        return tuple(computers(theirs.roster).values())

    def own_seat(self, seat: int) -> OwnSeat:
        holder = self.chain.roster[seat]
        if (seat, holder.key) not in self._seats:
            self._seats[seat, holder.key] = OwnSeat(seat, self.replica.secret.for_seat(holder.salt))
        return self._seats[seat, holder.key]

    def _decline_parting(self) -> None:
        removals = self.replica.reseating.removals
        while self.parted_from and (theirs := removals.to_ask_about()):
            removals.declined.add(theirs.head)

    def _next_entry(self, chain: GameChain, seat: int) -> tuple[str, bytes] | None:
        return self.own_seat(seat).next_entry(chain.fold, chain.place(seat))

    def _move(self, seat: int, move: Move) -> None:
        if self.replica.is_forked:
            raise Illegal("table_is_forked")
        if not self.replica.reseating.is_caught_up:
            raise Illegal("still_catching_up")
        self.own_seat(seat).answer(self.chain.fold, move)

    def _computers_to_drop(self, drop: intents.Drop) -> dict[Key, bool]:
        roster, game = self.chain.roster, self.chain.fold.game
        if not set(drop.seats) <= set(open_seats(roster)):
            raise Illegal("no_such_seat")
        keys = {roster[seat].computer for seat in drop.seats}
        if self.replica.secret.key in keys:
            raise Illegal("cannot_drop_own_seat")
        if not drop.bot:
            for seat, holder in enumerate(roster):
                if holder.computer in keys and holder.kind != "bot":
                    game = game.vacate(seat, close=True)
        return {key: drop.bot for key in computers(roster) if key in keys}
