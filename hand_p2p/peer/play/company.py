"""The people at a started table: our own, and those that other computers tell of."""

from msgspec.structs import replace

from hand_p2p.peer.host_terms import HostTerms
from hand_p2p.peer.play.ballots import Ballots
from hand_p2p.peer.play.match import Match
from hand_p2p.peer.play.notes import ComputerNote, Notes, PersonNote
from hand_p2p.peer.play.scene_building import scene_of
from hand_p2p.peer.play.votes import open_votes
from hand_p2p.peer.scene import Scene, Vote
from hand_p2p.peer.screens import OWNER, PUBLIC
from hand_p2p.peer.stage import Context
from hand_p2p.peer.tally import GameResult, people_among
from hand_p2p.peer.typed import player_name
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_protocol.log.encoding import digest
from hand_protocol.log.roster import Holder
from hand_protocol.reseat.agreement import STAND_IN_LEVEL, former_seats
from hand_protocol.sync.messages import Claims


class Company:
    def __init__(self, context: Context, match: Match, left: tuple[bytes, ...]) -> None:
        """`left` are our phones that had left for good before this launch."""
        self.notes = Notes(context, match)
        self.ballots = Ballots(context.screens, match)
        self.lobby_code = ""
        self.timed_out: int | None = None  # The seat of ours whose turn the clock is playing.
        self._context = context
        self._screens = context.screens
        self._match = match
        self._votes: tuple[Vote, ...] = ()
        self._cover: set[int] = set()
        self._asking: dict[bytes, str] = {}  # Phones of ours that want a seat, and their names.
        for salt in left:
            self._screens.let_go(salt, Refusal("you_left"))

    @property
    def holders(self) -> list[Holder]:
        """Our people who have seats, or had them when this computer was dropped."""
        chain, own = self._match.chain, self._match.own_seats
        former = () if own else former_seats(chain, self._match.replica.secret.key)
        holders = [*(chain.roster[seat] for seat in own), *(holder for _, holder in former)]
        return [holder for holder in holders if holder.kind != "bot"]

    @property
    def salts(self) -> list[bytes]:
        staying = (h.salt for h in self.holders if not self._screens.person(h.salt).has_left)
        return list(dict.fromkeys([OWNER, *staying]))

    @property
    def left(self) -> tuple[bytes, ...]:
        return tuple(h.salt for h in self.holders if self._screens.person(h.salt).has_left)

    @property
    def newcomers(self) -> dict[bytes, str]:
        """The phone of ours that is next to be seated, by its salt. It comes to the next game."""
        asked = self._match.replica.agreement.own_request
        return {holder.salt: holder.name for _, holder in asked if holder.salt in self._asking}

    def ask_for_seat(self, name: str, salt: bytes) -> None:
        if not self._match.own_seats or not self._match.chain.signers:
            raise Illegal("table_started")
        if len(self._asking) >= len(self._free_seats()):
            raise Illegal("no_bot_seat")
        self._asking[salt] = player_name(name)

    def cover(self, seat: int) -> None:
        person = self._people().get(seat)
        if person is None or person.state != "away":
            raise Illegal("nobody_away_there")
        self._cover.add(seat)

    def update(self) -> None:
        """Before the match does its work."""
        match, notes = self._match, self.notes.current()
        for note in notes.values():
            self._screens.tally.add(note.results)
        for seat in self._cover.union(*(note.cover for note in notes.values())):
            person = (
                self._screens.person(match.chain.roster[seat].salt)
                if seat in match.own_seats
                else None
            )
            if person and not person.is_here and person.autoplay is None:
                person.autoplay, person.is_covered = STAND_IN_LEVEL, True
        people = self._people()
        away = {seat for seat, each in people.items() if each.state == "away" and not each.bot}
        self._cover &= away
        self.ballots.count(self.salts, self._votes, regroups=self.can_regroup)
        match.replica.agreement.own_request = self._seat_request()

    def tell(self) -> None:
        match, screens = self._match, self._screens
        people = []
        for seat in match.own_seats:
            if (holder := match.chain.roster[seat]).kind != "bot":
                person = screens.person(holder.salt)
                people.append(
                    PersonNote(
                        seat,
                        "left" if person.has_left else "here" if person.is_here else "away",
                        person.autoplay is not None or seat == self.timed_out,
                        person.new_phones,
                        self.ballots.of(holder.salt),
                    )
                )
        cover, was_host = tuple(sorted(self._cover)), self._context.was_host
        results = screens.tally.results
        self.notes.tell(ComputerNote(tuple(people), cover, was_host, self.lobby_code, results))

    @property
    def can_regroup(self) -> bool:
        """Whether playing again leads through a lobby."""
        is_over = self._match.chain.fold.game.sheet.over and not self._match.replica.is_forked
        return is_over and self._context.surroundings is not None

    def scenes(self) -> dict[bytes, Scene]:
        match, people = self._match, self._people()
        self._votes = open_votes(match, people)
        terms = HostTerms.in_nonce(match.chain.charter.nonce)
        wanted = {h.salt: seat for seat, h in match.replica.agreement.claims(match.chain)}
        asking = [salt for salt in self._asking if match.chain.signers or salt in self.newcomers]
        public = [PUBLIC] if self._screens.is_public_wanted else []
        scenes = {}
        for salt in (*self.salts, *asking, *public):
            scene = scenes[salt] = replace(
                scene_of(match, match.seat_with(salt)),
                votes=self._votes,
                arrange=terms.arrange,
                turn_seconds=terms.turn_seconds,
                away=tuple(seat for seat, each in people.items() if each.state == "away"),
                gone=tuple(seat for seat, each in people.items() if each.state == "left"),
                covered=tuple(seat for seat, each in people.items() if each.bot),
                new_phones=tuple(
                    (s, each.new_phones) for s, each in people.items() if each.new_phones
                ),
            )
            if salt in (*asking, PUBLIC):
                scene = scenes[salt] = replace(scene, left_behind_by=(), is_parted=False)
            if scene.seat is None and scene.phase == "playing":
                later = next(iter(self._free_seats()), None) if salt in asking else None
                scenes[salt] = replace(scene, wants_seat=wanted.get(salt, later))
        self._note_result(scenes[OWNER])
        return scenes

    def _people(self) -> dict[int, PersonNote]:
        return {each.seat: each for note in self.notes.current().values() for each in note.people}

    def _free_seats(self) -> list[int]:
        """Those that our own phones have left, and then the bots' that nobody else asks for."""
        match = self._match
        requests = match.replica.agreement.requests(match.chain)
        requests.pop(match.replica.secret.key, None)
        asked = {seat for claims in requests.values() for seat, _ in claims}
        left = [seat for seat in match.own_seats if match.chain.roster[seat].salt in self.left]
        bots = [seat for seat, holder in enumerate(match.chain.roster) if holder.kind == "bot"]
        return [seat for seat in (*left, *bots) if seat not in asked]

    def _seat_request(self) -> Claims:
        """One change at a time: a phone that asks sits down, or one that left gets a bot."""
        match, secret = self._match, self._match.replica.secret
        self._asking = {
            salt: name
            for salt, name in self._asking.items()
            if match.seat_with(salt) is None and not self._screens.person(salt).has_left
        }
        if not match.own_seats or not (self._asking or self.left):
            return ()
        for (salt, name), seat in zip(self._asking.items(), self._free_seats(), strict=False):
            return ((seat, Holder.run_by(secret, name, "phone", salt)),)
        for seat in match.own_seats:
            if (old := match.chain.roster[seat]).salt in self.left:
                salt = digest("bot-salt", old.salt)[:16]
                return ((seat, Holder.run_by(secret, old.name, "bot", salt, STAND_IN_LEVEL)),)
        return ()

    def _note_result(self, scene: Scene) -> None:
        if scene.phase == "over" and scene.sheet.rows:
            winners = (player.name for at in scene.sheet.winners if (player := scene.players[at]))
            result = GameResult(
                self._match.chain.table[:8], people_among(scene.players), (*winners,)
            )
            self._screens.tally.add([result])
