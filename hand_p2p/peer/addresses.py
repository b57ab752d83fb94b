"""Addresses: as people type them, and which of them may be dialled."""

import ipaddress
import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

from msgspec import Struct

from hand_p2p.rules.refusal import Refusal, Unreadable
from hand_p2p.rules.typed import plain

Address = tuple[str, int]  # A host, with its "%scope" if it is link-local, and a port.
Ip = IPv4Address | IPv6Address

PORT_MAX = 65535
ADDRESSES_MAX = 8  # That one computer gives out as its own.

# What Linux, macOS and Windows call the adapters that seldom lead to the friend next to you.
# On Windows the name is the description of the driver.
_VPN = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec|zt)|vpn|tailscale|wireguard|zerotier|nordlynx|warp"
    r"|wintun|anyconnect|pangp|fortinet|hamachi",
    re.I,
)
_VIRTUAL = re.compile(
    r"^(br-|veth|virbr|vmnet|lx[cd]br|bridge\d|cni|awdl|llw|anpi)|docker|podman|vbox|vmware|hyper-v"
    r"|virtual|bluetooth|npcap",
    re.I,
)
# Home routers and an iPhone's hotspot. VPNs keep out of them, to avoid a clash.
_HOMES = (IPv4Network("192.168.0.0/16"), IPv4Network("172.20.10.0/28"))
_SHARED = IPv4Network("100.64.0.0/10")  # Where Tailscale and its like put their members.
_TRANSLATED = IPv4Network("192.0.0.0/29")  # A computer's own, on a network with only IPv6.
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.){0,8}[a-z][a-z0-9_-]{0,62}\.?", re.I)


class Interface(Struct, frozen=True):
    """One address of one of this computer's adapters."""

    name: str
    index: int
    ip: Ip
    network: IPv4Network | IPv6Network

    @classmethod
    def listed(
        cls, name: str, index: int | None, address: str | tuple[str, int, int], prefix: int
    ) -> "Interface":
        """As the system lists it, where an IPv6 address comes with its flow and scope."""
        ip = ipaddress.ip_address(address if isinstance(address, str) else address[0])
        prefix = min(prefix, ip.max_prefixlen)  # Windows says 255 for "unknown".
        return cls(name, index or 0, ip, ipaddress.ip_network((ip, prefix), strict=False))

    @property
    def vpn(self) -> bool:
        return bool(_VPN.search(self.name))

    @property
    def is_reachable(self) -> bool:
        return self.ip not in _TRANSLATED

    @property
    def virtual(self) -> bool:
        return self.vpn or bool(_VIRTUAL.search(self.name))

    @property
    def rank(self) -> tuple[bool, bool, bool, int, tuple[bool, bool], str]:
        """Lowest for the one that is likeliest to reach a friend.

        The default route is no guide: a VPN takes it, and a hotspot may have none.
        """
        ip = self.ip
        # An adapter that shares this computer's connection gives it the router's address.
        is_router = ip.packed[-1] == 1
        unusual = (is_router, all(ip not in home for home in _HOMES))
        return ip.is_loopback, self.virtual, ip.is_link_local, ip.version, unusual, str(ip)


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


def is_local(host: str, ours: Sequence[Interface]) -> bool:
    """An address that someone else gave is dialled only if it cannot lead out to the internet."""
    ip = as_ip(host)
    if ip is None or ip.is_multicast or ip.is_unspecified:
        return False
    return not ip.is_global or any(ip in each.network for each in ours)


def outward(interface: str | None, ours: Sequence[Interface]) -> list[str]:
    """Where friends may find us, likeliest first. Loopback only when there is nothing else."""
    if interface is not None:
        return [interface.partition("%")[0]]
    private = [each for each in ours if not (each.ip.is_loopback or each.ip.is_global)]
    hosts = [str(each.ip) for each in private]
    return list(dict.fromkeys([*hosts[:1], *on_vpn(private)[:1], *hosts])) or ["127.0.0.1"]


def on_vpn(ours: Sequence[Interface]) -> list[str]:
    """Where a friend who is far away may reach us."""
    far = (each.ip for each in ours if each.vpn or (each.ip in _SHARED and each != ours[0]))
    return [str(ip) for ip in far if not (ip.is_global or ip.is_link_local)]


def may_call(caller: str, ours: str) -> bool:
    """A public address of ours, which is always IPv6, answers its own network alone."""
    theirs, own = as_ip(caller), as_ip(ours)
    assert theirs is not None and own is not None
    return not own.is_global or theirs.packed[:8] == own.packed[:8]


def for_phones(interface: str | None, ours: Sequence[Interface]) -> list[str]:
    """Every address that a phone's browser might reach, likeliest first. No adapter's name tells
    for sure which leads to the Wi-Fi."""
    if interface is not None:
        return outward(interface, ours)
    usable = [each for each in ours if not each.ip.is_loopback and not needs_scope(str(each.ip))]
    hosts = [host for host in outward(None, usable) if usable and not host.startswith("127.")]
    if any(each.ip.version == 4 and not each.virtual for each in usable):
        return [host for host in hosts if ":" not in host or host in on_vpn(ours)][:ADDRESSES_MAX]
    # On a hotspot with only IPv6 every address is public, and a browser takes no link-local one.
    hotspot = [str(each.ip) for each in usable if each.ip.version == 6 and not each.virtual]
    return list(dict.fromkeys([*hotspot, *hosts]))[:ADDRESSES_MAX]


def why_offline(interface: str | None, ours: Sequence[Interface]) -> Refusal | None:
    if interface is None:
        return Refusal("no_network") if all(each.ip.is_loopback for each in ours) else None
    if all(each.ip != as_ip(interface) for each in ours):
        return Refusal("interface_not_ours", address=interface)
    return None


def multicast_versions(ours: Sequence[Interface], platform: str) -> tuple[int, ...]:
    """The versions of IP to use for mDNS."""
    versions = [each.ip.version for each in ours if not each.ip.is_loopback]
    if 6 not in versions:
        return (4,)
    # On macOS and the BSDs, one socket cannot join a group of each kind.
    return (4, 6) if platform in ("linux", "win32") else (versions[0],)


def needs_scope(host: str) -> bool:
    ip = as_ip(host)
    return ip is not None and ip.version == 6 and ip.is_link_local


def with_scopes(address: Address, ours: Sequence[Interface]) -> list[Address]:
    """A link-local address does not say which link, and its owner's scope means nothing here."""
    host, port = address
    if not needs_scope(host):
        return [address]
    links = [each for each in ours if needs_scope(str(each.ip)) and not each.name.startswith("lo")]
    # A Mac has a dozen that lead nowhere, and each would take a socket.
    scopes = {each.index for each in [each for each in links if not each.virtual] or links}
    return [(f"{as_ip(host)}%{scope}", port) for scope in sorted(scopes)]
