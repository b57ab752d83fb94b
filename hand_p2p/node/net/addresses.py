"""Addresses: as people type them, as this computer has them, and as a socket can dial them."""

import errno
import ipaddress
import re
import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

import ifaddr
from msgspec import Struct

from hand_p2p.peer.options import Address
from hand_p2p.rules.refusal import Unreadable
from hand_p2p.rules.typed import plain

Ip = IPv4Address | IPv6Address

MDNS_GROUP = ("224.0.0.251", 5353)
PORT_MAX = 65535

# What Linux, macOS and Windows call the adapters that seldom lead to the friend next to you.
_VPN = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt)|vpn|tailscale|wireguard|zerotier|nordlynx|warp", re.I
)
_VIRTUAL = re.compile(
    r"^(br-|veth|virbr|vmnet|lx[cd]br|cni|awdl|llw)|docker|podman|vbox|virtualbox|vmware|hyper-v",
    re.I,
)
_HOME_ROUTERS = IPv4Network("192.168.0.0/16")  # VPNs keep out of it, to avoid a clash.
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.){0,8}[a-z][a-z0-9_-]{0,62}\.?", re.I)


class Interface(Struct, frozen=True):
    """One address of one of this computer's adapters."""

    name: str
    index: int
    ip: Ip
    network: IPv4Network | IPv6Network

    @property
    def vpn(self) -> bool:
        return bool(_VPN.search(self.name))

    @property
    def virtual(self) -> bool:
        return self.vpn or bool(_VIRTUAL.search(self.name))


def parse_address(text: str) -> Address:
    """HOST:PORT, where HOST is a name or an IP address, with or without brackets."""
    host, _, port = plain(text).replace("٫", ".").rpartition(":")
    host, port = host.strip().removeprefix("[").removesuffix("]"), port.strip()
    if not (
        (as_ip(host) or _HOST_NAME.fullmatch(host))
        and re.fullmatch(r"[0-9]{1,5}", port)
        and 0 < int(port) <= PORT_MAX
    ):
        raise Unreadable("bad_address", text=text[:80])
    return host, int(port)


def format_address(address: Address) -> str:
    host, port = address
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def as_ip(host: str) -> Ip | None:
    """The IP address that this spells, without its scope. None for a name."""
    try:
        return ipaddress.ip_address(host.partition("%")[0])
    except ValueError:
        return None


def interfaces() -> list[Interface]:
    """Every address that works now, with the likeliest to reach a friend first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            ip = ipaddress.ip_address(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            network = ipaddress.ip_network((ip, entry.network_prefix), strict=False)
            found.append(Interface(adapter.nice_name, adapter.index or 0, ip, network))
    return sorted(filter(_works, found), key=_unlikeliness)


def own_addresses(interface: str | None) -> list[str]:
    """Where friends may find us, likeliest first. Loopback only when there is nothing else."""
    if interface is not None:
        return [interface.partition("%")[0]]
    outward = (str(each.ip) for each in interfaces() if not each.ip.is_loopback)
    return list(dict.fromkeys(outward)) or ["127.0.0.1"]


def dialable(address: Address) -> list[Address]:
    """A link-local address does not say which link, and its owner's scope means nothing here."""
    host, port = address
    ip = as_ip(host)
    if ip is None or not _needs_scope(ip):
        return [address]
    scopes = {each.index for each in interfaces() if _needs_scope(each.ip)}
    return [(f"{ip}%{scope}", port) for scope in sorted(scopes)]


def is_local(ip: Ip, ours: Sequence[Interface]) -> bool:
    """A stranger's word must not send us dialling out to the internet."""
    if ip.is_multicast or ip.is_unspecified:
        return False
    return not ip.is_global or any(ip in each.network for each in ours)


def _needs_scope(ip: Ip) -> bool:
    return ip.version == 6 and ip.is_link_local


def _unlikeliness(interface: Interface) -> tuple[bool, bool, bool, int, bool, str]:
    # The default route is no guide: a VPN takes it, and a hotspot may have none.
    ip = interface.ip
    unusual = ip not in _HOME_ROUTERS
    return ip.is_loopback, interface.virtual, ip.is_link_local, ip.version, unusual, str(ip)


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
