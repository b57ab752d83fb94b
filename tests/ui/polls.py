"""Questions as a peer would put them to the people in a fake scene, and their answers."""

from hand_p2p.peer.motions import Motion, Poll
from hand_p2p.peer.votes.topics import TOPICS
from hand_p2p.rules.intents import Vote

ANSWERS = {"drop": ("yes", "close"), "rejoin": ("yes", "stay")}


def poll(about, seats=(), said=(), *, name="", voters=(0, 1, 2), **changes):
    topic, said = next(each for each in TOPICS if each.name == about), dict(said)
    voters = tuple(seat for seat in voters if seat not in seats)
    usual = {
        "motion": Motion(about, () if about in ("admit", "rejoin") else seats, name),
        "wording": about,
        "seats": seats,
        "answers": ANSWERS.get(about, ("yes",)),
        "voters": voters,
        "awaited": tuple(seat for seat in voters if seat not in said),
        "said": tuple(said.items()),
        "takes_no": topic.takes_no,
        "is_grave": topic.is_grave,
        "interrupts": about != "cover",
    }
    return Poll(**usual | changes)


def missing(*seats, said=(), **changes):
    """The changes to a scene in which these seats cannot be reached."""
    return {"missing": seats, "polls": (poll("drop", seats, said, **changes),) if seats else ()}


def asking(*details, **changes):
    return {"polls": (poll(*details, **changes),)}


def answer(about, seats=(), word="yes", name=""):
    return Vote(about, word, seats, name, 0)
