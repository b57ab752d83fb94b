"""`hand-p2p doctor`."""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from hand_cli import output
from hand_cli.commands.flags import Json, WordsFlags, usage
from hand_cli.present.words import Words
from hand_p2p.peer.addresses import parse_address

if TYPE_CHECKING:
    from hand_cli.nearby.doctor import Finding


def doctor(
    words: WordsFlags,
    at: Annotated[
        list[str] | None,
        Option(metavar="HOST:PORT", help="Also try the address on a host's screen."),
    ] = None,
    interface: Annotated[
        str | None, Option(metavar="ADDRESS", help="Use only this address of yours.")
    ] = None,
    no_mdns: Annotated[bool, Option("--no-mdns", help="Leave out the multicast checks.")] = False,
    json: Json = False,
) -> None:
    """Find out why friends cannot see each other. It tells the most while one of them hosts.

    \b
    hand-p2p doctor
    hand-p2p doctor --at 192.168.1.20:41234
    """
    import trio

    from hand_cli.nearby.doctor import examine, report

    with usage():
        addresses = [parse_address(text) for text in at or ()]
    if not json:
        output.show(words.say("doctor_looking"))
    findings = trio.run(examine, interface, not no_mdns, addresses)
    ok = all(finding.status != "problem" for finding in findings)
    if json:
        output.show_json({"ok": ok, "findings": [_as_json(each, words) for each in findings]})
    else:
        output.show(*report(findings, words))
    if not ok:
        raise Exit(1)


def _as_json(finding: "Finding", words: Words) -> dict[str, object]:
    from hand_cli.nearby.doctor import advice_of, message_of

    return {
        "check": finding.check,
        "status": finding.status,
        "code": finding.code,
        "facts": finding.facts,
        "message": message_of(finding, words),
        "advice": advice_of(finding, words),
    }
