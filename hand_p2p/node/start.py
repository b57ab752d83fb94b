"""The ways to start a node. Each yields a `Sitting` or raises a `Refusal`.

Leaving the block pauses the game. The node serves the others until then, after the end too.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, closing
from pathlib import Path

from msgspec.structs import replace

from hand_p2p.node.gathering import Party, player_name, ticket_for
from hand_p2p.node.hosting import Hosting, lay_table
from hand_p2p.node.net.dial import visit
from hand_p2p.node.net.listener import draw_code
from hand_p2p.node.playing import begin, take_up
from hand_p2p.node.premises import open_premises
from hand_p2p.node.sitting import Sitting
from hand_p2p.node.store.game_files import GameFiles
from hand_p2p.node.store.seat_file import storable
from hand_p2p.node.visiting import Visiting
from hand_p2p.peer.lobby_messages import Arrive, Purpose, Start
from hand_p2p.peer.options import Address, Options, Setup
from hand_p2p.rules.refusal import Refusal
from hand_protocol.log.roster import Charter

__all__ = ["Sitting", "host", "join", "resume", "solo", "watch"]


@asynccontextmanager
async def host(options: Options, setup: Setup) -> AsyncIterator[Sitting]:
    party = Party()
    lobby = lay_table(options, setup, party)
    async with open_premises(_named(options), setup.code or draw_code()) as premises:
        premises.nursery.start_soon(Hosting(premises, party, lobby).run)
        yield premises.sitting


@asynccontextmanager
async def solo(options: Options, setup: Setup) -> AsyncIterator[Sitting]:
    party, bots = Party(), max(setup.seats - 1 - len(options.phones), 0)
    lobby = lay_table(options, replace(setup, bots=bots), party)
    start = Start(Charter(lobby.nonce, lobby.holders, lobby.terms), ())
    async with open_premises(_named(options), code="") as premises:
        await begin(premises, ticket_for(premises, party, start, ()))
        yield premises.sitting


def join(
    options: Options, code: str, addresses: Sequence[Address], *, take_seat: bool = False
) -> AbstractAsyncContextManager[Sitting]:
    """With `take_seat`, ask a table that has started for a bot's seat."""
    return _visit(options, code, tuple(addresses), "take-seat" if take_seat else "play")


def watch(
    options: Options, code: str, addresses: Sequence[Address]
) -> AbstractAsyncContextManager[Sitting]:
    return _visit(options, code, tuple(addresses), "watch")


@asynccontextmanager
async def resume(options: Options, log: Path, at: Sequence[Address] = ()) -> AsyncIterator[Sitting]:
    files, steps = GameFiles.reopen(options.home, log)
    ticket = files.ticket = replace(files.ticket, at=storable((*at, *files.ticket.at)))
    with closing(files):
        tries = files.notes.code_tries
        async with open_premises(_named(options), ticket.code, ticket.port, tries) as premises:
            if files.was_repaired:
                premises.sitting.notice("log", Refusal("log_repaired"))
            await take_up(premises, files, steps, "watch" if ticket.watches else "take-seat")
            yield premises.sitting


@asynccontextmanager
async def _visit(
    options: Options, code: str, addresses: tuple[Address, ...], purpose: Purpose
) -> AsyncIterator[Sitting]:
    party = Party()
    people = () if purpose == "watch" else party.people(options.name, options.phones)
    async with open_premises(_named(options), code) as premises:
        assert premises.door is not None
        arrive, own = Arrive(purpose, people, premises.addresses), premises.door.certificate
        visited = await visit(addresses, premises.door.guard, arrive, own, premises.nursery)
        if isinstance(visited.answer, Start):
            visited.link.close()  # The game makes and mends its own links.
            await begin(premises, ticket_for(premises, party, visited.answer, addresses), purpose)
        else:
            visiting = Visiting(premises, party, visited.answer, visited.link, addresses)
            premises.nursery.start_soon(visiting.run)
        yield premises.sitting


def _named(options: Options) -> Options:
    return replace(options, name=player_name(options.name))
