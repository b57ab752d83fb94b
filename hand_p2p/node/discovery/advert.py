"""What a node says of its table over mDNS. Anyone can say anything there, so it is only a hint."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from zeroconf import ServiceInfo

from hand_p2p.node.net.addresses import PORT_MAX, Interface, as_ip, is_local
from hand_p2p.peer.options import Address
from hand_p2p.rules.house import VARIANTS
from hand_protocol.log.encoding import VERSION
from hand_protocol.text import NAME_CHARS_MAX, clean_text

ADDRESSES_MAX = 8

Count = Annotated[int, Meta(ge=0, le=99)]


class Advert(Struct, frozen=True):
    table: Annotated[str, Meta(pattern=r"\A[0-9a-f]{0,64}\Z")]
    name: str  # This node's player.
    variant: str
    seats: Count
    taken: Count
    started: bool
    port: Annotated[int, Meta(ge=1, le=PORT_MAX)]
    version: Count = VERSION  # Another version is listed too, so that joining can say why not.


class Nearby(Struct, frozen=True):
    advert: Advert
    addresses: tuple[Address, ...]  # Likeliest first. They have no scope yet: see `dialable`.


def write_advert(
    advert: Advert, service: str, instance: str, hosts: Sequence[str], serial: int
) -> ServiceInfo:
    # Caches keep a replaced TXT record for a moment and would take its return for old news.
    # The serial makes each one new.
    fields = msgspec.structs.asdict(advert) | {"started": int(advert.started), "serial": serial}
    return ServiceInfo(
        service,
        f"{instance}.{service}",
        port=fields.pop("port"),
        properties={key: str(value) for key, value in fields.items()},
        server=f"{instance}.local.",
        parsed_addresses=list(hosts[:ADDRESSES_MAX]),
    )


def read_advert(info: ServiceInfo, ours: Sequence[Interface]) -> Nearby | None:
    """None for anything that is not a well-formed advert of a table on a local network."""
    fields = {"version": None} | info.decoded_properties | {"port": info.port}
    for text in ("table", "name"):
        fields[text] = fields.get(text) or ""  # zeroconf reads an empty value as None.
    try:
        advert = msgspec.convert(fields, Advert, strict=False)
    except msgspec.ValidationError:
        return None
    ips = [ip for ip in map(as_ip, info.parsed_addresses()) if ip and is_local(ip, ours)]
    if not ips or advert.variant not in VARIANTS or advert.taken > advert.seats:
        return None
    near = [each.network for each in ours if not each.virtual]
    ips = sorted(
        set(ips), key=lambda ip: (ip.is_link_local, all(ip not in n for n in near), ip.version, ip)
    )[:ADDRESSES_MAX]
    return Nearby(
        msgspec.structs.replace(advert, name=clean_text(advert.name, NAME_CHARS_MAX)),
        tuple((str(ip), advert.port) for ip in ips),
    )
