"""What a node says of its table over mDNS. Anyone can say anything there, so it is only a hint."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from hand_p2p.peer.addresses import ADDRESSES_MAX, PORT_MAX, Address, Interface, as_ip, is_local
from hand_p2p.rules.house import VARIANTS
from hand_protocol.sync.handshake import LINK_VERSION
from hand_protocol.text import NAME_CHARS_MAX, clean_text

Count = Annotated[int, Meta(ge=0, le=99)]


class Advert(Struct, frozen=True):
    table: Annotated[str, Meta(pattern=r"\A[0-9a-f]{0,64}\Z")]
    name: str  # This node's player.
    variant: str
    seats: Count
    taken: Count
    started: bool
    port: Annotated[int, Meta(ge=1, le=PORT_MAX)]
    version: Count = LINK_VERSION  # Another version is listed too, so that joining can say why not.

    def txt_record(self, serial: int) -> dict[str, str]:
        """Caches keep a replaced record for a moment, and would take its return for old news.
        The serial makes each one new."""
        fields = msgspec.structs.asdict(self) | {"started": int(self.started), "serial": serial}
        return {key: str(value) for key, value in fields.items() if key != "port"}


class Nearby(Struct, frozen=True):
    advert: Advert
    addresses: tuple[Address, ...]  # Likeliest first. They have no scope yet: see `dialable`.


def advertised_id(nonce: bytes) -> str:
    """A table goes by its charter's nonce, which it has had since the lobby."""
    return nonce[:8].hex()


def check_advert(
    fields: Mapping[str, object], hosts: Iterable[str], ours: Sequence[Interface]
) -> Nearby | None:
    """None for anything that is not a well-formed advert of a table on a local network."""
    try:
        advert = msgspec.convert({"version": None, **fields}, Advert, strict=False)
    except msgspec.ValidationError:
        return None
    local = {ip for host in hosts if is_local(host, ours) and (ip := as_ip(host))}
    if not local or advert.variant not in VARIANTS or advert.taken > advert.seats:
        return None
    near = [each.network for each in ours if not each.virtual]
    ips = sorted(
        local, key=lambda ip: (ip.is_link_local, all(ip not in n for n in near), ip.version, ip)
    )
    return Nearby(
        msgspec.structs.replace(advert, name=clean_text(advert.name, NAME_CHARS_MAX)),
        tuple((str(ip), advert.port) for ip in ips[:ADDRESSES_MAX]),
    )
