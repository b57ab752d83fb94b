"""Whom to ask when we come with the code, and what to say if nobody takes it."""

from collections.abc import Sequence

from hand_p2p.game.errors import refusal_for
from hand_p2p.peer.addresses import Address, format_address
from hand_p2p.rules.refusal import Refusal
from hand_protocol.errors import Invalid
from hand_protocol.log.encoding import Hash
from hand_protocol.sync.guessing import GuardedCode


class CallTries:
    """Docker's or a VPN's address can lead to a stranger, or back to us. So a node is known by its
    certificate, and is asked only once, since every wrong try counts against us there."""

    def __init__(self, addresses: Sequence[Address], own_certificate: Hash) -> None:
        self._addresses = addresses
        self._asked = {own_certificate}
        self._first_refusal: Refusal | None = None

    def should_ask(self, certificate: Hash) -> bool:
        is_new = certificate not in self._asked
        self._asked.add(certificate)
        return is_new

    def note_refusal(self, invalid: Invalid) -> None:
        self._first_refusal = self._first_refusal or refusal_for(invalid)

    def why_in_vain(self, guard: GuardedCode) -> Refusal:
        if guard.was_replaced:
            return Refusal("code_used_up")
        likeliest = [format_address(each) for each in self._addresses[:3]]
        return self._first_refusal or Refusal("table_unreachable", addresses=likeliest)
