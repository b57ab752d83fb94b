// The player of bots/hard.py, with bots/signs.py and bots/experience.py.
#pragma once

#include "race.hpp"

using Signs = Few<float, 128>;

// Each layer is its biases, and then the weights from each input in turn.
struct Experience {
  int layers;
  const int* sizes;
  const float* numbers;

  double correction(const Signs& signs) const {
    float level[256], sums[256];
    std::ranges::copy(signs, level);
    const float* next = numbers;
    for (int layer = 0; layer < layers; layer++) {
      int outputs = sizes[layer + 1];
      std::copy_n(next, outputs, sums), next += outputs;
      for (int input = 0; input < sizes[layer]; input++, next += outputs)
        if (float value = level[input])
          for (int unit = 0; unit < outputs; unit++) sums[unit] += value * next[unit];
      for (int unit = 0; unit < outputs; unit++) level[unit] = std::max(sums[unit], 0.0f);
    }
    return layers ? sums[0] : 0;
  }
};

struct Option {
  double value, wanted_value;  // The second includes the curiosity.
  Line line;
  Card discard;
  Signs signs;
};

struct Price {
  double value, race, feeds;
  int points;
  Cards kept;
  const Plan* plan;
};

struct Learner {
  const Weights& weights;
  const Experience& experience;
  double curiosity;
  std::mt19937_64& random;
};

class Judge {
 public:
  Judge(const Round& round, const Learner& learner)
      : round(round), learner(learner), reading(round, learner.weights), outlook(reading) {}

  std::optional<Option> best(const Turn& turn, const Line& greedy) {
    std::optional<Option> found;
    for (auto& line : candidates(turn, greedy)) consider(turn, line, found);
    return found;
  }

 private:
  const Round& round;
  const Learner& learner;
  Reading reading;
  Outlook outlook;
  std::normal_distribution<double> noise;

  static std::vector<Line> candidates(const Turn& turn, const Line& greedy) {
    if (turn.discard_only) return {greedy};
    std::vector<Line> lines, few;
    if (turn.opened_earlier)
      turn.open_lines(turn.hand, {}, [&](Offer offer) { lines.push_back(offer.line()); });
    else
      for (Packings packings(turn.hand); auto& way : packings.ways)
        if ((way.points ? way.points >= turn.minimum : turn.taken == NO_CARD) &&
            turn.can_end(way.left))
          lines.push_back({way.left, join_runs(packings.laid(way)), {}});
    auto keep = [&](const Line& line) {
      auto same = std::ranges::find(few, line.left, &Line::left);
      same == few.end() ? few.push_back(line) : void(*same = line);
    };
    std::vector<const Line*> order;
    for (auto& line : lines) order.push_back(&line);
    std::ranges::stable_sort(order, ranks_before, &Line::left);
    for (size_t at = 0; at < std::min<size_t>(3, order.size()); at++) keep(*order[at]);
    std::ranges::stable_sort(
        order, {}, [](auto* line) { return std::pair(-line->left.jokers(), -line->left.size()); });
    for (size_t at = 0; at < std::min<size_t>(2, order.size()); at++) keep(*order[at]);
    keep(greedy);
    return few;
  }

  void consider(const Turn& turn, const Line& line, std::optional<Option>& best) {
    Melds table = line.table(turn.melds);
    int opening = turn.opened_earlier ? 0 : points_in(line.first);
    bool closed = !turn.opened_earlier && !line.acts();
    Faces wanted = wanted_by(table);
    Race race(reading, reading.share(wanted));
    std::vector<Plan> plans =
        outlook.plans(line.left, table, closed * turn.minimum, !turn.needs_card);
    std::vector<Price> prices;
    for (auto& plan : plans) {
      Card card = plan.discard;
      if (card != NO_CARD && card == turn.taken) continue;
      Cards kept = card == NO_CARD ? line.left : line.left - card;
      int points = round.cost_of(kept, !closed);
      double worth =
          race.value(plan, plan.turns - (card == NO_CARD) * learner.weights.draw, points, closed);
      double feeds = card == NO_CARD ? 0 : reading.feeds(card, wanted);
      double swing = std::max(worth + reading.loss[0] + points, 0.0);
      prices.push_back({worth - feeds * swing + reading.opening_worth(opening), worth, feeds,
                        points, kept, &plan});
    }
    std::ranges::stable_sort(prices, std::greater(), &Price::value);
    prices.resize(std::min<size_t>(prices.size(), 8));
    Signs shared = shared_signs(table, wanted, opening, race);
    for (auto& price : prices) {
      Signs signs = signs_of(price, shared, wanted);
      double value = price.value + learner.experience.correction(signs);
      double wanted_value = value + learner.curiosity * noise(learner.random);
      if (!best || wanted_value > best->wanted_value)
        best = {value, wanted_value, line, price.plan->discard, signs};
    }
  }

