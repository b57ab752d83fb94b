"""What the table is waiting for, and what it asks of this player apart from a move."""

from collections.abc import Iterator

from msgspec import Struct

from hand_cli.present.seat.actions import AnswerAction
from hand_cli.present.seat.asking import Choice, Question
from hand_cli.present.seat.narration import tell_cheat
from hand_cli.present.seat.votes import has_agreed, has_refused, votes_told
from hand_cli.present.seats import names_of, people_among
from hand_cli.present.words import Words
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.game import Game
from hand_p2p.rules.intents import Admit, Again, Cover, Decline, Drop, Intent, Rejoin, Stop
from hand_p2p.rules.refusal import Refusal

_KEEP_PLAYING = AnswerAction("stopping", "answer_keep_playing")
_NO = "no"


class _Matter(Struct, frozen=True):
    topic: str
    text: str
    answers: dict[str, Intent]  # By the key of each one's label.
    no: Decline | None = None  # Tells the others, and takes back a yes.
    seats: tuple[int, ...] = ()  # Whom it is about.

    @property
    def id(self) -> str:
        """Differs when the same answer would mean something else, such as another seat."""
        return repr(next(iter(self.answers.values())))


def status(scene: Scene, words: Words) -> str:
    """One sentence on who or what is awaited."""
    names, view = names_of(scene.players, words), scene.view
    if scene.phase == "lobby":
        if empty := scene.players.count(None) + len(scene.kept):
            return words.say("status_empty_seats", count=empty)
        seats = [seat for seat, player in enumerate(scene.players) if player and not player.ready]
        if scene.away:
            return words.say("status_away", names=[names[seat] for seat in scene.away])
        if seats:
            return words.say("status_not_ready", names=[names[seat] for seat in seats])
        return words.say("status_starting")
    if scene.phase != "playing":
        return words.say(f"status_{scene.phase}")
    if view is not None and view.start is not None:
        return words.say("status_discard" if view.start.discard_only else f"status_{view.ask}")
    if scene.missing:
        return words.say("status_missing", names=people_among(scene, scene.missing, words))
    if scene.wants_seat is not None:
        return words.say("status_wants_seat")
    if scene.sheet.over:  # The node is making sure that everyone has the last step.
        return words.say("status_over")
    if scene.dealing or view is None or view.round < len(scene.sheet.rows):
        return words.say("status_dealing")
    if view.turn == scene.seat:
        return words.say("status_moving")
    key = "status_turn_away" if _absent_mover(scene) else "status_turn"
    return words.say(key, name=names[view.turn])


def table_questions(scene: Scene, words: Words) -> list[Question]:
    return [_question(scene, matter, words) for matter in _matters(scene, words)]


def lobby_notices(scene: Scene, words: Words) -> list[str]:
    return list(map(words.error, scene.notices))


def remarks(scene: Scene, words: Words) -> Iterator[Question]:
    """What stays in sight for as long as it holds: cheats, our own vote to stop, and notices."""
    for cheat in scene.cheats:
        title = words.say("ask_title_cheat", name=cheat.name)
        yield Question(f"cheat {cheat.seat} {cheat.step}", title, tell_cheat(cheat, words))
    if has_agreed(scene, "stop"):
        told, *others = votes_told(scene, "stop", words)
        undo = Choice(words.say("answer_keep_playing"), _KEEP_PLAYING)
        close = words.say("label_close")
        yield Question("stopping", told, "", (undo,), tuple(others), decline=close, urgent=False)
    me = None if scene.seat is None else scene.players[scene.seat]
    if me and me.kind == "phone" and not scene.sheet.rows and scene.view and not scene.view.melds:
        told = words.say("seat_your_keys", name=names_of(scene.players, words)[me.served_by])
        yield Question("keys", told, urgent=False)
    for notice in scene.notices:
        yield Question(f"notice {notice.code}", words.error(notice), urgent=False)


