"""Who waits for a seat, and what each of them has been told."""

from hand_cli.present.words import Words
from hand_p2p.peer.scene import Scene


def queue_lines(scene: Scene, words: Words) -> list[str]:
    if scene.seat_names and scene.free_seats:
        return [words.say("queue_choosing", name=each.name) for each in scene.queue]
    return [words.say(f"queue_{each.state}", name=each.name) for each in scene.queue]


def own_wait(scene: Scene, words: Words) -> str:
    """Empty unless this screen waits for a seat."""
    if scene.own_place is not None:
        return words.say(f"status_queue_{scene.own_place.state}")
    if scene.asks_for is None:
        return ""
    name, number = scene.asks_for
    polls = (p for p in scene.polls if (p.about, p.motion.serial) == ("handover", number))
    poll = next(polls, None)
    state = "asked" if poll is None else "refused" if poll.who_said("no") else "asked"
    state = "agreed" if poll and poll.outcome else state
    return words.say(f"status_handover_{state}", name=name, number=number)
