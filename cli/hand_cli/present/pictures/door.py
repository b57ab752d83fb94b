"""What a phone may do at a table where it has no seat."""

from msgspec import Struct

from hand_cli.present.seat.queue import queue_lines
from hand_cli.present.seats import names_of
from hand_cli.present.words import Words
from hand_p2p.peer.scene import Scene


class Claim(Struct, frozen=True):
    """The way back to a seat that someone has already."""

    name: str
    label: str
    pin_label: str
    may_ask_others: bool  # For the seat, without its PIN.


class DoorPicture(Struct, frozen=True):
    title: str
    players: str
    queue: list[str]
    sit: str
    about: str
    claims: list[Claim]
    notices: list[str]


def door_picture(scene: Scene, words: Words) -> DoorPicture:
    names = names_of(scene.players, words)
    seated = [names[at] for at, p in enumerate(scene.players) if p and at not in scene.kept]
    sit, about = _way_to_a_seat(scene)
    return DoorPicture(
        title=words.say(f"variant_{scene.sheet.rules.variant}"),
        players=words.say("door_players", names=seated),
        queue=queue_lines(scene, words),
        sit=words.say(sit),
        about=about and words.say(about),
        claims=[
            Claim(
                each.name,
                words.say("door_claim", name=each.name),
                words.say("pin_yours" if each.has_pin else "pin_choose"),
                may_ask_others=each.has_pin,
            )
            for each in scene.on_phones
        ],
        notices=list(map(words.error, scene.notices)),
    )


def _way_to_a_seat(scene: Scene) -> tuple[str, str]:
    if scene.phase != "lobby":
        return "door_ask_for_seat", "door_started"
    if None in scene.players or scene.kept:
        return "door_sit", ""
    has_bot = any(player and player.kind == "bot" for player in scene.players)
    return ("door_take_bots_seat", "") if has_bot else ("door_wait", "door_full")
