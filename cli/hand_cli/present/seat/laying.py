"""Putting cards on the table. Where that could mean two things, or be regretted, it asks."""

import itertools
from collections.abc import Sequence

from hand_cli.present.seat import actions
from hand_cli.present.seat.actions import ActAction, Held
from hand_cli.present.seat.asking import Choice, Question
from hand_cli.present.seat.bunches import bunches_in, meant
from hand_cli.present.seat.draft import Draft
from hand_cli.present.seat.ways import Way, after_way, ways_onto, ways_to_add, ways_to_lay
from hand_cli.present.words import Words
from hand_p2p.rules.cards import FACES, JOKER, Card
from hand_p2p.rules.melds import Meld, stands_for
from hand_p2p.rules.moves import LayOff, Swap
from hand_p2p.rules.options import swaps
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.turn import Turn


def lay(draft: Draft, action: actions.LayingAction, words: Words) -> Question | None:
    turn, ways = draft.asked(), _ways(draft, action)
    held, sure = getattr(action, "held", ()), getattr(action, "sure", False)
    choices = [_choice(turn, ActAction(way, held, sure), words) for way in ways]
    if len(choices) > 1:
        return Question("way", words.say(_title(ways)), answers=tuple(choices))
    if not sure and (warning := draft.action_warning(*ways[0])):
        return warn(warning, words.say("answer_lay_anyway"), ActAction(ways[0], held, True), words)
    places = pick(draft, held)[1] if len(ways[0]) == 1 else ()
    for step in ways[0]:
        draft.act(step, places)
    return None


def warn(warning: Refusal, label: str, anyway: actions.SeatAction, words: Words) -> Question:
    title, text = words.say("ask_sure"), words.error(warning)
    return Question("warning", title, text, (Choice(label, anyway),))


def held_names(hand: Sequence[Card]) -> list[str]:
    return [f"{card}.{hand[:place].count(card)}" for place, card in enumerate(hand)]


def pick(draft: Draft, held: Held) -> tuple[tuple[Card, ...], list[int]]:
    """The cards, and their places in the hand if the copies were named."""
    if all(name in FACES for name in held):
        return held, []
    names = held_names(draft.hand)
    if not set(held) <= set(names):
        raise Refusal("hand_changed")
    places = [place for place, name in enumerate(names) if name in held]
    return tuple(draft.hand[place] for place in places), places


def meld_text(meld: Meld, words: Words) -> str:
    if wanted := stands_for(meld):
        return words.say(f"told_{meld.kind}_joker", cards=meld.cards, price=words.cards(wanted))
    return words.cards(meld.cards)


def _ways(draft: Draft, action: actions.LayingAction) -> list[Way]:
    turn, ways = draft.asked(), list[Way]()
    match action:
        case actions.LayAction(held):
            return ways_to_lay(draft, pick(draft, held)[1])
        case actions.LayNamedAction(bunches):
            return _ways_to_lay_named(turn, bunches)
        case ActAction(way):
            return [way]
        case actions.AddAction(held, meld, end):
            cards, nowhere = pick(draft, held)[0], "fits_nowhere"
            if meld is None:
                ways = [way for at in range(len(turn.melds)) for way in ways_onto(turn, at, cards)]
            elif end is None:
                ways = ways_to_add(turn, meld, cards)
            else:
                ways = [tuple(LayOff(card, meld, end) for card in cards)]
        case actions.SwapAction(cards, meld):
            nowhere, there = "frees_no_joker", (s for s in swaps(turn) if meld in (None, s.meld))
            ways = [(swap,) for swap in there if set(cards) <= set(swap.cards)]
            if not ways and meld is not None:
                ways = [(Swap(cards, meld),)]
    if not ways:
        _refuse_any_earlier_reason(turn, cards)
        raise Refusal(nowhere, cards=cards)
    return ways


def _ways_to_lay_named(turn: Turn, bunches: Sequence[tuple[Card, ...]]) -> list[Way]:
    """A bunch that is several melds one after another is taken as those."""
    melds: list[tuple[Card, ...]] = []
    for cards in bunches:
        found = [bunch.meld.cards for bunch in bunches_in(cards, turn.house, keep_one=False)]
        melds += found if len(found) > 1 and sum(map(len, found)) == len(cards) else [cards]
    meanings = [meant(cards, turn.house) for cards in melds]
    after_way(turn, tuple(each[0] for each in meanings))  # Before the ways are multiplied out.
    return list(itertools.product(*meanings))


def _refuse_any_earlier_reason(turn: Turn, cards: tuple[Card, ...]) -> None:
    """Such as not having opened. The engine checks those before it looks for the meld."""
    try:
        turn.act(Swap(cards, -1))
    except Refusal as refusal:
        if refusal.code != "no_such_meld":
            raise


def _title(ways: Sequence[Way]) -> str:
    if any(isinstance(way[0], Swap) for way in ways) and any(
        isinstance(w[0], LayOff) for w in ways
    ):
        return "ask_swap_or_lay_off"
    places = {None if isinstance(way[-1], Meld) else way[-1].meld for way in ways}
    return "ask_which_place" if len(places) > 1 else "ask_where_joker"


def _choice(turn: Turn, request: ActAction, words: Words) -> Choice:
    """One way, shown as the meld that it leads to. Refuses a way that is not legal."""
    if not request.actions:
        raise Refusal("choose_a_card")
    last, after = request.actions[-1], after_way(turn, request.actions)
    if isinstance(last, Meld):
        new = after.melds[len(turn.melds) :]
        meld, in_words = last, " / ".join(meld_text(each, words) for each in new)
    else:
        meld = after.melds[last.meld]
        in_words = words.say("way_becomes", number=last.meld + 1, meld=meld_text(meld, words))
    if isinstance(last, Swap):
        label = words.say("way_swap")
    elif isinstance(last, LayOff) and JOKER not in after.laid[len(turn.laid) :]:
        label = words.say("way_lay_off")
    else:
        label = words.say(f"way_{meld.kind}", cards=stands_for(meld))
    return Choice(label, request, meld.cards, in_words)
