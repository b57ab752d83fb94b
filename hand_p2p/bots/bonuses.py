"""Going out where some Hands are worth more: the best one now, or a turn's wait for a better."""

from math import prod

from hand_p2p.bots import normal
from hand_p2p.bots.packed import UNIT, pack, size
from hand_p2p.bots.pieces import melds_in, wanted_by
from hand_p2p.bots.reading import Reading
from hand_p2p.bots.solver import packings
from hand_p2p.bots.stakes import Stakes
from hand_p2p.bots.turns import Line, hands_in_reach
from hand_p2p.bots.weights import Weights
from hand_p2p.rules.cards import JOKER, Card
from hand_p2p.rules.melds import Meld
from hand_p2p.rules.moves import Play
from hand_p2p.rules.scoring import bonus_for, hand_value, has_bonuses
from hand_p2p.rules.turn import Turn
from hand_p2p.rules.view import View


def go_out_or_wait(view: View, turn: Turn, line: Line, weights: Weights) -> Play:
    """`line` goes out."""
    plain = normal.finish(turn, line)
    if turn.opened_earlier or not has_bonuses(view.rules):
        return plain
    plays = [plain, *(normal.finish(turn, other) for other in hands_in_reach(turn))]
    best = max(plays, key=lambda play: hand_factor(turn, play))
    if turn.taken is None and best.discard != JOKER and JOKER in turn.cards:
        return _wait_for_joker(view, turn, best, weights) or best
    return best


def hand_factor(turn: Turn, play: Play) -> int:
    """The bonus of a closed hand that goes out like this, or 0 if it is no Hand."""
    is_melds_alone = all(isinstance(action, Meld) for action in play.actions)
    if turn.house.hand_without_lay_offs and not is_melds_alone:
        return 0
    return bonus_for(play.actions, play.discard, turn.house).factor


def _wait_for_joker(view: View, turn: Turn, now: Play, weights: Weights) -> Play | None:
    """Throw the spare card, and hope for one that frees the joker to be the last discard."""
    house, kept = turn.house, pack(turn.cards) - UNIT[now.discard]
    if house.joker_finish_factor == 1 or view.stock <= len(view.counts):
        return None
    reading = Reading(view, weights)
    stakes = Stakes(view, reading, weights)

    def melds_whole(card: Card) -> bool:
        hand = kept - UNIT[JOKER] + UNIT[card]
        ways = packings(hand, melds_in(hand, house)).items()
        return any(not size(left) and points >= turn.minimum for left, (points, _) in ways)

    outs = {card for card, unseen in reading.unseen.items() if unseen and melds_whole(card)}
    chance = 1 - (1 - reading.share(outs)) ** 2  # From the fire, or else from the stock.
    fit = reading.share(wanted_by(turn.melds, house))
    safe = prod(1 - reading.threats(seat, fit)[0] for seat in reading.others)
    safe *= 1 - reading.feeds(now.discard, wanted_by(turn.melds, house))
    hand, on_joker = (
        2 * hand_factor(turn, now),
        2 * hand_factor(turn, Play(False, now.actions, JOKER)),
    )
    later = stakes.win[1] * (hand + chance * (on_joker - hand))
    caught = stakes.loss[0] + hand_value(turn.cards, False, house)
    is_worth_it = safe * later - (1 - safe) * caught > hand * stakes.win[0]
    return Play(False, (), now.discard) if is_worth_it else None
