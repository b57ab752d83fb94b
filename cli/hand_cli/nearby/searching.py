"""Looking for the tables on this network, for every front end and command that lists them."""

from collections.abc import Callable, Sequence

import trio

from hand_cli.present.home import Sighting, tables_among
from hand_p2p.node.net.interfaces import dialable
from hand_p2p.peer.addresses import Address

EXPLAIN_AFTER_SECONDS = 4.0
LOOK_SECONDS = 2.0
KNOCK_SECONDS = 2.5  # Long enough for a lost SYN to be sent again.


async def search(interface: str | None, on_change: Callable[[Sighting], object]) -> None:
    """Until cancelled. A table is listed only while it answers a knock, since a host that loses
    power says no goodbye, and its mDNS records last for over an hour."""
    from hand_p2p.node.discovery.search import open_discovery  # zeroconf is slow to import.

    answers: dict[tuple[Address, ...], bool] = {}
    explain_at, shown = trio.current_time() + EXPLAIN_AFTER_SECONDS, Sighting()

    def show() -> None:
        nonlocal shown
        tables = tables_among(node for node in discovery.nearby if answers.get(node.addresses))
        now = Sighting(tables, discovery.trouble, trio.current_time() >= explain_at)
        if now != shown:
            on_change(shown := now)

    async def keep_knocking(addresses: tuple[Address, ...]) -> None:
        while any(node.addresses == addresses for node in discovery.nearby):
            answers[addresses] = await knock(addresses) is None
            show()
            await trio.sleep(LOOK_SECONDS)
        del answers[addresses]

    async with open_discovery(interface) as discovery, trio.open_nursery() as knocks:
        discovery.neighbours.answers = lambda node: answers.get(node.addresses, True)
        while True:
            for addresses in {node.addresses for node in discovery.nearby} - answers.keys():
                answers[addresses] = False
                knocks.start_soon(keep_knocking, addresses)
            show()
            discovery.ask_again()
            with trio.move_on_after(LOOK_SECONDS):
                await discovery.changed.wait()


async def knock(addresses: Sequence[Address]) -> OSError | None:
    """Connect to all at once and hang up. None if any accepts, else the most telling error."""
    errors: list[OSError | None] = [TimeoutError()]

    async def dial(host: str, port: int) -> None:
        try:
            stream = await trio.open_tcp_stream(host, port)
        except OSError as error:
            cause = error.__cause__  # trio wraps the error of each attempt.
            first = cause.exceptions[0] if isinstance(cause, BaseExceptionGroup) else error
            errors.append(first if isinstance(first, OSError) else error)
        else:
            stream.socket.close()
            errors.append(None)
            nursery.cancel_scope.cancel()

    with trio.move_on_after(KNOCK_SECONDS):
        async with trio.open_nursery() as nursery:
            for address in addresses:
                for host, port in dialable(address):
                    nursery.start_soon(dial, host, port)
    return None if None in errors else errors[-1]
