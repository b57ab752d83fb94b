"""The tables on this network, as a lobby lists them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from hand_cli.present.words import Words
from hand_p2p.peer.addresses import Address

if TYPE_CHECKING:
    from hand_p2p.peer.advert import Advert, Nearby

EXPLAIN_AFTER_SECONDS = 4.0  # With no table in sight for this long, say "nearby_none_why".


class NearbyTable(Struct, frozen=True):
    key: object  # Stays the same while the table's seats fill.
    advert: "Advert"
    names: tuple[str, ...]  # Of the players who announce it: the host, or in play everyone.
    addresses: tuple[Address, ...]

    def told(self, words: Words) -> str:
        return words.say(
            "nearby_started" if self.advert.started else "nearby_open",
            names=self.names,
            variant=words.say(f"variant_{self.advert.variant}"),
            taken=self.advert.taken,
            seats=self.advert.seats,
        )


def tables_among(nearby: Iterable["Nearby"]) -> list[NearbyTable]:
    """Each table once, however many of its players announce it, and open ones first."""
    groups: dict[object, list[Nearby]] = {}
    for node in nearby:
        groups.setdefault(node.advert.table or node.addresses, []).append(node)
    tables = [
        NearbyTable(
            key,
            nodes[0].advert,
            tuple(node.advert.name for node in nodes),
            tuple(address for node in nodes for address in node.addresses),
        )
        for key, nodes in groups.items()
    ]
    return sorted(tables, key=lambda table: table.advert.started)
