"""What everyone at the table can see. Live play, watching and replays all draw this."""

from collections.abc import Sequence

from msgspec import Struct

from hand_cli.present.narration import tell_turn
from hand_cli.present.score_sheet import ScoreSheet
from hand_cli.present.words import Words
from hand_p2p.game.players import Player
from hand_p2p.rules.cards import JOKER, Card
from hand_p2p.rules.melds import Meld, stands_for
from hand_p2p.rules.turn import Turn
from hand_p2p.rules.view import View

STORY_TURNS = 15


class Company(Struct, frozen=True):
    """Who is at the table, and who is looking."""

    players: Sequence[Player | None]
    sheet: ScoreSheet
    viewer: int | None
    missing: tuple[int, ...] = ()


def board(
    company: Company,
    view: View | None,
    words: Words,
    *,
    draft: Turn | None = None,
    live: bool = True,
) -> dict[str, object]:
    """`draft` is the viewer's unsent turn. `live` is false once nobody is to move."""
    seats = [_seat(company, view, seat, draft, words) for seat in range(len(company.players))]
    if view is None:
        empty = {"melds": [], "fire": [], "stock": 0, "turns": 0, "story": []}
        return {
            "deal": "",
            "viewer": company.viewer,
            "seats": seats,
            "turn": None,
            "last": None,
        } | empty
    melds = draft.melds if draft else view.melds
    last = view.history[-1] if view.history else None
    story = [
        {
            "seat": turn.seat,
            "text": tell_turn(turn, _name(company, turn.seat, words), words, first=not at),
        }
        for at, turn in list(enumerate(view.history))[-STORY_TURNS:]
    ]
    return {
        "deal": f"{view.round} {view.dealer}",
        "viewer": company.viewer,
        "seats": seats,
        "turn": view.turn if live else None,
        "minimum": view.minimum,
        "melds": [
            {
                "cards": meld.cards,
                "stands_for": meanings(meld),
                "owner": view.owners[number] if number < len(view.owners) else view.turn,
                "fresh": view.melds[number : number + 1] != (meld,),
            }
            for number, meld in enumerate(melds)
        ],
        "fire": view.fire[:-1] if draft and draft.taken else view.fire,
        "stock": view.stock,
        "turns": len(view.history),
        "last": last and {"seat": last.seat, "taken": last.taken},
        "story": story,
    }


def meanings(meld: Meld) -> list[tuple[Card, ...]]:
    """For each card, what it stands for: nothing, one card, or any of a set's missing suits."""
    wanted = stands_for(meld)
    in_order = iter(wanted)
    return [
        () if card != JOKER else wanted if meld.kind == "set" else (next(in_order),)
        for card in meld.cards
    ]


def portrait(
    player: Player, name: str, players: Sequence[Player | None], words: Words
) -> dict[str, object]:
    note = words.say(f"level_{player.level}") if player.kind == "bot" else ""
    if player.kind == "phone":
        server = players[player.served_by] if 0 <= player.served_by < len(players) else None
        note = words.say("browser_keys_with", name=server.name if server else "?")
    return {"name": name, "kind": player.kind, "note": note}


def _seat(
    company: Company, view: View | None, seat: int, draft: Turn | None, words: Words
) -> dict[str, object]:
    player, sheet = company.players[seat], company.sheet
    assert player is not None
    drafting = draft if seat == company.viewer else None
    return portrait(player, sheet.names[seat], company.players, words) | {
        "count": len(drafting.hand) if drafting else view.counts[seat] if view else 0,
        "opened": bool(view and view.opened[seat]),
        "score": sheet.totals[seat],
        "points": sheet.points and sheet.points[seat],
        "dealer": bool(view and view.dealer == seat),
        "partner": any({seat, company.viewer} == set(team.seats) for team in sheet.teams),
        "missing": seat in company.missing,
    }


def _name(company: Company, seat: int, words: Words) -> str:
    return words.say("you") if seat == company.viewer else company.sheet.names[seat]
