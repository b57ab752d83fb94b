"""What each computer says of its people: who is away, for whom a bot plays, and their votes.

Notes are signed and passed on outside the log, as chat is. The first release does not know them,
so they go only over links whose other end does.
"""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from hand_p2p.peer.lobby.messages import Count
from hand_p2p.peer.play.match import Match
from hand_p2p.peer.stage import Context
from hand_p2p.peer.tally import GameResult
from hand_protocol.crypto.secret import Key, Signature, is_signed
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Packed, Seat, pack, unpack
from hand_protocol.log.roster import computers
from hand_protocol.sync.messages import Few, Launch

REPEAT_SECONDS = 4.0
NOTE_BYTES_MAX = 48 * 1024

Topic = Literal["drop", "stop", "admit", "again", "rejoin"]


class Ballot(Packed, frozen=True):
    about: Topic
    answer: Literal["yes", "close", "no"]  # "close" is yes to a drop, with the seat closed.
    seats: Few[Seat] = ()


class PersonNote(Packed, frozen=True):
    seat: Seat
    state: Literal["here", "away", "left"]
    bot: bool
    new_phones: Count
    ballots: Few[Ballot]


class ComputerNote(Packed, frozen=True):
    people: Few[PersonNote] = ()
    cover: Few[Seat] = ()  # Absent people on other computers for whom we want a bot to play.
    was_host: bool = False
    lobby: Annotated[str, Meta(pattern=r"\A([0-9]{6})?\Z")] = ""  # The code of the next one.
    results: Few[GameResult] = ()


class SignedNote(Packed, frozen=True):
    computer: Key
    launch: Launch
    count: int
    note: Annotated[bytes, Meta(max_length=NOTE_BYTES_MAX)]
    signature: Signature


class People(Packed, frozen=True, tag="people"):
    notes: Few[SignedNote]


FRAME_START = pack(People(()))[:-1]


class Notes:
    def __init__(self, context: Context, match: Match) -> None:
        self.links: set[int] = set()  # Those that understand notes.
        self._context = context
        self._match = match
        self._heard: dict[Key, tuple[SignedNote, ComputerNote]] = {}
        self._count = 0
        self._repeat_at = context.now

    def current(self) -> dict[Key, ComputerNote]:
        """Of the computers that sit at the table and are there, each with only its own seats."""
        replica, roster = self._match.replica, self._match.chain.roster
        notes = {}
        for key in computers(roster):
            if key in self._heard and (key == replica.secret.key or replica.presence.fresh(key)):
                note = self._heard[key][1]
                own = {at for at, h in enumerate(roster) if h.computer == key and h.kind != "bot"}
                notes[key] = replace(note, people=tuple(p for p in note.people if p.seat in own))
        return notes

    def lobby_codes(self) -> dict[Key, str]:
        """Even of a computer that has gone quiet here, since it may have moved on already."""
        seated = computers(self._match.chain.roster)
        return {k: n.lobby for k, (_, n) in self._heard.items() if n.lobby and k in seated}

    def add_link(self, link: int) -> None:
        self.links.add(link)
        self._send([signed for signed, _ in self._heard.values()], [link])

    def tell(self, note: ComputerNote) -> None:
        replica, now = self._match.replica, self._context.now
        key, launch = replica.secret.key, replica.presence.launch
        if self._match.own_seats and (key not in self._heard or self._heard[key][1] != note):
            self._count += 1
            said = (launch, self._count, pack(note))
            signature = replica.secret.sign("people", replica.chain.table, *said)
            self._heard[key] = (SignedNote(key, *said, signature), note)
            self._send([self._heard[key][0]], self.links)
        elif now >= self._repeat_at:
            self._repeat_at = now + REPEAT_SECONDS
            self._send([self._heard[key][0] for key in self.current()], self.links)

    def hear(self, frame: bytes, link: int) -> None:
        news = [signed for signed in unpack(frame, People).notes if self._take(signed)]
        self._send(news, self.links - {link})

    def _take(self, signed: SignedNote) -> bool:
        replica, key = self._match.replica, signed.computer
        if key == replica.secret.key or key not in replica.chain.everyone:
            return False
        if key in self._heard:
            # Launches have no order, so a new one counts only once its heartbeat has been heard.
            old, beat = self._heard[key][0], replica.presence.last(key)
            is_new_launch = beat is not None and old.launch != signed.launch == beat.launch
            if not (is_new_launch or (signed.launch == old.launch and signed.count > old.count)):
                return False
        said = (replica.chain.table, signed.launch, signed.count, signed.note)
        if not is_signed(key, signed.signature, "people", *said):
            raise Invalid("bad_signature")
        self._heard[key] = (signed, unpack(signed.note, ComputerNote))
        return True

    def _send(self, notes: list[SignedNote], links: Iterable[int]) -> None:
        for signed in notes:  # One to a frame, so that any number of them fit.
            for link in sorted(links):
                self._context.send(link, People((signed,)))
