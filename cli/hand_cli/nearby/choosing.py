"""Which of the tables nearby `join` and `watch` mean, when no address is given."""

from collections.abc import Sequence

import trio

from hand_cli import output
from hand_cli.launch import Launch, run_until_stopped
from hand_cli.nearby.searching import EXPLAIN_AFTER_SECONDS, search
from hand_cli.present.home import NearbyTable, Sighting
from hand_p2p.peer.addresses import Address
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.typed import plain, quote
from hand_p2p.tasks import Signal, background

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
    seen, changed = [Sighting()], Signal()

    def note(sighting: Sighting) -> None:
        seen.append(sighting)
        changed.notify()

    async with background() as nursery:
        nursery.start_soon(search, launch.options.network.interface, note)
        await changed.until(lambda: _fitting(seen[-1].tables, name, started) or seen[-1].has_waited)
        if not seen[-1].tables:
            output.warn(launch.words.say("nearby_still_looking"))
        with trio.move_on_after(SEARCH_SECONDS - EXPLAIN_AFTER_SECONDS):
            await changed.until(lambda: _fitting(seen[-1].tables, name, None))
        first = seen[-1]
        await trio.sleep(SETTLE_SECONDS)
    # A host whose addresses change says goodbye, and is back a moment later.
    tables, trouble = list(dict.fromkeys((*seen[-1].tables, *first.tables))), seen[-1].trouble
    if not tables and trouble and trouble.code != "mdns_port_held":
        raise trouble
    return tables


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
