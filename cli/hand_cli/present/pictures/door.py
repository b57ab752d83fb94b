"""What a phone may do at a table where it has no seat."""

from msgspec import Struct

from hand_cli.present.seats import names_of
from hand_cli.present.words import Words
from hand_p2p.peer.scene import Scene


class AwaySeat(Struct, frozen=True):
    seat: int
    label: str


class DoorPicture(Struct, frozen=True):
    title: str
    players: str
    sit: str  # The way to a seat, or empty if there is none.
    about: str
    claims: list[AwaySeat]
    notice: str


def door_picture(owners: Scene, notice: str, words: Words, *, is_shared: bool) -> DoorPicture:
    """`owners` is the scene of the computer's owner, of which only the seats are used."""
    names = names_of(owners.players, words)
    ours = [seat for seat, p in enumerate(owners.players) if p and p.served_by == owners.seat]
    seated = [names[at] for at, p in enumerate(owners.players) if p and at not in owners.kept]
    sit, about = _way_to_a_seat(owners, ours)
    return DoorPicture(
        title=words.say(f"variant_{owners.sheet.rules.variant}"),
        players=words.say("door_players", names=seated),
        sit=sit and words.say(sit),
        about=about and words.say(about),
        claims=[
            AwaySeat(seat, words.say("door_claim", name=names[seat]))
            for seat in ours
            if seat in owners.away and (is_shared or seat != owners.seat)
        ],
        notice=notice,
    )


def _way_to_a_seat(owners: Scene, ours: list[int]) -> tuple[str, str]:
    has_bot = any(player and player.kind == "bot" for player in owners.players)
    if owners.seat is None:
        return "", "door_only_watching"
    if owners.phase == "lobby":
        if None in owners.players or set(ours) & set(owners.kept):
            return "door_sit", ""
        return ("door_take_bots_seat", "") if has_bot else ("", "door_full")
    if owners.phase == "playing" and (has_bot or set(ours) & set(owners.gone)):
        return "door_ask_for_seat", "door_between_rounds"
    return "", "door_next_game"
