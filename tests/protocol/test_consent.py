"""Each row of the tables in PROTOCOL.md that say what a computer signs and follows."""

import pytest
from msgspec.structs import replace

from hand_protocol.crypto.secret import Secret
from hand_protocol.log.roster import Holder, Reseat
from hand_protocol.reseat.consent import OwnPosition, Parting, Proposed, Removal, decide
from hand_protocol.sync.messages import Wish

SECRETS = sorted((Secret(bytes([n]) * 32) for n in range(6)), key=lambda secret: secret.key)
FIRST, US, B, C, D, STRANGER = (secret.key for secret in SECRETS)
_, ALI, MONA, OMAR, _, NEWCOMER = (
    Holder.run_by(secret, name, "person") for secret, name in zip(SECRETS, "FABCDN", strict=True)
)
OMARS_PHONE = Holder.run_by(SECRETS[3], "Huda", "phone", b"p")
MONAS_PHONE = Holder.run_by(SECRETS[2], "Sami", "phone", b"p")


def bot(name, run_by=2):
    return Holder.run_by(SECRETS[run_by], name, "bot", name.encode(), "normal")


def position(table=(US, B, C, D), companions=(), drop=(), **others):
    usual = {"wish": Wish(tuple(drop)), "claims": (), "following": "when_told"}
    return OwnPosition(
        computer=US, table=frozenset(table), companions=frozenset(companions), **usual | others
    )


def proposed(before, after, *, stop=False, takes_players=False, silent=()):
    """Mona proposes it."""
    reseat = Reseat((1, before.index(MONA)), after, stop)
    return Proposed(before, reseat, takes_players, frozenset(silent))


THREE, WITH_BOT = (ALI, MONA, OMAR), (ALI, MONA, bot("C"))
DROPPING, CLOSING = position(drop=[(C, True)]), position(drop=[(C, False)])
WELCOMING, UNSEATED = position(claims=((2, NEWCOMER),)), position([B, C], claims=((0, ALI),))
BACK = ((bot("A"), MONA, OMAR), THREE)
PROPOSALS = {
    "nothing changes": (position(), proposed(THREE, THREE), "sign"),
    "a bot for a computer that we drop": (DROPPING, proposed(THREE, WITH_BOT), "sign"),
    "a bot for one that we do not": (position(), proposed(THREE, WITH_BOT), "refuse"),
    "a bot with another name": (DROPPING, proposed(THREE, (ALI, MONA, bot("X"))), "refuse"),
    "a bot that another runs": (DROPPING, proposed(THREE, (ALI, MONA, bot("C", 4))), "refuse"),
    "closed as we wish": (CLOSING, proposed(THREE, (ALI, MONA, OMAR.closed())), "sign"),
    "closed where we want a bot": (DROPPING, proposed(THREE, (ALI, MONA, OMAR.closed())), "refuse"),
    "a bot where we want it closed": (CLOSING, proposed(THREE, WITH_BOT), "refuse"),
    "only some of a computer's seats": (
        DROPPING,
        proposed((*THREE, OMARS_PHONE), (*THREE, bot("Huda"))),
        "refuse",
    ),
    "one that sat down after our head and went quiet": (
        position([US, B]),
        proposed(THREE, WITH_BOT, takes_players=True, silent=[C]),
        "sign",
    ),
    "the same after a deal": (position([US, B]), proposed(THREE, WITH_BOT, silent=[C]), "refuse"),
    "a newcomer whom we welcome": (
        WELCOMING,
        proposed(WITH_BOT, (ALI, MONA, NEWCOMER), takes_players=True),
        "sign",
    ),
    "the same in mid-round": (WELCOMING, proposed(WITH_BOT, (ALI, MONA, NEWCOMER)), "refuse"),
    "the same in a person's seat": (
        WELCOMING,
        proposed(THREE, (ALI, MONA, NEWCOMER), takes_players=True),
        "refuse",
    ),
    "a newcomer whom we do not": (
        position(),
        proposed(WITH_BOT, (ALI, MONA, NEWCOMER), takes_players=True),
        "refuse",
    ),
    "a computer's bot for its own phone": (
        position(claims=((2, bot("Sami")),)),
        proposed((ALI, MONA, MONAS_PHONE), (ALI, MONA, bot("Sami")), takes_players=True),
        "sign",
    ),
    "an end that we wish": (
        position(wish=Wish(stop=True)),
        proposed(THREE, THREE, stop=True),
        "sign",
    ),
    "an end that we do not": (position(), proposed(THREE, THREE, stop=True), "refuse"),
    "the seat that we ask for": (UNSEATED, proposed(*BACK, takes_players=True), "sign"),
    "that seat in mid-round": (UNSEATED, proposed(*BACK), "refuse"),
    "that seat and an end": (UNSEATED, proposed(*BACK, takes_players=True, stop=True), "refuse"),
    "a seat that we do not ask for": (
        replace(UNSEATED, claims=((2, ALI),)),
        proposed(*BACK, takes_players=True),
        "refuse",
    ),
}


