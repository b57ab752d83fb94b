from contextlib import asynccontextmanager
from types import SimpleNamespace

import trio

from hand_cli import finding
from hand_p2p.peer.advert import Advert, Nearby
from hand_p2p.peer.options import Network


async def test_a_table_that_blinks_out_while_the_search_settles_is_still_dialled(
    monkeypatch, nursery, autojump_clock
):
    ali = Nearby(Advert("ab", "Ali", "classic", 2, 1, False, 4000), (("127.0.0.1", 4000),))
    discovery = SimpleNamespace(nearby=(ali,), trouble=None)

    async def say_goodbye():
        await trio.sleep(finding.SETTLE_SECONDS / 2)
        discovery.nearby = ()

    @asynccontextmanager
    async def open_discovery(interface):
        nursery.start_soon(say_goodbye)
        yield discovery

    monkeypatch.setattr(finding, "open_discovery", open_discovery)
    launch = SimpleNamespace(options=SimpleNamespace(network=Network()))
    (table,) = await finding._search(launch, None, False)
    assert (discovery.nearby, table.addresses) == ((), ali.addresses)