def intent_of(scene: Scene, given: AnswerAction) -> Intent:
    """An answer counts only for the question that the player saw, such as who is to be dropped."""
    if given == _KEEP_PLAYING:
        return Stop(agree=False)
    for matter in _matters(scene, Words()):
        intent = matter.no if given.key == _NO else matter.answers.get(given.key)
        if matter.id == given.about and intent is not None:
            return intent
    raise Refusal("question_gone")


def _question(scene: Scene, matter: _Matter, words: Words) -> Question:
    topic, names = matter.topic, names_of(scene.players, words)
    is_idle = scene.view is None or scene.view.ask is None
    # Nobody is interrupted in mid-move for someone who is missing, or at all for a locked phone.
    interrupts = is_idle if topic == "drop" else topic != "cover"
    return Question(
        matter.id,
        words.say(f"ask_title_{topic}", names=[names[seat] for seat in matter.seats]),
        matter.text,
        tuple(Choice(words.say(key), AnswerAction(matter.id, key)) for key in matter.answers),
        tuple(votes_told(scene, topic, words)),
        words.say("answer_keep_waiting" if topic in ("drop", "cover") else "answer_not_now"),
        declining=AnswerAction(matter.id, _NO) if matter.no else None,
        grave=topic in ("drop", "stop"),
        urgent=interrupts and not has_refused(scene, topic),
    )


def _matters(scene: Scene, words: Words) -> Iterator[_Matter]:
    names = names_of(scene.players, words)
    if others := scene.left_behind_by:
        answers: dict[str, Intent] = {"answer_rejoin": Rejoin()}
        if scene.seat is not None:
            answers["answer_stay_here" if scene.is_parted else "answer_drop_bot"] = Drop(others)
        if scene.is_parted:  # Bots of ours now sit under their names.
            names = tuple(player.name if player else "" for player in scene.players)
        key = "ask_parted" if scene.is_parted else "ask_left_behind"
        text = words.say(key, names=[names[seat] for seat in others])
        yield _Matter("rejoin", text, answers)
    elif scene.seat is None or scene.phase in ("lobby", "closed"):
        return
    elif scene.phase != "playing":
        if not has_agreed(scene, "again"):
            yield _Matter("again", words.say(f"ask_again_{scene.phase}"), {"answer_again": Again()})
    else:
        if (absent := droppable(scene)) and not _drop_is_settled(scene, absent):
            yield _drop_matter(scene, absent, words)
        for vote in (vote for vote in scene.votes if scene.seat not in vote.agreed):
            if vote.about == "stop":
                yield _Matter(
                    "stop", words.say("ask_stop"), {"answer_stop": Stop()}, Decline("stop")
                )
            elif vote.about == "admit":
                text = words.say("ask_admit", name=vote.name, bot=names[vote.seats[0]])
                no = Decline("admit", vote.seats[0])
                yield _Matter("admit", text, {"answer_admit": Admit(vote.seats[0])}, no)
        for seat in _absent_mover(scene):
            text = words.say("ask_cover", name=names[seat])
            yield _Matter("cover", text, {"answer_cover": Cover(seat)}, seats=(seat,))


def _absent_mover(scene: Scene) -> tuple[int, ...]:
    view = scene.view
    if view is None or view.round < len(scene.sheet.rows) or view.turn == scene.seat:
        return ()
    return (view.turn,) if view.turn in scene.away and view.turn not in scene.covered else ()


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


def _drop_matter(scene: Scene, seats: tuple[int, ...], words: Words) -> _Matter:
    names = [names_of(scene.players, words)[seat] for seat in seats]
    answers: dict[str, Intent] = {"answer_drop_bot": Drop(seats)}
    if _can_close(scene, seats):
        answers["answer_drop_close"] = Drop(seats, bot=False)
    key = "ask_drop_agreed" if has_agreed(scene, "drop") else "ask_drop"
    return _Matter("drop", words.say(key, names=names), answers, Decline("drop"), seats)


def _can_close(scene: Scene, seats: tuple[int, ...]) -> bool:
    game = Game(scene.sheet)
    try:
        for seat in seats:
            game = game.vacate(seat, close=True)
    except Refusal:
        return False
    return True
