"""A seat's model. It takes scenes and its person's actions, and says what to send or to ask."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from hand_cli.present import advice
from hand_cli.present.score_sheet import ScoreSheet, score_sheet
from hand_cli.present.seat import actions, laying, questions
from hand_cli.present.seat.asking import Choice, Question
from hand_cli.present.seat.clock import TurnClock, may_set_own
from hand_cli.present.seat.draft import Draft
from hand_cli.present.seat.narration import StoryLine, narrate
from hand_cli.present.words import Words
from hand_p2p.bots.levels import choose_move
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.game import Game
from hand_p2p.rules.intents import Intent
from hand_p2p.rules.moves import Draw, Move, Play
from hand_p2p.rules.options import discards
from hand_p2p.rules.refusal import Illegal, Refusal
from hand_p2p.rules.view import view_of

CLOCK_LEVEL = "normal"


class Thought(Struct, frozen=True):
    """A bot's move: a hint with its reason, or with none a turn whose time ran out."""

    question: str
    move: Move
    reason: str = ""


class Thinking(Struct, frozen=True):
    """Slow work. Do it where it holds up no key, and hand its result to `SeatModel.do`."""

    work: Callable[[], Thought]


Reply = Intent | Question | Thinking | None


class SeatModel:
    """Every action either succeeds or raises a `Refusal` and changes nothing."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.draft = Draft()
        self.last_hand = Draft()  # What was left of the last round, in the player's order.
        self.clock = TurnClock()
        self._before: Scene | None = None
        self._hint: Thought | None = None
        self._timed_out = ""  # The last question that the clock answered.
        self._read_summary()
        self.draft.follow(scene)

    def follow(self, scene: Scene) -> bool:
        """True when the scene asks a new question."""
        if len(scene.sheet.rows) > len(self.scene.sheet.rows) and scene.last_round:
            ended = view_of(Game(scene.sheet, None, scene.last_round), scene.seat)
            self.last_hand.follow(replace(scene, view=ended, question=""))
            self.last_hand.arrange(self.draft.hand)
        self._before, self.scene = self.scene, scene
        if scene.table != self._before.table:
            self._read_summary()
        return self.draft.follow(scene)

    @property
    def is_summary_unread(self) -> bool:
        """The next deal does not wait, but a screen may keep to the last round until it is read."""
        scene = self.scene
        unread = self._rows_read != len(scene.sheet.rows)
        return unread and scene.phase == "playing" and scene.last_round is not None

    @property
    def awaited(self) -> tuple[int, ...]:
        """The people on other computers who must sign the next step."""
        scene = self.scene
        return tuple(
            seat
            for seat in scene.awaited
            if (player := scene.players[seat]) and player.served_by == seat != scene.seat
        )

    def news(self, words: Words) -> list[StoryLine]:
        """What the last scene added to the story."""
        return narrate(self._before, self.scene, words)

    def sheet(self, signs: str, words: Words) -> ScoreSheet:
        scene = self.scene
        return score_sheet(scene.sheet, scene.players, scene.reseats, signs, words)

    def questions(self, words: Words) -> list[Question]:
        return questions.table_questions(self.scene, words)

    def prompt(self, words: Words) -> str:
        """What to do next. Where no discard could end the turn, the rules say what is missing."""
        turn = self.draft.turn
        if turn is None or turn.before is None:
            return questions.status(self.scene, words)
        if not discards(turn):
            try:
                turn.discard(turn.cards[0])
            except Refusal as missing:
                return words.error(missing)
        return words.say("status_last_card" if len(turn.hand) == 1 else "status_play")

    def tick(self, now: float) -> tuple[Thinking | None, float]:
        """The move to make if the clock has run out, and the seconds until the next tick."""
        scene = self.scene
        pause = self.clock.tick(scene, now)
        is_up = self.clock.seconds_left == 0 and may_set_own(scene)
        if not is_up or scene.question in ("", self._timed_out) or not scene.view:
            return None, pause
        view, self._timed_out = scene.view, scene.question
        return Thinking(lambda: Thought(scene.question, choose_move(view, CLOCK_LEVEL))), pause

    def do(self, action: actions.SeatAction | Thought, words: Words) -> Reply:
        draft = self.draft
        if isinstance(action, actions.LayingAction):
            return laying.lay(draft, action, words)
        match action:
            case actions.DrawAction():
                if draft.asked().taken:
                    raise Illegal("undo_take_first")  # The peer has not heard of the take.
                return Draw()
            case actions.DiscardAction():
                return self._discard(action, words)
            case actions.SuggestAction():
                view, asked = advice.hinted_view(self.scene), self.scene.question
                view.begin_turn()
                return Thinking(lambda: Thought(asked, *advice.suggest(view, words)))
            case Thought():
                return self._take_thought(action, words)
            case actions.FollowHintAction():
                if self._hint is None or self._hint.question != self.scene.question:
                    raise Illegal("not_your_turn")
                return self._hint.move
            case actions.AnswerAction():
                return questions.intent_of(self.scene, action)
            case actions.TakeAction():
                draft.take()
            case actions.UndoAction(everything):
                draft.undo()
                while everything and draft.asked().before:
                    draft.undo()
            case actions.OrderAction(cards):
                draft.arrange(cards)
            case actions.SortAction(by):
                draft.sort(by)
            case actions.ArrangeAction():
                view = advice.hinted_view(self.scene, to_arrange=True)
                groups = advice.arrange(replace(view, hand=draft.hand))
                draft.arrange(card for group in groups for card in group)
            case actions.ContinueAction():
                self._read_summary()
            case actions.ClockAction(seconds):
                if not may_set_own(self.scene):
                    raise Illegal("own_clock_not_allowed")
                self.clock.set(seconds)
        return None

    def _read_summary(self) -> None:
        self._rows_read = len(self.scene.sheet.rows)

    def _discard(self, action: actions.DiscardAction, words: Words) -> Reply:
        self.draft.asked()
        [card], places = laying.pick(self.draft, action.held)
        if not action.sure and (warning := self.draft.discard_warning(card)):
            anyway = replace(action, sure=True)
            return laying.warn(warning, words.say("answer_discard_anyway"), anyway, words)
        return self.draft.play(card, *places)

    def _take_thought(self, thought: Thought, words: Words) -> Reply:
        move, text = thought.move, thought.reason
        if thought.question != self.scene.question:
            return None
        if not text:
            self._read_summary()
            return move
        self._hint = thought
        if isinstance(move, Play) and (move.take or move.actions):
            text += "\n" + words.say("label_hint_steps", steps=advice.describe(move, words))
        follow = Choice(words.say("label_follow_hint"), actions.FollowHintAction())
        title, close = words.say("label_hint"), words.say("label_close")
        return Question("hint", title, text, (follow,), decline=close)
