"""Which of the tables nearby `join` and `watch` mean, when no address is given."""

from collections.abc import Sequence

import trio

from hand_cli import output
from hand_cli.launch import Launch, run_until_stopped
from hand_cli.present.nearby import EXPLAIN_AFTER_SECONDS, NearbyTable, tables_among
from hand_p2p.node.discovery.search import open_discovery
from hand_p2p.peer.addresses import Address
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain, quote

SEARCH_SECONDS = 15.0
SETTLE_SECONDS = 1.0  # After the first table answers, so that a second is not overlooked.


def find_table(launch: Launch, name: str | None, *, started: bool | None) -> tuple[Address, ...]:
    """`started` says which kind of table is wanted, or with None that either will do."""
    return pick(run_until_stopped(_search, launch, name, started), name, started)


def pick(
    tables: Sequence[NearbyTable], name: str | None, started: bool | None
) -> tuple[Address, ...]:
    if not tables:
        raise Refusal("nearby_none_found")
    # A table of the wrong kind is dialled all the same, since it says best why it has no seat.
    found = _fitting(tables, name, started) or _fitting(tables, name, None)
    if not found:
        raise Refusal("nearby_name_unknown", text=quote(name), names=_names(tables))
    if name is None and len(set(_names(found))) > 1:
        raise Refusal("nearby_several", names=_names(found))
    # Namesakes are all dialled, and the code tells them apart.
    return tuple(address for table in found for address in table.addresses)


async def _search(launch: Launch, name: str | None, started: bool | None) -> list[NearbyTable]:
    async with open_discovery(launch.options.network.interface) as discovery:

        async def found_within(seconds: float, started: bool | None) -> bool:
            with trio.move_on_after(seconds) as search:
                while not _fitting(tables_among(discovery.nearby), name, started):
                    await discovery.changed.wait()
            return not search.cancelled_caught

        if not await found_within(EXPLAIN_AFTER_SECONDS, started):
            if not discovery.nearby:
                output.warn(launch.words.say("nearby_still_looking"))
            await found_within(SEARCH_SECONDS - EXPLAIN_AFTER_SECONDS, None)
        first_seen = discovery.nearby
        await trio.sleep(SETTLE_SECONDS)
        # A host whose addresses change says goodbye, and is back a moment later.
        nearby, trouble = tuple(dict.fromkeys((*discovery.nearby, *first_seen))), discovery.trouble
        if not nearby and trouble and trouble.code != "mdns_port_held":
            raise trouble
        return tables_among(nearby)


def _fitting(
    tables: Sequence[NearbyTable], name: str | None, started: bool | None
) -> list[NearbyTable]:
    return [
        table
        for table in tables
        if started in (None, table.advert.started)
        and (name is None or _folded(name) in map(_folded, table.names))
    ]


def _folded(name: str) -> str:
    return plain(name).casefold()


def _names(tables: Sequence[NearbyTable]) -> list[str]:
    return [table.names[0] for table in tables]
