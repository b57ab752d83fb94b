"""Who has chosen what, in a question that is put to the whole table."""

from collections.abc import Iterable

from hand_cli.present.seats import names_of
from hand_cli.present.words import Words
from hand_p2p.peer.scene import Scene, Vote


def has_agreed(scene: Scene, topic: str) -> bool:
    return any(vote.about == topic and scene.seat in vote.agreed for vote in scene.votes)


def has_refused(scene: Scene, topic: str) -> bool:
    return any(vote.about == topic and scene.seat in vote.refused for vote in scene.votes)


def tell_agreed(scene: Scene, vote: Vote, words: Words) -> str:
    """Empty while no person has agreed."""
    people, names = _people(scene, vote.agreed, words), names_of(scene.players, words)
    key = "told_vote_close" if not vote.bot else f"told_vote_{vote.about}"
    facts = {"names": [names[seat] for seat in vote.seats], "name": vote.name}
    return words.say(key, agreed=people, **facts) if people else ""


def tell_refused(scene: Scene, topic: str, seats: Iterable[int], words: Words) -> str:
    people = _people(scene, seats, words)
    key = "told_vote_wait" if topic == "drop" else "told_vote_no"
    return words.say(key, names=people) if people else ""


def votes_told(scene: Scene, topic: str, words: Words) -> list[str]:
    votes = [vote for vote in scene.votes if vote.about == topic]
    agreed = [line for vote in votes if (line := tell_agreed(scene, vote, words))]
    refused = {seat for vote in votes for seat in vote.refused}
    told = [*agreed, tell_refused(scene, topic, refused, words)]
    if topic == "drop" and len(agreed) > 1:
        told.append(words.say("told_vote_split"))
    excused = {*scene.missing, *scene.away, *scene.gone, *scene.covered}
    for vote in votes:
        excused.update(vote.agreed, vote.refused, vote.seats)
    silent = _people(scene, set(range(len(scene.players))) - excused, words)
    if agreed and silent:
        told.append(words.say("told_vote_awaited", names=silent))
    return list(filter(None, told))


def _people(scene: Scene, seats: Iterable[int], words: Words) -> list[str]:
    """A bot's seat only follows its computer, so it is not named."""
    names, players = names_of(scene.players, words), scene.players
    return [names[at] for at in sorted(seats) if (p := players[at]) and p.is_human]
