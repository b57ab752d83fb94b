from types import SimpleNamespace

import trio

from hand_cli.nearby import choosing as finding
from hand_cli.present.home import Sighting, tables_among
from hand_p2p.peer.messages.advert import Advert, Nearby
from hand_p2p.peer.options import Network


async def test_a_table_that_blinks_out_while_the_search_settles_is_still_dialled(
    monkeypatch, autojump_clock
):
    ali = Nearby(Advert("ab", "Ali", "classic", 2, 1, False, 4000), (("127.0.0.1", 4000),))

    async def search(interface, on_change):
        on_change(Sighting(tables_among([ali])))
        await trio.sleep(finding.SETTLE_SECONDS / 2)
        on_change(Sighting())

    monkeypatch.setattr(finding, "search", search)
    launch = SimpleNamespace(options=SimpleNamespace(network=Network()))
    (table,) = await finding._search(launch, None, False)
    assert table.addresses == ali.addresses
