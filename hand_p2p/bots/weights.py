"""The hard bot's judgement, as numbers. `tests/benchmarks/tune.py` fits them by playing."""

from typing import NamedTuple

from msgspec import Struct


class Traits(NamedTuple):
    """What makes a hand quick or slow to go out."""

    base: float = 0
    shape: float = 0  # The turns that its shape needs.
    closed: float = 0  # Whether it has yet to open.
    closed_shape: float = 0
    loose: float = 0  # Naturals that are in no meld.
    singles: float = 0  # Loose cards that are in no prospect either.
    promise: float = 0  # The ways to draw two cards that make a meld with a loose one.
    single_promise: float = 0
    jokers: float = 0  # Held, and so still free to fill any gap.
    joker_shape: float = 0
    unlaid: float = 0  # Cards that an open player could lay and keeps.
    outs: float = 0  # The logarithm of the share of unseen cards that it waits for.
    end_outs: float = 0  # The unseen cards that would extend a meld.
    short: float = 0  # The share of the minimum that its melds lack.
    too_low: float = 0  # The points that even the finished hand would lack.
    others: float = 0  # More players put more melds on the table.
    other_outs: float = 0  # What it waits for when it is arranged in other ways.
    other_plans: float = 0


class Weights(Struct, frozen=True):
    # The turns that one unit of each trait adds.
    turns: Traits = Traits(
        shape=1, promise=-0.004, jokers=-0.3, short=1, too_low=0.1, other_outs=-0.5
    )
    spare_out: float = 0.5  # The share of an out that needs a pair to be broken up.
    draw: float = 1.0  # The turns that a draw is worth, against a take.

    # The race.
    slowness: float = 1.3  # Turns are estimated with late finishes discounted. This undoes that.
    steadiness: float = 1.4  # 1 would make a finish as likely now as in any later turn.
    open_threat: float = 1.0
    late_threat: float = 1.0
    closed_threat: float = 1.0
    foresight: float = 0.7  # The share of later danger that comes with no warning.
    opens_soon: float = 0.25  # The chance, each turn, that a short hand reaches the minimum.
    shedding: float = 0.85  # The share of its loose points that an open hand keeps each turn.
    their_shedding: float = 0.8

    # Discards, as shares of the round that they give away.
    feed_open: float = 0.4
    feed_closed: float = 0.1
    feed_finish: float = 1.0
    thrown: float = 0.4  # How likely a player is to want a card like one that they threw.

    # Penalty points.
    hand_prize: float = 1.0
    raised_minimum: float = 0.1  # For each point that an opening adds to the next one's minimum.
    first_to_open: float = 3.0
    partner_open: float = 3.0
    hareega_point: float = 50.0


WEIGHTS = Weights()
