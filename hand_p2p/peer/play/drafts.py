"""How each person holds their cards, and their half-made turn. It names the cards, so it is
encrypted under the seat's secret before it is written."""

from collections.abc import Callable

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from msgspec import DecodeError, json

from hand_p2p.peer.people.person import PersonId, ScreenId
from hand_protocol.crypto.secret import Secret

_MAGIC = b"\x89HANDWRK"
_NONCE_BYTES = 12


class Drafts:
    def __init__(self, secret: Secret, saved: bytes, random_bytes: Callable[[int], bytes]) -> None:
        self._cipher = ChaCha20Poly1305(secret.derive("drafts").seed)
        self._random_bytes = random_bytes
        self._latest = self._read(saved)
        self._offered: dict[PersonId, tuple[ScreenId | None, bytes]] = {}

    def keep(self, person: PersonId, data: bytes) -> None:
        self._latest[person] = data

    def for_screen(self, person: PersonId, screen: ScreenId | None) -> bytes:
        """As it was when the seat came to this screen, which knows all that it has done since."""
        if person not in self._offered or self._offered[person][0] != screen:
            self._offered[person] = (screen, self._latest.get(person, b""))
        return self._offered[person][1]

    def encrypted(self) -> bytes:
        nonce = self._random_bytes(_NONCE_BYTES)
        return _MAGIC + nonce + self._cipher.encrypt(nonce, json.encode(self._latest), None)

    def _read(self, saved: bytes) -> dict[PersonId, bytes]:
        """A file without the mark is from before they were encrypted."""
        try:
            if saved.startswith(_MAGIC):
                body = saved.removeprefix(_MAGIC)
                saved = self._cipher.decrypt(body[:_NONCE_BYTES], body[_NONCE_BYTES:], None)
            return json.decode(saved, type=dict[bytes, bytes])
        except (InvalidTag, ValueError, DecodeError):
            return {}  # It is not synced, so a power cut may tear it.
