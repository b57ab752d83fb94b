"""What a player could do now, so that a table can offer it without knowing any rule."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from msgspec.structs import replace

from hand_p2p.rules.cards import HIGH_ACE, JOKER, LOW_ACE, SUIT, Card, natural, sort_cards
from hand_p2p.rules.house import House
from hand_p2p.rules.melds import Meld, check_meld, extensions, is_meld, stands_for
from hand_p2p.rules.moves import Action, LayOff, Play, Swap
from hand_p2p.rules.refusal import Refusal
from hand_p2p.rules.turn import Turn


def readings(cards: Sequence[Card], house: House) -> list[Meld]:
    """Every meld that these cards make, in any order. Refuses, with the reason, if there is none.

    There are several when a joker could sit in more than one place.
    """
    as_set = Meld("set", sort_cards(cards))
    melds = [meld for meld in (*_runs(cards), as_set) if is_meld(meld, house)]
    if not melds:
        suits = {SUIT[card] for card in cards if card != JOKER}
        ranks = {card[:-1] for card in cards if card != JOKER}
        meant_as_set = len(ranks) < len(suits) or len(ranks) == 1
        check_meld(as_set if meant_as_set else Meld("run", tuple(cards)), house)
    return melds


def _runs(cards: Sequence[Card]) -> Iterator[Meld]:
    suit = next((SUIT[card] for card in cards if card != JOKER), None)
    if suit is None:
        return
    for low in range(LOW_ACE, HIGH_ACE - len(cards) + 2):
        places = (natural(rank, suit) for rank in range(low, low + len(cards)))
        run = tuple(card if card in cards else JOKER for card in places)
        if sorted(run) == sorted(cards):
            yield Meld("run", run)


def lay_offs(turn: Turn) -> list[LayOff]:
    """Every lay-off that is legal as the turn's next action."""
    fitting = [
        LayOff(card, number, end if meld.kind == "run" else None)
        for card in dict.fromkeys(turn.cards)
        for number, meld in enumerate(turn.melds)
        for end in extensions(meld, card, turn.house)
    ]
    return [action for action in fitting if allows(turn, action)]


def swaps(turn: Turn) -> list[Swap]:
    """Every joker swap that is legal as the turn's next action."""
    offers = [
        Swap(cards, number) for number, meld in enumerate(turn.melds) for cards in prices(meld)
    ]
    return [action for action in offers if allows(turn, action)]


def prices(meld: Meld) -> Iterable[tuple[Card, ...]]:
    """Each choice of cards that frees a joker from this meld."""
    wanted = stands_for(meld)
    return [wanted] if wanted and meld.kind == "set" else [(card,) for card in wanted]


def discards(turn: Turn) -> list[Card]:
    """Every card that can end the turn now."""
    legal = []
    for card in dict.fromkeys(turn.cards):
        try:
            turn.discard(card)
        except Refusal:
            continue
        legal.append(card)
    return legal


def melds_first(start: Turn, play: Play) -> Play:
    """Only the melds before a turn's first lay-off or swap count as its opening. Where that sets
    the next player's minimum, this is the same turn with as many points there as are legal."""
    if start.opened_earlier or not start.house.rising_minimum:
        return play
    melds = [at for at, action in enumerate(play.actions) if isinstance(action, Meld)]
    best, most = play, start.after(play).opening
    for count in range(len(melds), 0, -1):
        for first in combinations(melds, count):
            other = _with_first(play, first, melds, len(start.melds))
            with suppress(Refusal):  # A meld may need the joker that a swap frees.
                if (points := start.after(other).opening) > most:
                    best, most = other, points
    return best


def _with_first(play: Play, first: tuple[int, ...], melds: list[int], on_table: int) -> Play:
    """Melds are numbered as they are laid, so whatever goes onto a new one must follow it."""
    order = [*first, *(at for at in range(len(play.actions)) if at not in first)]
    laid = [at for at in order if at in melds]
    numbers = [*range(on_table), *(on_table + laid.index(at) for at in melds)]
    actions = (play.actions[at] for at in order)
    moved = (a if isinstance(a, Meld) else replace(a, meld=numbers[a.meld]) for a in actions)
    return replace(play, actions=tuple(moved))


def allows(turn: Turn, action: Action) -> bool:
    try:
        turn.act(action)
    except Refusal:
        return False
    return True
