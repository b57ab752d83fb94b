"""What the table is waiting for, and what it asks of this player apart from a move."""

from msgspec import Struct

from hand_cli.present.seats import names_of
from hand_cli.present.words import Words
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.game import Game
from hand_p2p.rules.intents import Admit, Again, Drop, Intent, Rejoin, Stop
from hand_p2p.rules.refusal import Refusal


class Answer(Struct, frozen=True):
    key: str  # Of its label in the words, such as "answer_drop_bot".
    intent: Intent


class Question(Struct, frozen=True):
    """Saying nothing is always allowed: it means waiting, or no."""

    text: str
    answers: tuple[Answer, ...]


def status(scene: Scene, words: Words) -> str:
    """One sentence on who or what is awaited."""
    names, view = names_of(scene.players, words), scene.view
    if scene.phase == "lobby":
        if empty := scene.players.count(None):
            return words.say("status_empty_seats", count=empty)
        seats = [seat for seat, player in enumerate(scene.players) if player and not player.ready]
        if seats:
            return words.say("status_not_ready", names=[names[seat] for seat in seats])
        return words.say("status_starting")
    if scene.phase != "playing":
        return words.say(f"status_{scene.phase}")
    if view is not None and view.start is not None:
        return words.say("status_discard" if view.start.discard_only else f"status_{view.ask}")
    if scene.missing:
        return words.say("status_missing", names=[names[seat] for seat in scene.missing])
    if scene.wants_seat is not None:
        return words.say("status_wants_seat")
    if scene.sheet.over:  # The node is making sure that everyone has the last step.
        return words.say("status_over")
    if scene.dealing or view is None or view.round < len(scene.sheet.rows):
        return words.say("status_dealing")
    if view.turn == scene.seat:
        return words.say("status_moving")
    return words.say("status_turn", name=names[view.turn])


def questions(scene: Scene, words: Words) -> list[Question]:
    names = names_of(scene.players, words)
    agreed = {vote.about for vote in scene.votes if scene.seat in vote.agreed}
    if scene.left_behind_by:
        others = scene.left_behind_by
        text = words.say("ask_left_behind", names=[names[seat] for seat in others])
        rejoin, go_on = Answer("answer_rejoin", Rejoin()), Answer("answer_drop_bot", Drop(others))
        return [Question(text, (rejoin,) if scene.seat is None else (rejoin, go_on))]
    if scene.seat is None or scene.phase in ("lobby", "closed"):
        return []
    if scene.phase != "playing":
        again = Question(words.say(f"ask_again_{scene.phase}"), (Answer("answer_again", Again()),))
        return [] if "again" in agreed else [again]
    asked = []
    if (absent := droppable(scene)) and not _drop_is_settled(scene, absent):
        asked.append(_drop_question(scene, absent, "drop" in agreed, words))
    for vote in scene.votes:
        if scene.seat in vote.agreed:
            continue
        if vote.about == "stop":
            asked.append(Question(words.say("ask_stop"), (Answer("answer_stop", Stop()),)))
        elif vote.about == "admit":
            text = words.say("ask_admit", name=vote.name, bot=names[vote.seats[0]])
            asked.append(Question(text, (Answer("answer_admit", Admit(vote.seats[0])),)))
    return asked


def droppable(scene: Scene) -> tuple[int, ...]:
    """The seats that are missing, or that another player wants to go on without."""
    named = {seat for vote in scene.votes if vote.about == "drop" for seat in vote.seats}
    return tuple(sorted(named.union(scene.missing) - {scene.seat}))


def _drop_is_settled(scene: Scene, absent: tuple[int, ...]) -> bool:
    staying = set(scene.sheet.playing) - set(absent)
    return any(
        vote.about == "drop" and vote.seats == absent and staying <= set(vote.agreed)
        for vote in scene.votes
    )


def _drop_question(scene: Scene, seats: tuple[int, ...], agreed: bool, words: Words) -> Question:
    names = [names_of(scene.players, words)[seat] for seat in seats]
    answers = [Answer("answer_drop_bot", Drop(seats))]
    if _can_close(scene, seats):
        answers.append(Answer("answer_drop_close", Drop(seats, bot=False)))
    if agreed:
        answers.append(Answer("answer_wait", Drop(())))
    text = words.say("ask_drop_agreed" if agreed else "ask_drop", names=names)
    return Question(text, tuple(answers))


def _can_close(scene: Scene, seats: tuple[int, ...]) -> bool:
    game = Game(scene.sheet)
    try:
        for seat in seats:
            game = game.vacate(seat, close=True)
    except Refusal:
        return False
    return True
