// How soon a hand could go out, as in bots/shape.py and bots/outlook.py.
#pragma once

#include <numeric>

#include "reading.hpp"

using Shape = Few<std::pair<int, int>, 15>;  // Of each prospect: its outs, and the cards held.

namespace shape {

constexpr double SURVIVAL = 0.88;

inline Shape fitting(const Shape& prospects, int loose) {
  Shape kept;
  for (int at = 0; at < std::min(prospects.size, 4); at++)
    if (prospects[at].second <= loose) kept.add(prospects[at]), loose -= prospects[at].second;
  return kept;
}

inline bool is_complete(int loose, const Shape& prospects, int jokers) {
  int pairs = std::ranges::count(prospects, 2, &std::pair<int, int>::second);
  int covered = std::min(jokers, prospects.size) + std::min(jokers, pairs);
  return loose <= 2 * jokers && loose <= std::max(covered, jokers - 1);
}

inline double chance(int loose, const Shape& prospects, int ends, int jokers, bool opened) {
  if (is_complete(loose, prospects, jokers)) return SURVIVAL;
  static std::unordered_map<uint64_t, double> known;
  uint64_t key = 1;
  for (auto [outs, held] : prospects) key = key << 6 | outs << 2 | held;
  key = key << 16 | loose << 8 | ends << 3 | jokers << 1 | opened;
  if (auto found = known.find(key); found != known.end()) return found->second;

  double moving = 0, gain = 0;
  auto draw = [&](int outs, bool thrown, int left, const Shape& all, int open_ends, int wild) {
    Shape kept = fitting(all, left);
    bool done = is_complete(left, kept, wild);
    double odds = outs / 75.0 * (thrown && (opened || done) ? 1.6 : 1);
    moving += odds;
    gain += odds * (done ? 1 : chance(left, kept, open_ends, wild, opened));
  };
  draw(std::max(ends, 1), true, loose - 1, prospects, std::max(ends - 1, 0), jokers);
  if (jokers < 2) draw(1, false, loose - 1, prospects, ends, jokers + 1);
  int singles = loose;
  for (int at = 0; at < prospects.size; at++) {
    auto [outs, held] = prospects[at];
    Shape others = prospects;
    others.erase(at), singles -= held;
    if (loose > held)
      draw(outs, true, loose - held - 1, others, std::min(ends + 2 * (held - 1), 16), jokers);
  }
  if (singles >= 2 && prospects.size < 4) {
    Shape paired = prospects;
    paired.add({3, 2});
    std::ranges::sort(paired, std::greater());
    draw(8 * std::min(singles, 4), false, loose, paired, ends, jokers);
  }
  return known[key] =
             SURVIVAL * gain / (std::max(moving, 1.0) - SURVIVAL * std::max(1 - moving, 0.0));
}

inline double turns_to_finish(int loose, const Shape& prospects, int ends, int jokers,
                              bool opened) {
  double odds = chance(loose, fitting(prospects, loose), std::min(ends, 16), jokers, opened);
  return std::log(odds) / std::log(SURVIVAL);
}

}  // namespace shape

struct Plan {
  Card discard;
  double turns;
  Traits traits;
  int loose_points, opening;
  Faces awaited;
};

class Outlook {
 public:
  explicit Outlook(const Reading& reading) : reading(reading) {
    FOR_EACH (card, reading.round.hands[reading.round.turn].one & ~bit(JOKER)) weigh(card);
    if (!reading.round.fire.empty() && reading.round.fire.back() != JOKER)
      weigh(reading.round.fire.back());
  }

  // The best plan after each discard. `minimum` is 0 once open.
  std::vector<Plan> plans(Cards hand, const Melds& table, int minimum, bool discarding) const {
    auto looseness = [](Cards left) { return left.size() - 2 * left.jokers(); };
    std::vector<Line> tightest;
    all_lines(hand, table, {}, true, [&](Offer offer) {
      auto of_line = [&](const Line& line) { return looseness(line.left); };
      auto place = std::ranges::upper_bound(tightest, looseness(offer.way.left), {}, of_line);
      if (place - tightest.begin() < 12) tightest.insert(place, offer.line());
      if (tightest.size() > 12) tightest.pop_back();
    });
    std::array<int, 54> openings = {};  // By the discard. The first is for none.
    if (minimum)
      for (Packings packings(hand); auto& way : packings.ways) {
        openings[0] = std::max(openings[0], way.points);
        FOR_EACH (card, way.left.one) openings[card + 1] = std::max(openings[card + 1], way.points);
      }
    std::vector<Plan> all, best;
    for (auto& line : tightest)
      if (looseness(line.left) <= looseness(tightest[0].left) + 3)
        add_plans(all, hand, line, table, minimum, openings, discarding);
    for (auto& plan : all)
      if (std::ranges::find(best, plan.discard, &Plan::discard) == best.end())
        best.push_back(best_of(all, plan));
    return best;
  }

 private:
  struct Prospect {
    int outs;
    Faces held, thirds;
  };
  const Reading& reading;
  int promises[52];

  int outs_of(Faces faces) const { return reading.unseen.among(faces); }

  void weigh(Card card) {
    promises[card] = 0;
    FOR_EACH (one, CATALOGUE.partners[card])
      promises[card] += reading.unseen.copies(one) * outs_of(CATALOGUE.thirds[card][one]);
  }

  double promise(Faces faces) const {
    int sum = 0;
    FOR_EACH (card, faces) sum += promises[card];
    return sum;
  }

