// A round of Classic or Saudi, as in rules/round.py, and the player of bots/normal.py.
#pragma once

#include <random>

#include "turns.hpp"

constexpr int RESHUFFLES = 2, WIN_POINTS = 30, USUAL_MINIMUM = 51, TURNS_MAX = 1000;

struct House {
  int minimum, rising_minimum, joker_in_hand, unopened_penalty;
};

struct Play {
  bool take;
  Line line;
  Card discard;
};
using Move = std::optional<Play>;  // Nothing is a draw.

struct PastTurn {
  int seat;
  Card taken, discard;
  bool opens;
};

struct Round {
  House house;
  int seats, turn, minimum;
  std::vector<Card> stock, fire;
  Cards hands[5], known[5];
  bool opened[5] = {}, needs_card = false, is_over = false, is_hand = false;
  Melds melds;
  std::vector<PastTurn> history;
  int reshuffles = 0;

  Round(House house, int seats, int dealer, std::span<const Card> deck)
      : house(house),
        seats(seats),
        turn((dealer + 1) % seats),
        minimum(house.minimum),
        stock(deck.begin(), deck.end()) {
    for (int seat = 0; seat < seats; seat++)
      while (hands[seat].size() < 14 + (seat == turn)) draw(seat);
  }

  Turn begin_turn() const {
    return {hands[turn], melds, minimum, opened[turn], needs_card, history.empty()};
  }

  void draw(int seat) {
    hands[seat] = hands[seat] + stock.back(), stock.pop_back(), needs_card = false;
  }

  void play(const Play& play, std::mt19937_64& random) {
    Card taken = play.take ? fire.back() : NO_CARD;
    if (play.take)
      known[turn] = known[turn] + taken, hands[turn] = hands[turn] + taken, fire.pop_back();
    Pieces then = join_runs(play.line.then);
    bool opens = play.line.acts() && !opened[turn];
    if (opens && house.rising_minimum) minimum = opening(play.line.first, then) + 1;
    for (auto& piece : play.line.then)
      if (piece.onto >= 0) then.add(piece);
    for (auto& pieces : {play.line.first, then}) {
      apply(pieces, melds);
      for (auto& piece : pieces) known[turn] = known[turn] - piece.cost + Cards::of(0, piece.frees);
    }
    hands[turn] = play.line.left - play.discard, known[turn] = known[turn] - play.discard;
    opened[turn] |= opens;
    history.push_back({turn, taken, play.discard, opens});
    is_hand = opens && !hands[turn].one;
    is_over = !hands[turn].one || history.size() >= TURNS_MAX ||
              (stock.empty() && reshuffles >= RESHUFFLES);
    if (stock.empty() && !is_over) {
      std::swap(stock, fire), reshuffles++;
      std::ranges::shuffle(stock, random);
    }
    fire.push_back(play.discard);
    turn = (turn + 1) % seats, needs_card = true;
  }

  int cost_of(Cards cards, bool is_open) const {
    if (!is_open && house.unopened_penalty) return house.unopened_penalty;
    return cards.pips() + cards.jokers() * house.joker_in_hand;
  }

  int penalty(int seat) const {
    return (1 + is_hand) * (hands[seat].one ? cost_of(hands[seat], opened[seat]) : -WIN_POINTS);
  }

 private:
  // Every meld counts that does not wait for the joker of a swap.
  int opening(const Pieces& first, const Pieces& then) const {
    Cards held = hands[turn];
    for (auto& piece : first)
      if (piece.onto < 0) held = held - piece.cost;
    int most = 0;
    for (Faces chosen = 0; chosen < bit(then.size); chosen++) {
      int jokers = 0, points = 0;
      FOR_EACH (place, chosen) jokers += then[place].cost.jokers(), points += then[place].points;
      if (jokers <= held.jokers()) most = std::max(most, points);
    }
    return points_in(first) + most;
  }
};

namespace normal {

inline Cards loose_in(Cards hand, int minimum) {
  Packings packings(hand);
  return std::ranges::min(packings.ways, {},
                          [&](const Packing& way) {
                            return std::tuple(way.points < minimum, way.left.size(), -way.points);
                          })
      .left;
}

inline Play finish(const Turn& turn, const Line& line) {
  bool is_open = turn.opened_earlier || line.acts();
  Faces loose = (is_open ? line.left : loose_in(line.left, turn.minimum)).one;
  Faces wanted = wanted_by(turn.melds), allowed = line.left.one;
  auto worth = [&](Card card) {
    if (card == JOKER) return std::tuple(true, true, 0.0, 0);
    Faces thirds = 0;
    FOR_EACH (other, loose & ~bit(JOKER)) thirds |= CATALOGUE.thirds[card][other];
    double outs =
        line.left.size() > 3 ? count(thirds) / (line.left.copies(card) > 1 ? 4.0 : 1.0) : 0;
    int points = is_open ? -points_of(card) : points_of(card);
    return std::tuple(false, !(loose & bit(card)), outs + 3 * (wanted >> card & 1), points);
  };
  if (turn.taken != NO_CARD && allowed != bit(turn.taken)) allowed &= ~bit(turn.taken);
  Card discard = NO_CARD;
  FOR_EACH (card, allowed)
    if (discard == NO_CARD || worth(card) < worth(discard)) discard = card;
  return {turn.taken != NO_CARD, line, discard};
}

inline Move choose(const Round& round) {
  Turn start = round.begin_turn();
  if (!start.needs_card) return finish(start, *best_line(start));
  Turn turn = start.take(round.fire.back());
  auto line = best_line(turn);
  if (!line) return {};
  if (turn.taken != JOKER && !line->goes_out())
    if (auto without = best_line(start);
        without && coarse_rank(line->left) > coarse_rank(without->left))
      return {};
  return finish(turn, *line);
}

}  // namespace normal
