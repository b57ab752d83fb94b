"""One computer's part in a started table, as a machine with no I/O.

Frames, the time and the `Wishes` of this computer's people go in. Effects and a `Standing` come
out. The node drives it over TLS and real files, and the simulator drives the same code over a
network and disks that fail on purpose.
"""

from collections.abc import Callable, Iterable
from typing import Generic

from hand_protocol.crypto.secret import Key, Secret
from hand_protocol.errors import Invalid
from hand_protocol.log.chain import CHARTER, RESEAT, Chain, F
from hand_protocol.log.encoding import FRAME_BYTES_MAX, Hash, pack, unpack
from hand_protocol.log.entry import Entry, Step, step_hash
from hand_protocol.log.evidence import Conviction
from hand_protocol.log.history import History
from hand_protocol.log.roster import NO_NUMBER, Number, computers, seats_of
from hand_protocol.reseat.reseating import Reseating
from hand_protocol.reseat.table_wishes import TableWishes
from hand_protocol.reseat.wishes import Wishes
from hand_protocol.sync.chat import ChatRoom
from hand_protocol.sync.effects import SPARE_BEATS_MAX, Effect, Promise, SpareHeartbeat
from hand_protocol.sync.gossip import Gossip
from hand_protocol.sync.messages import (
    Accuse,
    Beat,
    Chat,
    Entries,
    Launch,
    Message,
    Status,
    Steps,
    Want,
)
from hand_protocol.sync.presence import HEARTBEAT_SECONDS, Presence
from hand_protocol.sync.standing import LeftBehind, Standing

STEPS_BYTES_MAX = FRAME_BYTES_MAX - 1024
STEPS_PER_FRAME_MAX = 100  # So that checking one frame never keeps a heartbeat waiting for long.
WANT_AGAIN_SECONDS = 3.0
WANT_IN_VAIN_SECONDS = 10.0  # After an answer that was all from a game that goes on without us.

# The kind and payload that one of our seats signs next, or None while its player is thinking.
Author = Callable[[Chain[F], int], tuple[str, bytes] | None]


