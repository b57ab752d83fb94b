"""Positions spelled out as text, and house rules drawn at random."""

from msgspec.structs import replace

from hand_p2p.rules.cards import DECK
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import HOUSE_RULES, make_rules
from hand_p2p.rules.options import readings
from hand_p2p.rules.round import Round
from hand_p2p.rules.typed import parse_cards
from hand_p2p.rules.view import view_of


def game_at(*hands, table=(), fire="", opened=(), drawn=True, variant="classic", **house):
    """Seat 0 is to move. A number stands for a hand of so many face-down cards."""
    rules = make_rules(variant, house)
    held = tuple((None,) * hand if isinstance(hand, int) else parse_cards(hand) for hand in hands)
    melds = tuple(meld(text, rules.house) for text in table)
    dealt = sum(map(len, held)) + sum(len(each.cards) for each in melds) + len(parse_cards(fire))
    round = Round(
        rules.house,
        dealer=len(hands) - 1,
        hands=held,
        known=((),) * len(hands),
        opened=tuple(seat in opened for seat in range(len(hands))),
        stock=len(DECK) - dealt,
        minimum=rules.house.minimum,
        turn=0,
        phase="play" if drawn else "draw",
        melds=melds,
        owners=(1,) * len(melds),
        fire=parse_cards(fire),
    )
    return replace(Game.new(rules, len(hands)), round=round)


def view_at(*hands, **position):
    return view_of(game_at(*hands, **position), 0)


def meld(text, house):
    cards = parse_cards(text)
    return next(m for m in readings(cards, house) if m.kind == "set" or m.cards == cards)


def any_house(random):
    """About half of the house rules keep their defaults."""
    return {
        key: random.choice(all_)
        for key, all_ in ((k, rule.values) for k, rule in HOUSE_RULES.items())
        if random.random() < 0.5
    }
