"""Why friends cannot see each other: what works from this computer, and what to try."""

import sys
from collections.abc import Sequence
from typing import Any, Literal

import trio
from msgspec import Struct

from hand_cli.nearby.searching import knock
from hand_cli.present.words import Words, phrases
from hand_p2p.node.discovery.search import open_discovery
from hand_p2p.node.net.interfaces import interfaces, own_addresses
from hand_p2p.peer.addresses import Address, format_address
from hand_p2p.peer.messages.advert import Advert, Nearby
from hand_protocol.sync.handshake import LINK_VERSION

LISTEN_SECONDS = 3.0
ECHO_SECONDS = 6.0
ECHO_SERVICE = "_hand-echo._tcp.local."  # Not the tables' service, so that no lobby lists it.

Check = Literal["interfaces", "mdns_port", "multicast", "tables", "address"]
Status = Literal["ok", "warning", "problem"]

_FIREWALL = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
_HOST_FIREWALLS = ("host_firewall", _FIREWALL)


class Finding(Struct, frozen=True):
    check: Check
    status: Status
    code: str
    facts: dict[str, Any] = {}
    advice: tuple[str, ...] = ()


async def examine(interface: str | None, mdns: bool, at: Sequence[Address]) -> list[Finding]:
    """Only tables are dialled: those that announce themselves, and those at these addresses."""
    findings = _examine_interfaces(interface)
    if findings[0].status == "problem":
        return findings
    ours = own_addresses(interface)
    tables: Sequence[Nearby] = ()
    if mdns:
        heard, tables = await _examine_mdns(interface, ours[0])
        findings += heard
    targets = [table.addresses for table in tables] + [(address,) for address in at]
    errors = await _knock_on_all(targets)
    findings += [_judge_table(table, errors[table.addresses], ours) for table in tables]
    if mdns and not at and all(_is_here(table, ours) for table in tables):
        advice = ("host_first", "same_network", "guest_wifi", "by_address", _FIREWALL)
        findings.append(Finding("tables", "warning", "no_tables", advice=advice))
    announced = {table.advert.port for table in tables}
    # The router is blamed only when the fault is not on this computer.
    can_hear = any(each.code in ("echo", "mdns_port_held") for each in findings)
    for address in at:
        unheard = can_hear and address[1] not in announced
        findings.append(_judge_address(address, errors[(address,)], unheard))
    return findings


def _examine_interfaces(interface: str | None) -> list[Finding]:
    usable = [each for each in interfaces() if not each.ip.is_loopback]
    if interface is not None:
        usable = [each for each in interfaces() if str(each.ip) in own_addresses(interface)]
        if not usable:
            return [Finding("interfaces", "problem", "interface_not_ours", {"address": interface})]
    if not usable:
        return [Finding("interfaces", "problem", "no_network")]
    best = usable[0]
    facts = {"address": str(best.ip), "name": best.name, "network": str(best.network)}
    findings = [Finding("interfaces", "ok", "connected", facts)]
    if best.ip.is_global and best.ip.version == 4 and interface is None:
        findings = [Finding("interfaces", "warning", "public_address", facts)]
    elif best.virtual or best.ip.is_link_local or best.ip.is_loopback:
        findings = [Finding("interfaces", "warning", "no_router", facts, ("same_network",))]
    if vpns := sorted({each.name for each in usable if each.vpn}):
        findings.append(Finding("interfaces", "warning", "vpn", {"names": vpns}, ("vpn",)))
    return findings


async def _examine_mdns(
    interface: str | None, likeliest: str
) -> tuple[list[Finding], Sequence[Nearby]]:
    async with open_discovery(interface) as discovery:
        deadline = trio.current_time() + LISTEN_SECONDS
        discovery.ask_again()
        if trouble := discovery.trouble:
            findings = [Finding("mdns_port", "problem", trouble.code, trouble.facts)]
        else:
            findings = [Finding("mdns_port", "ok", "mdns_port_free"), await _echo(likeliest)]
        await trio.sleep_until(deadline)
        return findings, discovery.nearby


async def _echo(address: str) -> Finding:
    """Announce on the real adapter and listen for ourselves, which a firewall here would stop."""
    advert = Advert(table="", name="", variant="classic", seats=0, taken=0, started=False, port=1)
    async with (
        open_discovery(address, service=ECHO_SERVICE) as ear,
        open_discovery(address, service=ECHO_SERVICE) as voice,
    ):
        voice.advertise(advert)
        with trio.move_on_after(ECHO_SECONDS):
            while not any(_is_here(node, [address]) for node in ear.nearby):
                await ear.changed.wait()
            return Finding("multicast", "ok", "echo")
    return Finding("multicast", "problem", "no_echo", advice=(_FIREWALL, "by_address"))


async def _knock_on_all(
    targets: Sequence[tuple[Address, ...]],
) -> dict[tuple[Address, ...], OSError | None]:
    errors = {}

    async def knock_on(target: tuple[Address, ...]) -> None:
        errors[target] = await knock(target)

    async with trio.open_nursery() as nursery:
        for target in targets:
            nursery.start_soon(knock_on, target)
    return errors


def _judge_table(table: Nearby, error: OSError | None, ours: Sequence[str]) -> Finding:
    facts = {"name": table.advert.name, "address": format_address(table.addresses[0])}
    if error:
        return Finding("tables", "problem", "table_silent", facts, (*_HOST_FIREWALLS, "guest_wifi"))
    if table.advert.version != LINK_VERSION:
        return Finding("tables", "problem", "table_version", facts)
    return Finding("tables", "ok", "table_here" if _is_here(table, ours) else "table", facts)


def _judge_address(address: Address, error: OSError | None, unheard: bool) -> Finding:
    facts = {"address": format_address(address)}
    if isinstance(error, ConnectionRefusedError):
        return Finding("address", "problem", "address_closed", facts, _HOST_FIREWALLS)
    if error:
        advice = ("same_network", "guest_wifi", *_HOST_FIREWALLS)
        return Finding("address", "problem", "address_silent", facts, advice)
    if unheard:
        return Finding("address", "warning", "address_unheard", facts, ("by_address",))
    return Finding("address", "ok", "address", facts)


def _is_here(node: Nearby, ours: Sequence[str]) -> bool:
    return all(host in ours for host, _ in node.addresses)


def report(findings: list[Finding], words: Words) -> list[str]:
    lines = [
        f"{words.say(f'doctor_{each.status}')}: {message_of(each, words)}" for each in findings
    ]
    advice = dict.fromkeys(line for each in findings for line in advice_of(each, words))
    if advice:
        lines += ["", words.say("doctor_try")]
        lines += [f"{number}. {line}" for number, line in enumerate(advice, 1)]
    return lines


def message_of(finding: Finding, words: Words) -> str:
    # Trouble that a lobby can meet too is said in the lobby's words.
    own = f"doctor_{finding.code}"
    return words.say(own if own in phrases() else finding.code, **finding.facts)


def advice_of(finding: Finding, words: Words) -> list[str]:
    program = "hand-p2p" if getattr(sys, "frozen", False) else "Python"  # As a firewall lists it.
    return [words.say(f"doctor_try_{key}", program=program) for key in finding.advice]