  static void add(Signs& signs, auto... values) { (signs.add(float(values)), ...); }

  Signs shared_signs(const Melds& table, Faces wanted, int opening, const Race& race) const {
    const House& house = round.house;
    Signs signs;
    add(signs, 0, reading.turns_each, round.stock.size(), house.rising_minimum,
        house.unopened_penalty > 0, house.joker_in_hand);

    Few<int, 4> counts;
    int fewest = 14, jokers = 0;
    for (int seat : reading.others) {
      counts.add(reading.cards(seat) * round.opened[seat]);
      if (round.opened[seat]) fewest = std::min(fewest, reading.cards(seat));
    }
    auto holding = [&](int cards) { return std::ranges::count(counts, cards); };
    int after = counts[0], before = counts[counts.size - 1];
    add(signs, after > 0, after, after == 1, after == 2, after == 3, before > 0, before, holding(0),
        fewest, holding(1), holding(2), holding(3), holding(4) + holding(5),
        std::reduce(counts.begin(), counts.end()));
    add(signs, reading.win[0], reading.loss[0], reading.unseen.jokers());

    double fit = reading.share(wanted);
    ByTurn safe = race.safety(fit);
    for (Meld meld : table) jokers += meld.jokers();
    add(signs, fit, fit - reading.share(wanted_by(round.melds)), table.size, jokers, safe[0],
        safe[3]);
    int minimum = opening && house.rising_minimum ? opening + 1 : round.minimum;
    add(signs, opening > 0, minimum, reading.opening_worth(opening),
        reading.closed * (minimum - USUAL_MINIMUM));
    return signs;
  }

  Signs signs_of(const Price& price, Signs signs, Faces wanted) const {
    const Plan& plan = *price.plan;
    const Cards& unseen = reading.unseen;
    Card card = plan.discard;
    int kept = price.kept.size();
    signs[0] = price.value;
    add(signs, card == NO_CARD, price.race, price.feeds, price.points, kept, kept == 1, kept == 2,
        kept == 3, kept == 4, plan.turns, plan.loose_points, unseen.among(plan.awaited),
        unseen.among(plan.awaited & ~wanted));
    if (card == NO_CARD)
      add(signs, 0, 0, 0, 0);
    else
      add(signs, points_of(card), wanted >> card & 1, unseen.copies(card),
          reading.has_pair_for(card));
    add(signs, count(wanted & price.kept.naturals().one),
        plan.traits.closed ? plan.opening - round.minimum : 0);
    for (int trait = 1; trait < TRAITS; trait++) add(signs, plan.traits.all()[trait]);
    return signs;
  }
};

// The move, and how it was priced, unless it needed no thought.
inline std::pair<Move, std::optional<Option>> decide(const Round& round, const Learner& learner) {
  Turn start = round.begin_turn();
  Turn turn = start.needs_card ? start.take(round.fire.back()) : start;
  auto greedy = best_line(turn);
  if (!greedy) return {};
  if (greedy->goes_out()) return {normal::finish(turn, *greedy), {}};

  Judge judge(round, learner);
  auto best = judge.best(turn, *greedy);
  if (start.needs_card) {
    auto took_it = [&](auto& past) { return past.seat == round.turn && past.taken == turn.taken; };
    if (!best || (!best->line.acts() && std::ranges::any_of(round.history, took_it))) return {};
    auto drawing = judge.best(start, best_line(start).value_or(Line{start.hand, {}, {}}));
    if (!drawing || drawing->wanted_value >= best->wanted_value) return {{}, drawing};
  }
  if (!best) return {normal::finish(turn, *greedy), {}};
  return {Play{turn.taken != NO_CARD, best->line, best->discard}, best};
}
