"""From the end of one game to the lobby of the next, with everyone still seated."""

from hand_p2p.game.terms import Terms
from hand_p2p.peer.addresses import Address
from hand_p2p.peer.host_terms import HostTerms
from hand_p2p.peer.lobby.guest import Joining
from hand_p2p.peer.lobby.host import HostLobby
from hand_p2p.peer.lobby.party import Party, Rematch
from hand_p2p.peer.lobby.seats import Lobby
from hand_p2p.peer.play.company import Company
from hand_p2p.peer.play.match import Match
from hand_p2p.peer.play.notes import Ballot, PersonNote
from hand_p2p.peer.stage import Context, Stage
from hand_protocol.crypto.secret import Key

_AGAIN = Ballot("again", "yes")


def next_host(match: Match, company: Company) -> Key | None:
    """The computer whose lobby we go to, once everyone who is present wants to play again."""
    if not match.is_over or not company.can_regroup:
        return None
    notes, own_key = company.notes.current(), match.replica.secret.key
    ours = notes[own_key].people if own_key in notes else ()
    if any(map(_holds_back, ours)):
        return None
    if opened := company.notes.lobby_codes():
        return next(iter(opened))
    people = [person for note in notes.values() for person in note.people]
    if any(map(_holds_back, people)) or not any(_AGAIN in person.ballots for person in people):
        return None
    first = max(notes, key=lambda key: notes[key].was_host)
    return first if first == own_key else None


def open_lobby(context: Context, match: Match, company: Company) -> Stage:
    """The same game, with the same bots, and each person's seat kept for them."""
    chain, party = match.chain, _party(context, match, company)
    terms = Terms(chain.fold.terms.rules, chain.fold.terms.hints)
    host_terms = HostTerms.in_nonce(chain.charter.nonce)
    lobby = Lobby.open(context.random_bytes(32), terms, len(chain.roster), host_terms)
    asked = match.replica.agreement.requests(chain).values()
    places = {
        holder.name: seat for claims in asked for seat, holder in claims if holder.kind != "bot"
    }
    places |= {h.name: seat for seat, h in enumerate(chain.roster) if h.kind in ("person", "phone")}
    for holder in party.people():
        lobby = lobby.sit(holder, places.get(holder.name))
    for seat, (bot, first) in enumerate(zip(chain.roster, chain.charter.roster, strict=True)):
        is_free = seat not in places.values() and lobby.at(seat) is None
        if bot.kind == first.kind == "bot" and is_free:
            lobby = lobby.sit(party.bot(bot.name, bot.level), seat)
    return HostLobby(context, party, lobby, places)


def go_to_lobby(
    context: Context, match: Match, company: Company, at: tuple[Address, ...], *, watches: bool
) -> Stage:
    code = next(iter(company.notes.lobby_codes().values()))
    return Joining(
        context, _party(context, match, company), "watch" if watches else "play", at, code
    )


def _party(context: Context, match: Match, company: Company) -> Party:
    names = {h.salt: h.name for h in company.holders if h.salt in company.salts}
    names |= company.newcomers
    ready = frozenset(salt for salt in names if _AGAIN in company.ballots.of(salt))
    return Party(context, Rematch(match.chain.charter, names, ready))


def _holds_back(person: PersonNote) -> bool:
    return person.state == "here" and not person.bot and _AGAIN not in person.ballots