def removal(*signers, played_on=False, costs_us=False, is_chosen=False):
    return Removal(
        signers=frozenset(signers), played_on=played_on, costs_us=costs_us, is_chosen=is_chosen
    )


RULE, FREE, OUT = {"following": "by_rule"}, {"following": "if_free"}, [B, C, D]
REMOVALS = {
    "a signer played on": (position(**RULE), removal(B, played_on=True, is_chosen=True), "refuse"),
    "no signer is of our table": (position(**RULE), removal(STRANGER), "refuse"),
    "our people chose it": (position(companions=[C]), removal(B, is_chosen=True), "follow"),
    "no seat, free, as many as stay": (position(OUT, companions=[C]), removal(B), "follow"),
    "no seat, free, fewer than stay": (position(OUT, companions=[C, D]), removal(B), "refuse"),
    "no seat, costly, convincing": (position(OUT), removal(B, costs_us=True), "ask"),
    "no seat, costly, unconvincing": (position(OUT, [C]), removal(B, costs_us=True), "refuse"),
    "a person sits here": (position(), removal(B, C, D), "ask"),
    "just resumed, and free": (position(**FREE), removal(B), "follow"),
    "just resumed, and costly": (position(**FREE), removal(B, costs_us=True), "ask"),
    "by rule, with nobody left": (position(**RULE), removal(B, costs_us=True), "follow"),
    "by rule, outnumbered": (
        position([US, FIRST, B, C, D], [D], **RULE),
        removal(FIRST, B, C),
        "follow",
    ),
    "by rule, not outnumbered": (position(companions=[D], **RULE), removal(B, C), "ask"),
    "by rule, by one whom we drop": (position(drop=[(B, True)], **RULE), removal(B), "ask"),
}


def parting(there, here, **facts):
    usual = {"played_on": False, "costs_us": True, "is_chosen": False}
    return Parting(there=frozenset(there), here=frozenset(here), **usual | facts)


PARTINGS = {
    "a signer played on": (
        position(),
        parting([B], [US], played_on=True, is_chosen=True),
        "refuse",
    ),
    "nobody sits there": (position(), parting([], [US], is_chosen=True), "refuse"),
    "our people chose it": (position(), parting([B], [US, C], is_chosen=True), "follow"),
    "no seat, and no more there": (position(OUT), parting([B], [C], costs_us=False), "refuse"),
    "no seat, more there, free": (position(OUT), parting([B, D], [C], costs_us=False), "follow"),
    "no seat, more there, costly": (position(OUT), parting([B, D], [C]), "ask"),
    "by rule, more there": (position(**RULE), parting([B, C], [US]), "follow"),
    "by rule, as many, theirs first": (position(**RULE), parting([FIRST], [US]), "follow"),
    "by rule, as many, ours first": (position(**RULE), parting([B], [US]), "ask"),
    "a person sits here, more there": (position(), parting([B, C, D], [US]), "ask"),
    "just resumed, as many there": (position(**FREE), parting([FIRST], [US]), "ask"),
    "fewer there": (position(**RULE), parting([B], [US, C]), "refuse"),
}
ROWS = {
    f"{table}: {row}": case
    for table, rows in {"proposal": PROPOSALS, "removal": REMOVALS, "parting": PARTINGS}.items()
    for row, case in rows.items()
}


@pytest.mark.parametrize(("own", "change", "verdict"), ROWS.values(), ids=ROWS)
def test_a_row_gives_its_verdict(own, change, verdict):
    assert decide(own, change) == verdict
