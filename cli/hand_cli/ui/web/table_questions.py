"""The table's dialogs and banners: who is awaited, votes, cheats and notices."""

from collections.abc import Iterator

from hand_cli.present.narration import tell_cheat
from hand_cli.present.questions import Answer, droppable, questions
from hand_cli.present.seats import names_of
from hand_cli.present.words import Words
from hand_cli.ui.web import requests as ask
from hand_cli.ui.web.wording import Choice, Question
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.intents import Admit, Again, Drop, Intent, Rejoin, Stop
from hand_p2p.rules.refusal import Refusal

_TOPICS = {Drop: "drop", Stop: "stop", Admit: "admit", Rejoin: "rejoin", Again: "again"}


def table_questions(scene: Scene, words: Words) -> Iterator[Question]:
    for cheat in scene.cheats:
        title = words.say("browser_cheat", name=cheat.name)
        yield Question(f"cheat {cheat.seat} {cheat.step}", title, tell_cheat(cheat, words))
    names = names_of(scene.players, words)
    # Nobody is interrupted in the middle of a move: the question waits in its banner.
    idle = scene.view is None or scene.view.ask is None
    for question in questions(scene, words) if scene.phase != "over" else ():
        topic, about = _TOPICS[type(question.answers[0].intent)], _about(question.answers)
        yield Question(
            about,
            words.say(f"browser_ask_{topic}", names=[names[seat] for seat in droppable(scene)]),
            "\n".join([question.text, *votes_told(scene, topic, words)]),
            tuple(
                Choice(words.say(each.key), ask.Answer(about, each.key))
                for each in question.answers
            ),
            words.say("browser_wait" if topic == "drop" else "browser_not_now"),
            grave=topic in ("drop", "stop"),
            urgent=idle or topic != "drop",
        )
    if any(vote.about == "stop" and scene.seat in vote.agreed for vote in scene.votes):
        [told] = votes_told(scene, "stop", words)
        undo = Choice(words.say("browser_keep_playing"), ask.Stop(agree=False))
        yield Question("stopping", told, "", (undo,), words.say("browser_close"), urgent=False)
    me = None if scene.seat is None else scene.players[scene.seat]
    if me and me.kind == "phone" and not scene.sheet.rows and scene.view and not scene.view.melds:
        told = words.say("browser_your_keys", name=names[me.served_by])
        yield Question("keys", told, urgent=False)
    for notice in scene.notices:
        yield Question(f"notice {notice.code}", words.error(notice), urgent=False)


def votes_told(scene: Scene, topic: str, words: Words) -> list[str]:
    """Who has said yes so far."""
    names = names_of(scene.players, words)
    return [
        words.say(
            f"told_vote_{topic}",
            agreed=[names[seat] for seat in vote.agreed],
            names=[names[seat] for seat in vote.seats],
            name=vote.name,
        )
        for vote in scene.votes
        if vote.about == topic and vote.agreed
    ]


def intent_of(scene: Scene, given: ask.Answer) -> Intent:
    """An answer counts only for the question that the player saw, such as who is to be dropped."""
    for question in questions(scene, Words()):
        for answer in question.answers:
            if (_about(question.answers), answer.key) == (given.about, given.key):
                return answer.intent
    raise Refusal("browser_question_gone")


def _about(answers: tuple[Answer, ...]) -> str:
    return repr(answers[0].intent)
