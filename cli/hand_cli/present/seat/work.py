"""A player's work on their hand, as it is kept beside the seat's secret."""

import msgspec
from msgspec import Struct

from hand_cli.present.seat.draft import Draft, SortKey
from hand_p2p.peer.scene import Scene
from hand_p2p.rules.cards import Card
from hand_p2p.rules.moves import Action
from hand_p2p.rules.refusal import Refusal


class Work(Struct, frozen=True):
    round: int
    order: tuple[Card, ...]
    sorted_by: SortKey
    question: str = ""  # That of the half-made turn, if there is one.
    took: bool = False
    actions: tuple[Action, ...] = ()
    earlier: tuple[tuple[Card, ...], ...] = ()  # The order before each of its steps.
    rows_read: int | None = None  # How many rounds' results the player has read.

    @classmethod
    def of(cls, draft: Draft, scene: Scene, rows_read: int) -> "Work | None":
        if draft.view is None or not draft.hand:
            return None
        turn, order = draft.turn, (draft.view.round, draft.hand, draft.sorted_by)
        if turn is None or turn.before is None:
            return cls(*order, rows_read=rows_read)
        steps = (turn.taken is not None, turn.actions, tuple(draft.earlier))
        return cls(*order, scene.question, *steps, rows_read)

    @classmethod
    def decode(cls, data: bytes) -> "Work | None":
        try:
            return msgspec.json.decode(data, type=cls)
        except msgspec.DecodeError:
            return None

    def encode(self) -> bytes:
        return msgspec.json.encode(self)

    def restore(self, draft: Draft, scene: Scene) -> bool:
        """False if more is to be restored once the computer has caught up and asks for a move."""
        if draft.view is None or not draft.hand:
            return False
        if draft.view.round != self.round:
            draft.sort(self.sorted_by)
            return True
        draft.sorted_by = self.sorted_by
        if self.question and self.question == scene.question:
            draft.arrange(self.order)
            try:
                if self.took:
                    draft.take()
                for action in self.actions:
                    draft.act(action)
            except Refusal:
                return True  # The seat has since been dealt other cards.
            if len(self.earlier) == len(draft.earlier):
                draft.earlier = list(self.earlier)
        draft.arrange(self.order)
        return not self.question or bool(scene.question) or draft.view.turn != scene.seat
