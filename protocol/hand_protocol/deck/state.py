"""The secret deck of one round, as everyone sees it: keys, face-down cards, and what comes next.

Cards are numbers from 0. This file folds entries in; `checks` says whether an entry is valid,
and `player` writes them.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from hand_protocol.crypto.group import (
    IDENTITY,
    Masked,
    Point,
    decode_scalar,
    multiply,
    named_point,
    subtract,
    total,
)
from hand_protocol.crypto.multiples import Multiples
from hand_protocol.crypto.shuffle import Shuffle
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Hash, Packed, digest, order_by_hash, unpack
from hand_protocol.log.entry import Entry, Place, Step


class Reveal(Packed, frozen=True):
    nonce: Hash
    X: Point
    proof: Multiples


class Blinding(Packed, frozen=True):
    S: Point
    halves: Multiples


class Showing(Packed, frozen=True):
    """A holder's own shares for some of its face-down cards."""

    serials: tuple[int, ...]
    shares: Multiples


class Stage(Struct, frozen=True):
    kind: str
    seats: tuple[int, ...]


class Held(Struct, frozen=True):
    """A card in a hand. Everyone else's share is off it, so only its holder's key is left."""

    serial: int  # How many cards this deck dealt before it.
    card: Masked


class Deck(Struct, frozen=True):
    size: int
    seats: tuple[int, ...]
    # One for each computer. It holds the keys of all its seats, so more shuffles would add nothing.
    shufflers: tuple[int, ...]
    todo: tuple[Stage, ...]
    stock: tuple[Masked, ...]  # Top first.
    hands: Mapping[int, tuple[Held, ...]] = {}
    commitments: Mapping[int, tuple[Place, Hash]] = {}
    keys: Mapping[int, Point] = {}
    seed: bytes = b""
    shuffles: Mapping[int, tuple[Place, Shuffle]] = {}  # Those behind the present stock.
    owed: tuple[int, ...] = ()  # Who gets each of the top cards at the next `shares`.
    blinded: tuple[Masked, ...] = ()  # In a rebuild: copies of the stock, then of every hand.
    dealt: int = 0
    face_up: frozenset[int] = frozenset()  # Cards that are neither in the stock nor held.
    turned: tuple[tuple[int, int], ...] = ()  # The serial and number of each card shown so far.

    @classmethod
    def new(cls, size: int, seats: tuple[int, ...], shufflers: tuple[int, ...]) -> Deck:
        todo = _stages(seats, "commit", "reveal") + _shuffling(shufflers)
        return cls(size, seats, shufflers, todo, _unmasked(range(size)))

    @property
    def joint_key(self) -> Point:
        return total(self.keys[seat] for seat in self.seats)

    def deal(self, receivers: Sequence[int]) -> Deck:
        """Give the top cards to these seats, in order, once everything before is done."""
        givers = tuple(seat for seat in self.seats if set(receivers) - {seat})
        return replace(self, owed=tuple(receivers), todo=self.todo + _stages(givers, "shares"))

    def restock(self, cards: Iterable[int]) -> Deck:
        """Shuffle face-up cards into a new stock."""
        chosen = sorted(cards)
        return replace(
            self,
            stock=_unmasked(chosen),
            face_up=self.face_up.difference(chosen),
            shuffles={},
            todo=_shuffling(self.shufflers),
        )

    def rebuild(
        self,
        staying: tuple[int, ...],
        seats: tuple[int, ...],
        shufflers: tuple[int, ...],
        back: set[int],
    ) -> Deck:
        """Make a stock that needs no leaver's key, from their cards and those of the old stock.

        Nobody knows which cards those are. So everything not face up is shuffled, and the cards
        that `staying` hold are then found by their tags and dropped. `back` is the leavers'
        face-up cards.
        """
        keys = {seat: key for seat, key in self.keys.items() if seat in staying}
        fresh = self.restock(set(range(self.size)) - (self.face_up - back))
        todo = (
            _stages(tuple(seat for seat in seats if seat not in keys), "commit", "reveal")
            + _shuffling(shufflers)
            + tuple(Stage("blind", (seat,)) for seat in shufflers)
            + _stages(seats, "tags")
        )
        hands = {seat: hand for seat, hand in self.hands.items() if seat in staying}
        fresh = replace(fresh, seats=seats, shufflers=shufflers, owed=(), blinded=())
        return replace(fresh, keys=keys, hands=hands, todo=todo)

    def ask_keys(self, seats: Iterable[int]) -> Deck:
        """End the round: these seats open their keys, if they have one."""
        keys = {seat: self.keys[seat] for seat in seats if seat in self.keys}
        return replace(self, keys=keys, todo=_stages(tuple(sorted(keys)), "open"))

    def show(self, seat: int, showing: Showing) -> Deck:
        held = self.held(seat, showing.serials)
        return self._turn_up(seat, held, _counted(showing.shares, len(held)))

    def held(self, seat: int, serials: Sequence[int]) -> list[Held]:
        hand = {held.serial: held for held in self.hands.get(seat, ())}
        if len(set(serials)) < len(serials) or not hand.keys() >= set(serials):
            raise Invalid("shown_card_not_held")
        return [hand[serial] for serial in serials]

    def number(self, card: Masked, share: Point) -> int:
        """Which card this is, given the last share that hides it."""
        number = _card_numbers(self.size).get(subtract(card[1], share))
        if number is None:
            raise Invalid("wrong_share")
        return number

    def bases(self, seat: int) -> list[Point]:
        """The points that a seat multiplies in the `shares`, `blind` or `tags` that is due."""
        match self.todo[0].kind:
            case "shares":
                cards = [self.stock[top] for top, to in enumerate(self.owed) if to != seat]
            case "blind":
                return [half for card in self._to_blind() for half in card]
            case _:
                cards = [*self.blinded[: len(self.stock)], *self._blinded_hand(seat)]
        return [A for A, _ in cards]

    def advance(self, step: Step) -> Deck:
        """Fold in the step that was due. Its proofs are not checked here."""
        deck = replace(self, todo=self.todo[1:])
        match self.todo[0].kind:
            case "commit":
                made = {entry.seat: (entry.place, entry.payload) for entry in step}
                return replace(deck, commitments={**self.commitments, **made})
            case "reveal":
                return deck._revealed({entry.seat: unpack(entry.payload, Reveal) for entry in step})
            case "shuffle":
                return deck._shuffled(step[0])
            case "shares":
                return deck._dealt(self._shares(step))
            case "blind":
                blinding = unpack(step[0].payload, Blinding)
                halves = _counted(blinding.halves, 2 * len(self._to_blind()))
                return replace(deck, blinded=tuple(zip(halves[::2], halves[1::2], strict=True)))
            case "tags":
                return deck._without_held_cards(self._shares(step))
            case "open":
                for entry in step:
                    x, hand = decode_scalar(entry.payload), self.hands.get(entry.seat, ())
                    deck = deck._turn_up(entry.seat, hand, [multiply(x, h.card[0]) for h in hand])
        return deck

    def shuffled_cards(self, entry: Entry) -> tuple[Masked, ...]:
        cards = unpack(entry.payload, tuple[Masked, ...])
        if len(cards) != len(self.stock):
            raise Invalid("wrong_card_count")
        return cards

    def _revealed(self, reveals: dict[int, Reveal]) -> Deck:
        deck = replace(self, keys={**self.keys, **{seat: r.X for seat, r in reveals.items()}})
        if self.seed:
            return deck  # A bot that joins mid-round brings a key, and changes nothing else.
        seed = digest("seed", [reveal.nonce for reveal in reveals.values()])
        return replace(deck, seed=seed, stock=_unmasked(order_by_hash(seed, self.size)))

    def _shuffled(self, entry: Entry) -> Deck:
        claim = Shuffle(self.joint_key, self.stock, self.shuffled_cards(entry))
        shuffles = {**self.shuffles, entry.seat: (entry.place, claim)}
        return replace(self, stock=claim.after, shuffles=shuffles)

    def _shares(self, step: Step) -> dict[int, tuple[Point, ...]]:
        return {
            entry.seat: _counted(unpack(entry.payload, Multiples), len(self.bases(entry.seat)))
            for entry in step
        }

    def _dealt(self, shares: dict[int, tuple[Point, ...]]) -> Deck:
        hands, queues = dict(self.hands), {seat: iter(given) for seat, given in shares.items()}
        for top, receiver in enumerate(self.owed):
            A, B = self.stock[top]
            others = total(next(queue) for seat, queue in queues.items() if seat != receiver)
            held = Held(self.dealt + top, (A, subtract(B, others)))
            hands[receiver] = (*hands.get(receiver, ()), held)
        count = len(self.owed)
        return replace(
            self, hands=hands, stock=self.stock[count:], owed=(), dealt=self.dealt + count
        )

    def _to_blind(self) -> tuple[Masked, ...]:
        hands = (held.card for seat in sorted(self.hands) for held in self.hands[seat])
        return self.blinded or (*self.stock, *hands)

    def _blinded_hand(self, seat: int) -> tuple[Masked, ...]:
        start = len(self.stock) + sum(len(hand) for s, hand in self.hands.items() if s < seat)
        return self.blinded[start : start + len(self.hands.get(seat, ()))]

    def _without_held_cards(self, shares: dict[int, tuple[Point, ...]]) -> Deck:
        count = len(self.stock)
        held_tags = {
            subtract(B, share)
            for seat, given in shares.items()
            for (_, B), share in zip(self._blinded_hand(seat), given[count:], strict=True)
        }
        tags = (
            subtract(self.blinded[i][1], total(given[i] for given in shares.values()))
            for i in range(count)
        )
        stock = tuple(
            card for card, tag in zip(self.stock, tags, strict=True) if tag not in held_tags
        )
        if len(stock) != count - (len(self.blinded) - count):
            raise Invalid("wrong_card_count")
        return replace(self, stock=stock, blinded=())

    def _turn_up(self, seat: int, cards: Sequence[Held], shares: Sequence[Point]) -> Deck:
        turned = tuple(
            (held.serial, self.number(held.card, share))
            for held, share in zip(cards, shares, strict=True)
        )
        hand = tuple(held for held in self.hands.get(seat, ()) if held not in cards)
        return replace(
            self,
            hands={**self.hands, seat: hand},
            face_up=self.face_up.union(number for _, number in turned),
            turned=self.turned + turned,
        )


def commitment(place: Place, nonce: bytes, X: Point) -> Hash:
    return digest("commit", place, nonce, X)


def _stages(seats: tuple[int, ...], *kinds: str) -> tuple[Stage, ...]:
    return tuple(Stage(kind, seats) for kind in kinds) if seats else ()


def _shuffling(seats: tuple[int, ...]) -> tuple[Stage, ...]:
    # One by one to shuffle, but all at once to prove, which is what keeps a deal short.
    return (*(Stage("shuffle", (seat,)) for seat in seats), Stage("prove", seats))


def _unmasked(cards: Iterable[int]) -> tuple[Masked, ...]:
    return tuple((IDENTITY, named_point("card", number)) for number in cards)


@cache
def _card_numbers(size: int) -> dict[Point, int]:
    return {named_point("card", number): number for number in range(size)}


def _counted(claim: Multiples, count: int) -> tuple[Point, ...]:
    if len(claim.points) != count:
        raise Invalid("wrong_card_count")
    return claim.points
