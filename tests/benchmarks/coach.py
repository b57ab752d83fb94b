"""Whether the coach is right, and what it costs: `python -m tests.benchmarks.coach [ROUNDS]`."""

import sys
import time
from collections import Counter, defaultdict
from statistics import fmean

from hand_p2p.bots.arena import estimate
from hand_p2p.bots.coach.losses import grade_of
from hand_p2p.bots.coach.practice import Practice
from hand_p2p.bots.coach.review import closeness, review_round
from hand_p2p.bots.dealer import play_round
from hand_p2p.bots.levels import BOTS, choose_move
from hand_p2p.rules.game import Game
from hand_p2p.rules.house import make_rules
from hand_p2p.rules.moves import Draw
from hand_p2p.rules.record import Record
from hand_p2p.rules.replay import Replay
from hand_p2p.rules.view import view_of

LEVELS = ("easy", "normal", "hard", "normal")


def fresh_round(seed, levels=LEVELS, variant="classic"):
    game = Game.new(make_rules(variant), len(levels))
    _, round = play_round(game, [BOTS[level] for level in levels], f"coach/{seed}")
    return Replay(Record(game.rules, tuple("ABCDE"[: len(levels)]), (round,))).positions(0)


def gain_after(positions, mark, move, levels=LEVELS):
    """What the seat gains on the others if it makes this move, and all play on at their levels."""
    practice = Practice.of(positions[mark.turn + 1 :])
    if mark.is_after_draw:
        practice.move(mark.seat, Draw())
    practice.move(mark.seat, move)
    while round := practice.game.round:
        view = view_of(practice.game, round.turn)
        practice.move(round.turn, choose_move(view, levels[round.turn]))
    penalties = practice.game.sheet.rows[-1].penalties
    own = penalties[mark.seat]
    return (sum(penalties) - own) / (len(penalties) - 1) - own


def advantages(positions, marks, levels=LEVELS):
    """For each graded mark, how much better the round goes with the advice than it really did."""
    penalties = positions[-1].game.score().sheet.rows[-1].penalties
    for mark in (mark for mark in marks if mark.grade):
        own = penalties[mark.seat]
        really = (sum(penalties) - own) / (len(penalties) - 1) - own
        yield mark, gain_after(positions, mark, mark.better, levels) - really


def hard_plays(positions):
    for position in positions[1:]:
        seat, game = position.turn.seat, position.before
        choose_move(view_of(game, seat), "hard")
        if position.turn.drew:
            choose_move(view_of(game.draw(seat, position.turn.card), seat), "hard")


def told(samples):
    mean = estimate(samples)
    return f"{mean.mean:.1f} ± {mean.high - mean.mean:.1f}"


def main(rounds=300):
    losses, gains, by_grade = defaultdict(list), [], defaultdict(list)
    kinds, seconds = Counter(), Counter()
    for seed in range(rounds):
        positions = fresh_round(seed)
        jobs = {"hard": hard_plays, "review": lambda p: (review_round(p), closeness(p))[0]}
        for name in sorted(jobs, reverse=seed % 2):  # Whichever is second finds caches warm.
            began = time.process_time()
            if done := jobs[name](positions):
                review = done
            seconds[name] += time.process_time() - began
        for seat, level in enumerate(LEVELS):
            losses[level].append(review.loss_of(seat) or 0)
        kinds.update(mark.kind for mark in review.marks if mark.grade)
        kinds["(turns that lost enough)"] += sum(bool(grade_of(each)) for _, each in review.losses)
        if found := list(advantages(positions, review.marks)):
            gains.append(fmean(gain for _, gain in found))  # One round's marks share their luck.
        for mark, gain in found:
            by_grade[mark.grade].append((mark.loss, gain))
    for level, samples in losses.items():
        print(f"{level} loses {told(samples)} a round")
    print(f"The advice gains {told(gains)} a mark, in the {len(gains)} rounds that had one")
    for grade, pairs in by_grade.items():
        said, found = zip(*pairs, strict=True)
        print(f"  {grade}: {len(pairs)} marks, estimated {fmean(said):.1f}, found {told(found)}")
    print(f"The review takes {seconds['review'] / seconds['hard']:.2f} of hard's CPU time")
    print(dict(kinds.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
