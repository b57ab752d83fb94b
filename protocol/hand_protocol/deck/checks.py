"""Whether one seat's entry for the deck is valid. All of the deck's proofs are checked here."""

from hand_protocol.crypto.group import G, check_points, decode_scalar, multiply
from hand_protocol.crypto.multiples import Multiples, check_multiples
from hand_protocol.crypto.shuffle import ShuffleProof, check_shuffle
from hand_protocol.deck.state import Blinding, Deck, Reveal, Showing, commitment
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import unpack
from hand_protocol.log.entry import Entry, Place


def check_deck_entry(deck: Deck, entry: Entry) -> None:
    """The entry must be of the kind that is due, from one of its seats."""
    seat, place, payload = entry.seat, entry.place, entry.payload
    match entry.kind:
        case "commit" | "open" if len(payload) != 32:
            raise Invalid("malformed")
        case "reveal":
            reveal = unpack(payload, Reveal)
            committed_at, committed = deck.commitments[seat]
            if commitment(committed_at, reveal.nonce, reveal.X) != committed:
                raise Invalid("reveal_breaks_commitment")
            check_points([reveal.X])
            check_multiples("reveal", place, reveal.X, (), reveal.proof)
        case "shuffle":
            check_points([half for card in deck.shuffled_cards(entry) for half in card])
        case "prove":
            check_shuffle(place, deck.shuffles[seat][1], unpack(payload, ShuffleProof))
        case "shares" | "tags":
            shares = unpack(payload, Multiples)
            check_multiples(entry.kind, place, deck.keys[seat], deck.bases(seat), shares)
        case "blind":
            blinding = unpack(payload, Blinding)
            check_points([blinding.S])
            check_multiples("blind", place, blinding.S, deck.bases(seat), blinding.halves)
        case "open":
            if multiply(decode_scalar(payload), G) != deck.keys[seat]:
                raise Invalid("opened_wrong_key")


def check_showing(deck: Deck, place: Place, showing: Showing) -> None:
    bases = [held.card[0] for held in deck.held(place.seat, showing.serials)]
    check_multiples("show", place, deck.keys[place.seat], bases, showing.shares)