class Replica(Generic[F]):
    def __init__(
        self,
        history: History[F],
        secret: Secret,
        author: Author[F],
        launch: Launch,
        now: float,
        *,
        signed: Number = NO_NUMBER,
        resumed: bool = False,
        convictions: Iterable[Conviction] = (),
        thrown_out: Iterable[Key] = (),
    ) -> None:
        self.history = history
        self.secret = secret
        # A computer may be convicted of a bad entry and then of a fork, which is the one to keep.
        in_order = sorted(convictions, key=lambda conviction: conviction.is_fork)
        self.cheats = {conviction.holder.computer: conviction for conviction in in_order}
        self.presence = Presence(history.chain.table, secret, launch, now)
        self.table_wishes: TableWishes[F] = TableWishes(
            secret, self.presence, self.cheats, thrown_out
        )
        self.reseating = Reseating(
            history, secret, self.presence, self.table_wishes, signed, resumed
        )
        self.chat = ChatRoom(history.chain.table)
        self._beat_due = now
        self._author = author
        self._effects: list[Effect] = []
        self._gossip = Gossip(
            history, self.reseating.proposals, self.cheats, secret.key, self._effects
        )
        self._wanted_at: dict[int, float] = {}
        self._beats = 0
        self._own_beat: Beat | None = None
        self._announced: object = None

    @property
    def chain(self) -> Chain[F]:
        return self.history.chain

    def standing(self, now: float, *, has_signed: bool = False) -> Standing:
        self.presence.tick(now)
        chain, presence, table_wishes = self.chain, self.presence, self.table_wishes
        is_seated, removals = self.reseating.is_seated, self.reseating.removals
        others = [key for key in computers(chain.roster) if key != self.secret.key]
        is_missing = presence.is_lost if is_seated else presence.is_silent
        requests, theirs = table_wishes.requests(chain), removals.to_ask_about()
        returning = table_wishes.returning(chain) if requests else set()
        if not is_seated and (claims := table_wishes.claims(chain)):
            requests[self.secret.key] = claims
            returning |= {self.secret.key} if table_wishes.is_welcome_back(chain) else set()
        common = table_wishes.common_wish(chain, {}) if is_seated and not chain.length else None
        return Standing(
            has_signed=has_signed,
            beat_due=self._beat_due,
            is_caught_up=self.reseating.is_caught_up,
            may_play=self.reseating.may_play,
            awaited=self._awaited,
            heard={beat.computer: beat for beat in presence.fresh_beats()},
            missing={key: presence.missing_seconds(key) for key in others if is_missing(key)},
            laggards=self._laggards(),
            cheats=dict(self.cheats),
            unwanted=frozenset(filter(table_wishes.is_unwanted, others)),
            thrown_out=frozenset(table_wishes.thrown_out),
            agreed_drop=frozenset(dict(common.drop) if common else ()),
            requests=requests,
            returning=frozenset(returning),
            left_behind=LeftBehind(theirs.head, theirs.roster, removals.is_parting(theirs))
            if theirs
            else None,
        )

    def effects(self) -> list[Effect]:
        """What must be done, in this order, since the last call."""
        effects = self._effects[:]
        self._effects.clear()
        return effects

    def connect(self, link: int, now: float) -> None:
        self.presence.tick(now)
        self._gossip.links.add(link)
        self._gossip.send(link, self._status())

    def disconnect(self, link: int) -> None:
        self._gossip.links.discard(link)
        self._wanted_at.pop(link, None)

    def is_echo(self, frame: bytes) -> bool:
        """Everyone passes every entry on, so most frames are ones that we have just sent."""
        return frame in self._gossip.passed_on

    def receive(self, link: int, frame: bytes, now: float) -> bool:
        """True if the frame moved the game on. `Invalid` means that the link should be closed."""
        if self.is_echo(frame):
            return False
        self.presence.tick(now)
        message: Message = unpack(frame, Message)  # type: ignore[arg-type]
        match message:
            case Entries(entries):
                return sum(self._take_entry(entry, link) for entry in entries) > 0
            case Steps():
                return self._take_steps(message, link)
            case Accuse(evidence):
                return self._gossip.accuse(evidence)
            case Status():
                self._take_status(message, link)
            case Want():
                self._serve(message, link)
            case Chat():
                if self.chat.hear(message, self.chain.roster, self.presence.now):
                    self._gossip.broadcast(message, but=link)
        return False

    def say(self, seat: int, text: str, now: float) -> None:
        secret = self.secret.for_seat(self.chain.roster[seat].salt)
        chat = self.chat.write(secret, seat, self.presence.launch, text)
        if not self.chat.hear(chat, self.chain.roster, now):
            raise Invalid("chat_too_fast")
        self._gossip.broadcast(chat)

    def work(self, now: float, wishes: Wishes) -> Standing:
        """Sign for at most one step. Call it after every input, and again for as long as it signs.

        Proofs take time, so the effects of one call should be carried out before the next.
        """
        self.presence.tick(now)
        self.table_wishes.review(self.chain)  # Before the wish that a reseat has met is taken back.
        self.table_wishes.wishes = wishes
        self.reseating.removals.review()
        self._extend_log()
        self.table_wishes.review(self.chain)
        self.reseating.review()
        is_stopped = self._is_forked or wishes.leaving
        has_signed = not is_stopped and (self._sign_reseat() or self._sign_entry())
        news = self._news()
        if news != self._announced or now >= self._beat_due:
            self._announced, self._beat_due = news, now + HEARTBEAT_SECONDS
            status = self._status()
            self._gossip.broadcast(status)
            if self._own_beat is not None and self._gossip.links:
                links = tuple(sorted(self._gossip.links))
                self._effects.append(
                    SpareHeartbeat(links, status.have, self._own_beat, self.secret)
                )
        return self.standing(now, has_signed=has_signed)

    @property
    def _wishes(self) -> Wishes:
        return self.table_wishes.wishes

    @property
    def _is_forked(self) -> bool:
        return any(conviction.is_fork for conviction in self.cheats.values())

    @property
    def _awaited(self) -> tuple[int, ...]:
        if self.reseating.is_bound:
            return self.reseating.awaited()
        return tuple(seat for seat in self.chain.signers if seat not in self._gossip.pending)

    def _laggards(self) -> tuple[Key, ...]:
        others = (key for key in computers(self.chain.roster) if key != self.secret.key)
        beats = {key: self.presence.last(key) for key in others}
        return tuple(key for key, beat in beats.items() if not beat or beat.head != self.chain.head)

    def _extend_log(self) -> None:
        self._refresh_membership()
        while not self._is_forked and (head := self.reseating.next_head()):
            if self.reseating.give_up_branch(head):
                self._effects.append(Promise(self.reseating.signed))
            if not self.history.leads_to(head) or not self.reseating.is_seated:
                self._wanted_at.clear()  # What was of no use to us may now be the way on.
            self._effects.extend(self.history.move_to(head))
            self._refresh_membership()

    def _refresh_membership(self) -> None:
        self.presence.seat(computers(self.chain.roster), self.chain.number)
        self.reseating.catch_up()

    def _sign_reseat(self) -> bool:
        signing = self.reseating.next_signature()
        if signing is None:
            return False
        entries = self.reseating.sign(signing)
        # Synced before sending, or after a crash we could sign a move that the reseat rules out.
        self._effects.append(Promise(self.reseating.signed))
        for entry in entries:
            self._gossip.take_own(entry)
        self._gossip.broadcast(Entries(tuple(entries)))
        return True

    def _sign_entry(self) -> bool:
        chain = self.chain
        if not self.reseating.may_play:
            return False
        has_signed, awaited = False, self._awaited
        for seat in seats_of(chain.roster, self.secret.key):
            if seat not in awaited or self.chain is not chain:
                continue
            content = self._author(chain, seat) if chain.length else (CHARTER, pack(chain.charter))
            if content is not None:
                secret = self.secret.for_seat(chain.roster[seat].salt)
                entry = chain.sign(secret, seat, *content)
                self._gossip.take_own(entry)
                # A move is a whole step, so this syncs it before it is sent. Otherwise a crash
                # here would let us sign another. Any other entry would come out the same again.
                self._extend_log()
                self._gossip.pass_on(entry)
                has_signed = True
        return has_signed

    def _take_entry(self, entry: Entry, link: int) -> bool:
        if not self._gossip.take_entry(entry, link):
            return False
        best = self.reseating.best() if entry.kind == RESEAT else None
        if best and entry in best.entries.values():
            self.reseating.note_progress()
        self._extend_log()
        return True

    def _take_status(self, status: Status, link: int) -> None:
        members = computers(self.chain.roster)
        former = self.reseating.arriving().union(self.chain.everyone)
        for signed in status.beats:
            if self.presence.hear(signed, members, former):
                self._announced = None
        if status.head == self.chain.head:
            for seat, entry in self._gossip.pending.items():
                if seat not in status.have:
                    self._gossip.send(link, Entries((entry,)))
        if proposals := self.reseating.proposals.open():
            proposal = self.reseating.best() or proposals[0]
            self._gossip.send(link, Entries(tuple(proposal.entries.values())))
        for computer, conviction in self.cheats.items():
            if computer in members:
                self._gossip.send(link, Accuse(conviction.evidence))
        beats = [beat for key in members if (beat := self.presence.fresh(key))]
        beats += self.table_wishes.applicants(self.chain)
        heads = [status.head, *(head for beat in beats for head in (beat.tip, beat.head))]
        unknown = [head for head in dict.fromkeys(heads) if not self.history.knows(head)]
        if unknown and self.presence.now >= self._wanted_at.get(link, 0):
            for head in unknown:
                self._want(head, link)

    def _want(self, target: Hash, link: int, after: tuple[Hash, ...] = ()) -> None:
        self._wanted_at[link] = self.presence.now + WANT_AGAIN_SECONDS
        self._gossip.send(link, Want(target, (*after, *self.history.landmarks())))

    def _serve(self, want: Want, link: int) -> None:
        if not self.history.knows(want.target):
            return
        steps: list[Step] = []
        size = 0
        for data in self.history.steps_toward(want.target, want.known):
            size += len(data)
            if size > STEPS_BYTES_MAX or len(steps) == STEPS_PER_FRAME_MAX:
                break
            steps.append(unpack(data, Step))
        self._gossip.send(link, Steps(want.target, tuple(steps)))

    def _take_steps(self, message: Steps, link: int) -> bool:
        useful = False
        for step in message.steps[:STEPS_PER_FRAME_MAX]:
            if self._gossip.take_step(step):
                useful = True
                self._extend_log()
        if self.history.knows(message.target):
            self._wanted_at.pop(link, None)
        elif message.steps and self.history.knows(last := step_hash(message.steps[-1])):
            self._want(message.target, link, (last,))
        elif message.steps and self.reseating.is_seated and not useful:
            self._wanted_at[link] = self.presence.now + WANT_IN_VAIN_SECONDS
        if useful:
            self._announced = None  # Fetched steps are not passed on, so tell the others of them.
        return useful

    def _news(self) -> object:
        """What peers should hear of at once, without waiting for the next heartbeat."""
        chain = self.chain
        wish = self.table_wishes.wish(chain)
        # At the end everyone waits to hear that the others have the last step, perhaps through us.
        ending = None if chain.signers else self._laggards()
        return (chain.number, self.reseating.removals.is_hesitating, ending, wish, self._wishes)

    def _status(self) -> Status:
        chain, best = self.chain, self.reseating.best()
        claims = () if self._wishes.leaving else self.table_wishes.claims(chain)
        beats, self._own_beat = self.presence.to_pass_on(computers(chain.roster)), None
        if self.reseating.is_seated or claims:
            self._beats += 1 + SPARE_BEATS_MAX
            keys = (*computers(chain.roster), *sorted(self.reseating.arriving()))
            members = [self.presence.fresh(key) for key in keys]
            members += self.table_wishes.applicants(
                chain
            )  # After a restart they must catch up too.
            beat = Beat(
                chain.table,
                self.secret.key,
                self.presence.launch,
                self._beats,
                head=chain.head,
                tip=best.head if best else chain.head,
                seen=max(self.reseating.proposals.seen, self.reseating.signed),
                seated=self.reseating.is_seated and not self.reseating.removals.is_hesitating,
                heard=tuple(member.launch for member in members if member),
                wish=self.table_wishes.wish(chain),
                leaving=self._wishes.leaving,
                claims=claims,
                addresses=self._wishes.addresses,
            )
            self._own_beat = beat
            beats.insert(0, self.presence.sign(beat))
        return Status(chain.head, tuple(self._gossip.pending), tuple(beats))