  double turns(const Traits& traits) const {
    auto values = traits.all(), weights = reading.weights.turns.all();
    return std::inner_product(values.begin(), values.end(), weights.begin(), 0.0);
  }

  Plan best_of(const std::vector<Plan>& all, Plan best) const {
    for (auto& plan : all)
      if (plan.discard == best.discard && plan.turns < best.turns) best = plan;
    int near = 0, outs = outs_of(best.awaited);
    Faces awaited = 0;
    for (auto& plan : all)
      if (plan.discard == best.discard && plan.turns <= best.turns + 1.5)
        near++, awaited |= plan.awaited;
    best.traits.other_outs = (outs_of(awaited) - outs) / (outs + 4.0);
    best.traits.other_plans = std::log(near);
    best.turns = turns(best.traits);
    return best;
  }

  void add_plans(std::vector<Plan>& found, Cards hand, const Line& line, const Melds& table,
                 int minimum, const std::array<int, 54>& openings, bool discarding) const {
    Cards loose = line.left.naturals();
    Faces ends = 0;
    std::vector<Prospect> prospects = prospects_of(loose.one, line.table(table), ends);
    int wild = line.left.jokers(), melded = 10 * wild + points_in(line.then);
    bool closed = minimum;

    auto add = [&](Card discard, Cards kept) {
      Cards singles = kept;
      Faces awaited = 0;
      Shape shape = match(singles, prospects, awaited);
      if (singles.one || shape.size > 1) awaited |= ends;
      int points = kept.pips(), opening = openings[discard + 1];
      double size = kept.size(), can_meld = size + wild > 2, prospect_outs = 0;
      double needed = shape::turns_to_finish(size, shape, outs_of(ends), wild, !closed);
      double rarity = std::log((outs_of(awaited) + 2.0) / reading.unseen_count);
      double short_ = closed ? std::max(1 - double(opening) / minimum, 0.0) : 0;
      for (auto [outs, held] : shape) prospect_outs += outs;
      Traits traits{
          .base = 1,
          .shape = needed,
          .closed = double(closed),
          .closed_shape = closed * needed,
          .loose = size,
          .singles = double(singles.size()),
          .promise = can_meld * promise(kept.one),
          .single_promise = can_meld * promise(singles.one),
          .jokers = double(wild),
          .joker_shape = wild * needed,
          .unlaid = closed ? 0.0 : hand.size() - line.left.size(),
          .outs = rarity,
          .end_outs = double(outs_of(ends)),
          .short_ = short_,
          .too_low = double(std::max(minimum - melded - points, 0)),
          .others = double(reading.others.size),
          .other_outs = 0,
          .other_plans = 0,
          .log_shape = std::log(needed),
          .prospect_outs = prospect_outs,
          .closed_loose = closed * size,
          .short_lift = short_ * points,
          .late_outs = rarity * (size <= 3 + 2 * wild),
      };
      found.push_back({discard, turns(traits), traits, points, opening, awaited});
    };
    if (!discarding) return add(NO_CARD, loose);
    FOR_EACH (card, loose.one) add(card, loose - card);
  }

  std::vector<Prospect> prospects_of(Faces loose, const Melds& melds, Faces& ends) const {
    std::vector<Prospect> found;
    for (Meld meld : melds) {
      Faces near = 0;
      for (Fit fit : fits(meld)) near |= bit(fit.card) & ~bit(JOKER);
      ends |= near | (meld.is_run ? meld.stands_for() : 0);
      for (Fit gap : fits(meld))
        if (gap.card != JOKER)
          for (Fit beyond : fits(gap.longer))
            if (bit(beyond.card) & loose & ~near)
              found.push_back({outs_of(bit(gap.card)), bit(beyond.card), bit(gap.card)});
    }
    FOR_EACH (one, loose)
      FOR_EACH (other, loose & CATALOGUE.partners[one] & ~(bit(one) - 1)) {
        Faces thirds = CATALOGUE.thirds[one][other];
        found.push_back({outs_of(thirds), bit(one) | bit(other), thirds});
      }
    std::ranges::stable_sort(found, {},
                             [](const Prospect& each) { return -each.outs - count(each.held); });
    return found;
  }

  // Leaves the singles in `free`.
  Shape match(Cards& free, const std::vector<Prospect>& prospects, Faces& awaited) const {
    Cards cards = free;
    Few<std::pair<Faces, double>, 15> chosen;
    Few<const Prospect*, 128> spare;
    for (auto& each : prospects) {
      auto is_same = [&](auto& other) { return other.first == each.held; };
      if (free.holds({each.held}) && std::ranges::none_of(chosen, is_same))
        free = free - Cards{each.held}, chosen.add({each.held, each.outs}), awaited |= each.thirds;
      else if (cards.holds({each.held}))
        spare.add(&each);
    }
    for (auto* each : spare) {
      auto host =
          std::ranges::find_if(chosen, [&](auto& other) { return other.first & each->held; });
      bool is_whole = free.one & each->held && cards.size() > 3;
      host->second += outs_of(each->thirds & ~awaited) * (is_whole ? 1 : reading.weights.spare_out);
      awaited |= each->thirds;
    }
    Shape shape;
    for (auto [held, outs] : chosen)
      shape.add({std::min<int>(std::nearbyint(outs), 8), count(held)});
    std::ranges::sort(shape, std::greater());
    return shape;
  }
};
