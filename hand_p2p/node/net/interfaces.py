"""This computer's own addresses, and others' as a socket can dial them."""

import errno
import socket
from contextlib import suppress

import ifaddr

from hand_p2p.peer import addresses
from hand_p2p.peer.addresses import Address, Interface

MDNS_GROUP = ("224.0.0.251", 5353)

_adapters: list[ifaddr.Adapter] = []


def interfaces() -> list[Interface]:
    """Every address that works now, with the likeliest to reach a friend first."""
    with suppress(OSError):  # Asking takes a descriptor, and there may be none to spare just now.
        _adapters[:] = ifaddr.get_adapters()
    found = [
        Interface.listed(adapter.nice_name, adapter.index, entry.ip, entry.network_prefix)
        for adapter in list(_adapters)
        for entry in adapter.ips
    ]
    working = (each for each in found if each.is_reachable and _works(each))
    return sorted(working, key=lambda interface: interface.rank)


def own_addresses(interface: str | None) -> list[str]:
    return addresses.outward(interface, interfaces())


def dialable(address: Address) -> list[Address]:
    return addresses.with_scopes(address, interfaces() if addresses.needs_scope(address[0]) else ())


def _works(interface: Interface) -> bool:
    """A new IPv6 address is listed before it can be used, and an IPv4 one after its link is down.

    Nothing is sent: connecting a datagram socket only looks for a route.
    """
    ip = interface.ip
    family = socket.AF_INET if ip.version == 4 else socket.AF_INET6
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            if ip.version == 6:
                probe.bind((str(ip), 0, 0, interface.index if ip.is_link_local else 0))
            else:
                probe.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, ip.packed)
                probe.connect(MDNS_GROUP)
    except OSError as error:
        return error.errno not in (errno.EADDRNOTAVAIL, errno.ENETUNREACH, errno.ENETDOWN)
    return True
