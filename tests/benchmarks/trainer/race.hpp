// The rest of the round as a race, as in bots/race.py.
#pragma once

#include "outlook.hpp"

class Race {
 public:
  Race(const Reading& reading, double fit) : reading(reading) {
    const Round& round = reading.round;
    if (round.reshuffles >= RESHUFFLES) {
      int draws_left = std::max(int(round.stock.size()) - round.needs_card, 0);
      turns = std::min(draws_left / round.seats + 1, HORIZON_TURNS);
    }
    for (int seat : reading.others)
      if (!round.opened[seat]) doubled += reading.threats(seat, fit)[0];
    safe = safety(fit), safe_once_open = safety(fit + reading.weights.opening_fits);
    for (int turn = 0; turn <= turns; turn++)
      spent[turn] = std::pow(turn, reading.weights.steadiness);
    for (int turn = 0; turn < turns; turn++) shed[turn] = std::pow(reading.weights.shedding, turn);
  }

  // The chance that no opponent goes out before each of our turns.
  ByTurn safety(double fit) const {
    ByTurn found;
    found.fill(1);
    for (int seat : reading.others)
      for (int turn = 0; double threat : reading.threats(seat, fit)) found[turn++] *= 1 - threat;
    return found;
  }

  double value(const Plan& plan, double needed, int cost, bool closed) const {
    const Weights& weights = reading.weights;
    double pace = std::pow(std::max(needed, 0.3) * weights.slowness, -weights.steadiness);
    double may_open = plan.traits.short_ ? weights.opens_soon : 1, opened = 0, held = 0;
    for (int turn = turns - 1; turn >= 0; turn--) {
      double out = 1 - std::exp(pace * (spent[turn] - spent[turn + 1])), win = reading.win[turn];
      auto step = [&](const ByTurn& safety, double caught, double prize, double later) {
        double goes_on = safety[turn] * (turn < turns - 1);
        return goes_on * (out * prize + (1 - out) * later) -
               (1 - goes_on) * (reading.loss[turn] + caught);
      };
      if (closed)
        held = step(safe, cost, win + reading.hand[turn],
                    held + may_open * std::max(opened - held, 0.0));
      opened = step(closed ? safe_once_open : safe, turn ? plan.loose_points * shed[turn] : cost,
                    win, opened);
    }
    return (closed ? held : opened) - doubled * (cost + reading.loss[0]);
  }

 private:
  const Reading& reading;
  int turns = HORIZON_TURNS;
  double doubled = 0, spent[HORIZON_TURNS + 1];
  ByTurn safe, safe_once_open, shed;
};
