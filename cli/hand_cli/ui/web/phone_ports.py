"""Keeps a port open on each of this computer's addresses, while phones are welcome."""

import trio

from hand_cli.ui.web.app import WebApp
from hand_cli.ui.web.last_port import last_port, note_port
from hand_p2p.node.net.interfaces import interfaces
from hand_p2p.peer.addresses import for_phones, on_vpn

ADDRESS_SECONDS = 1.0  # Between looks at this computer's addresses.


async def serve_phones(app: WebApp) -> None:
    options, server = app.launch.options, app.server
    while True:
        await app.changed.until(lambda: app.venue)
        invitation = app.table and app.table.own_screen.scene.invitation
        node_port = invitation.port if invitation else 0
        port = last_port(options.home, node_port)
        while app.venue:
            before, ours = server.for_phones, interfaces()
            server.vpn_hosts = on_vpn(ours)
            server.open_to_phones(for_phones(options.network.interface, ours), port)
            if server.for_phones != before:
                port = next((port for _, port in server.for_phones), port)
                note_port(options.home, node_port, port)
                app.changed.notify()
            await trio.sleep(ADDRESS_SECONDS)
        server.open_to_phones([], 0)
