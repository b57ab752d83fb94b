"""One seat's private side of the deck: it writes that seat's entries and reads its cards."""

from collections.abc import Sequence

from hand_protocol.crypto.group import G, encode_scalar, multiply
from hand_protocol.crypto.multiples import Multiples, prove_multiples
from hand_protocol.crypto.secret import Secret
from hand_protocol.crypto.shuffle import prove_shuffle, shuffle
from hand_protocol.deck.state import Blinding, Deck, Held, Reveal, Showing, commitment
from hand_protocol.log.encoding import pack
from hand_protocol.log.entry import Place


class DeckPlayer:
    def __init__(self, seat: int, secret: Secret) -> None:
        self._seat = seat
        self._secret = secret
        self._numbers: dict[Held, int] = {}  # Reading a card costs a multiplication.

    def hand(self, deck: Deck) -> dict[int, int]:
        """The number of each face-down card in this seat's hand, by serial, oldest first."""
        self._numbers = {
            held: self._numbers[held] if held in self._numbers else self._read(deck, held)
            for held in deck.hands.get(self._seat, ())
        }
        return {held.serial: number for held, number in self._numbers.items()}

    def payload(self, deck: Deck, place: Place) -> bytes:
        """This seat's part of the deck's next step. There is never a choice to make."""
        kind = deck.todo[0].kind
        match kind:
            case "commit":
                return commitment(place, self._nonce(place), multiply(self._x(place), G))
            case "reveal":
                committed_at = deck.commitments[self._seat][0]
                x = self._x(committed_at)
                X = multiply(x, G)
                proof = prove_multiples(kind, place, x, X, (), self._secret)
                return pack(Reveal(self._nonce(committed_at), X, proof))
            case "shuffle":
                secret = self._secret.derive("shuffle", place)
                return pack(shuffle(deck.joint_key, deck.stock, secret))
            case "prove":
                shuffled_at, claim = deck.shuffles[self._seat]
                return pack(
                    prove_shuffle(place, claim, self._secret.derive("shuffle", shuffled_at))
                )
            case "blind":
                s = self._secret.derive("blind", place).scalar()
                S, bases = multiply(s, G), deck.bases(self._seat)
                return pack(Blinding(S, prove_multiples(kind, place, s, S, bases, self._secret)))
            case "open":
                return encode_scalar(self.deck_key(deck))
        return pack(self._shares(kind, deck, place, deck.bases(self._seat)))

    def showing(self, deck: Deck, place: Place, serials: Sequence[int]) -> Showing:
        bases = [held.card[0] for held in deck.held(self._seat, serials)]
        return Showing(tuple(serials), self._shares("show", deck, place, bases))

    def deck_key(self, deck: Deck) -> int:
        return self._x(deck.commitments[self._seat][0])

    def _read(self, deck: Deck, held: Held) -> int:
        return deck.number(held.card, multiply(self.deck_key(deck), held.card[0]))

    def _shares(self, purpose: str, deck: Deck, place: Place, bases: list[bytes]) -> Multiples:
        x, X = self.deck_key(deck), deck.keys[self._seat]
        return prove_multiples(purpose, place, x, X, bases, self._secret)

    def _x(self, committed_at: Place) -> int:
        return self._secret.derive("deck-key", committed_at).scalar()

    def _nonce(self, committed_at: Place) -> bytes:
        return self._secret.derive("seed-nonce", committed_at).seed
