"""The questions that are put to the whole table, and who has answered what.

All of it is built from the polls in a scene, with words that go by each topic's name.
"""

from collections.abc import Iterable

from hand_cli.present.seat.actions import AnswerAction, MenuAction
from hand_cli.present.seat.asking import Choice, Question
from hand_cli.present.seats import names_of, people_among
from hand_cli.present.words import Words
from hand_p2p.peer.motions import NO, Motion, Poll
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.intents import Vote

WITHDRAW = "withdraw"


def motion_id(motion: Motion) -> str:
    """Differs when the same answer would mean something else, such as another seat."""
    parts = (motion.about, *motion.seats, motion.name, motion.serial or "")
    return " ".join(str(part) for part in parts if part != "")


def vote_on(motion: Motion, answer: str) -> Vote:
    answer = "" if answer == WITHDRAW else answer
    return Vote(motion.about, answer, motion.seats, motion.name, motion.serial)


def poll_about(scene: Scene, topic: str) -> Poll | None:
    return next((poll for poll in scene.polls if poll.about == topic), None)


def facts_of(scene: Scene, poll: Poll, words: Words) -> dict[str, object]:
    """Those that any phrase of a topic may use."""
    if poll.wording == "rejoin_parted":  # Bots of ours now sit under their names.
        names = [player.name for seat in poll.seats if (player := scene.players[seat])]
    else:
        names = people_among(scene, poll.seats, words)
    return {"names": names, "name": poll.motion.name, "number": poll.motion.serial}


def question_of(scene: Scene, poll: Poll, words: Words) -> Question:
    id, own, facts = (
        motion_id(poll.motion),
        poll.answer_of(scene.voter),
        facts_of(scene, poll, words),
    )
    answers = [
        Choice(words.say(f"answer_{poll.wording}_{answer}"), AnswerAction(id, answer))
        for answer in poll.answers
        if answer != own
    ]
    if own:
        answers.append(Choice(words.say("answer_withdraw"), AnswerAction(id, WITHDRAW)))
    text = words.say(f"ask_{poll.wording}", **facts)
    if poll.about == "stop":
        text, answers = with_pause(scene, text, answers, words)
    can_refuse = poll.takes_no and own != NO
    return Question(
        id,
        words.say(f"ask_title_{poll.wording}", **facts),
        text,
        tuple(answers),
        tuple(votes_told(scene, poll, words)),
        words.say(f"answer_{poll.about}_no" if can_refuse else "label_close"),
        declining=AnswerAction(id, NO) if can_refuse else None,
        grave=poll.is_grave,
        urgent=poll.interrupts and not own,
        is_answered=bool(own),
    )


def with_pause(
    scene: Scene, text: str, answers: list[Choice], words: Words
) -> tuple[str, list[Choice]]:
    """Pausing is always offered in place of ending. It stops the computer, so it is done there."""
    if not scene.is_own_screen:
        return f"{text} {words.say('pause_at_computer')}", answers
    pause = Choice(words.say("answer_pause"), MenuAction("pause", sure=True))
    return f"{text} {words.say('pause_instead')}", [*answers, pause]


def tell_agreed(scene: Scene, poll: Poll, words: Words) -> list[str]:
    """A line for each answer that anyone has given, but no."""
    facts = facts_of(scene, poll, words)
    given = {answer: _names(scene, poll.who_said(answer), words) for answer in poll.answers}
    return [
        words.say(f"told_vote_{poll.about}_{answer}", agreed=names, **facts)
        for answer, names in given.items()
        if names
    ]


def tell_refused(scene: Scene, poll: Poll, seats: Iterable[int], words: Words) -> list[str]:
    names = _names(scene, seats, words)
    key = "told_vote_wait" if poll.about == "drop" else "told_vote_no"
    return [words.say(key, names=names)] if names else []


def votes_told(scene: Scene, poll: Poll, words: Words) -> list[str]:
    agreed = tell_agreed(scene, poll, words)
    told = [*agreed, *tell_refused(scene, poll, poll.who_said(NO), words)]
    if len(agreed) > 1:
        told.append(words.say("told_vote_split"))
    if agreed and (silent := _names(scene, poll.awaited, words)):
        told.append(words.say("told_vote_awaited", names=silent))
    return told


def _names(scene: Scene, seats: Iterable[int], words: Words) -> list[str]:
    """Someone who was dropped goes by their old seat, where a bot has their name."""
    names = names_of(scene.players, words)
    return [names[seat] for seat in seats if seat >= 0]
