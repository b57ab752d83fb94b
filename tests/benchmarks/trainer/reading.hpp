// What a seat can tell of the others, as in bots/reading.py and bots/stakes.py.
#pragma once

#include <cmath>

#include "round.hpp"

constexpr int HORIZON_TURNS = 12, TRAITS = 23;
using ByTurn = std::array<double, HORIZON_TURNS>;

struct Traits {
  double base, shape, closed, closed_shape, loose, singles, promise, single_promise, jokers,
      joker_shape, unlaid, outs, end_outs, short_, too_low, others, other_outs, other_plans,
      log_shape, prospect_outs, closed_loose, short_lift, late_outs;
  auto all() const { return std::bit_cast<std::array<double, TRAITS>>(*this); }
};

// Handed over from bots/weights.py, in its order.
struct Weights {
  Traits turns;
  double spare_out, draw, slowness, steadiness, open_threat, late_threat, closed_threat,
      opening_fits, opens_soon, shedding, their_shedding, feed_open, feed_closed, feed_finish,
      thrown, hand_prize, raised_minimum, first_to_open, partner_open, hareega_point;
};

struct Reading {
  const Round& round;
  const Weights& weights;
  Few<int, 4> others;
  double turns_each;
  Cards unseen{bit(53) - 1, bit(53) - 1};
  int unseen_count, closed = 0;
  ByTurn win, hand, loss;  // The stakes.

  Reading(const Round& round, const Weights& weights) : round(round), weights(weights) {
    for (int step = 1; step < round.seats; step++) others.add((round.turn + step) % round.seats);
    turns_each = double(round.history.size()) / round.seats;
    unseen = unseen - round.hands[round.turn];
    for (Card card : round.fire) unseen = unseen - card;
    for (Meld meld : round.melds) unseen = unseen - meld.cards();
    for (int seat : others) unseen = unseen - round.known[seat], closed += !round.opened[seat];
    unseen_count = std::max(unseen.size(), 1);
    read_next_player();
    weigh_stakes();
  }

  int cards(int seat) const { return round.hands[seat].size(); }
  double share(Faces faces) const { return double(unseen.among(faces)) / unseen_count; }

  ByTurn threats(int seat, double fit) const {
    int held = cards(seat);
    double late = 0.09 + 0.45 * fit, now, climb = 4;
    if (!round.opened[seat])
      now = weights.closed_threat * std::min(0.0006 * turns_each * turns_each, 0.1), climb = 11;
    else if (held == 1)
      now = fit, late = 0.04 + fit;
    else if (held == 3)
      now = 0.07 + 0.25 * fit;
    else if (held == 2)
      now = 0.8 * fit * fit, late = 0.05 + 0.65 * fit;
    else
      now = 1.3 * fit * fit / held, climb = held == 4 ? 3 : held + 1;
    if (round.opened[seat]) now *= weights.open_threat;
    double rise = (late * weights.late_threat - now) / climb;
    ByTurn found;
    for (int turn = 0; turn < HORIZON_TURNS; turn++)
      found[turn] = std::min(now + rise * std::min<double>(turn, climb), 0.9);
    return found;
  }

  double feeds(Card card, Faces wanted) const {
    int held = cards(others[0]);
    if (!round.opened[others[0]])
      return weights.feed_closed * std::min(turns_each / 6, 2.0) * has_pair_for(card);
    if (wanted & bit(card))
      return held == 1 ? std::min(weights.feed_finish, 1.0) : weights.feed_open / held;
    if (held < 3) return 0;
    return (held == 3 ? weights.feed_finish : weights.feed_open * 3 / held) * has_pair_for(card);
  }

  double has_pair_for(Card card) const {
    double pairs = 0;
    FOR_EACH (one, CATALOGUE.partners[card])
      FOR_EACH (two, CATALOGUE.thirds[card][one]) pairs += holds[one] * holds[two];
    double chance = std::min(pairs / 2 * std::max(12.0 / cards(others[0]), 1.0), 1.0);
    return refused & bit(card) ? chance * weights.thrown * weights.thrown : chance;
  }

  double opening_worth(int points) const {
    if (!points || !round.house.rising_minimum) return 0;
    double each = weights.first_to_open + weights.raised_minimum * (points - round.minimum);
    return double(closed) / others.size * each;
  }

 private:
  Faces refused = 0;
  double holds[53];

  void read_next_player() {
    int seat = others[0], turns = round.history.size();
    bool is_free = false;
    for (int at = 0; at < turns; at++) {
      const PastTurn& past = round.history[at];
      if (past.seat != seat) continue;
      if (at >= turns - 6 * round.seats) refused |= bit(past.discard);
      if (is_free && past.taken == NO_CARD) refused |= bit(round.history[at - 1].discard);
      is_free |= past.opens;
    }
    double each = double(cards(seat) - round.known[seat].size()) / unseen_count;
    for (Card card = 0; card <= JOKER; card++) {
      holds[card] = unseen.copies(card) * each * (refused & bit(card) ? weights.thrown : 1);
      if (round.known[seat].copies(card)) holds[card] = 1;
    }
  }

  void weigh_stakes() {
    double rivals = others.size, unopened = round.house.unopened_penalty ?: 102;
    for (int turn = 0; turn < HORIZON_TURNS; turn++) {
      double held = 0, kept = std::pow(std::min(weights.their_shedding, 1.0), turn + 1);
      for (int seat : others) {
        double points = round.opened[seat] ? cards(seat) * 6.3 : unopened;
        held += kept * points + (1 - kept) * std::min(points, 12.0);
      }
      win[turn] = held / rivals + WIN_POINTS;
      hand[turn] = weights.hand_prize * win[turn];
      loss[turn] = (WIN_POINTS - held * (rivals - 1) / rivals) / rivals;
    }
  }
};
