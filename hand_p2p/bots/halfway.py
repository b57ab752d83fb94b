"""Going on from a turn that a person has half made."""

from msgspec.structs import replace

from hand_p2p.bots import hard, normal
from hand_p2p.bots.turns import best_line
from hand_p2p.rules.cards import sort_cards
from hand_p2p.rules.moves import Move, Play
from hand_p2p.rules.options import discards
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.turn import Turn
from hand_p2p.rules.view import View


def go_on(view: View, turn: Turn) -> Move | None:
    """A whole move that begins with this turn's steps. None if they lead to no legal one."""
    if turn.before is None:
        return hard.choose(view)
    start = as_start(turn)
    if (greedy := best_line(start)) is not None:
        # The bot may choose to stay closed, which a player who has begun to open no longer can.
        for rest in (hard.choose(_seen_from(view, start)), normal.finish(start, greedy)):
            assert isinstance(rest, Play)
            try:
                turn.after(replace(rest, take=False))
            except Refusal:
                continue
            return Play(turn.taken is not None, turn.actions + rest.actions, rest.discard)
    return next((turn.discard(card) for card in discards(turn)), None)


def as_start(turn: Turn) -> Turn:
    """The same position, for a bot that plans from the start of a turn."""
    must_lay = turn.house.fire_card_must_be_laid and turn.taken not in turn.laid
    must_meld = turn.house.take_must_meld and not turn.has_melded
    house = replace(turn.house, fire_card_must_be_laid=must_lay, take_must_meld=must_meld)
    return replace(
        turn,
        house=replace(house, rising_minimum=False),
        minimum=max(turn.minimum - turn.opening, 0),
        opened_earlier=turn.is_open,
        actions=(),
        laid=(),
        opening=0,
        before=None,
    )


def _seen_from(view: View, start: Turn) -> View:
    seats = range(len(view.counts))
    return replace(
        view,
        ask="play",
        start=start,
        hand=sort_cards(start.cards),
        counts=tuple(len(start.hand) if at == view.seat else view.counts[at] for at in seats),
        opened=tuple(start.opened_earlier if at == view.seat else view.opened[at] for at in seats),
        minimum=start.minimum,
        melds=start.melds,
        owners=view.owners + (view.turn,) * (len(start.melds) - len(view.melds)),
        fire=view.fire[:-1] if start.taken else view.fire,
    )
