// The ways to play a turn, as in bots/solver.py and bots/turns.py.
#pragma once

#include <span>
#include <unordered_map>

#include "cards.hpp"

using Pieces = Few<Piece, 14>;

struct Packing {
  Cards left;
  Faces tickets;
  int points;
  Few<uint16_t, 14> laid;
};

// Every way to lay some of these pieces.
class Packings {
 public:
  std::vector<Piece> pieces;
  std::vector<Packing> ways;

  Packings(Cards hand, std::vector<Piece> some) : pieces(std::move(some)) {
    std::ranges::stable_sort(pieces, {}, [](const Piece& piece) { return piece.cost.jokers(); });
    ways.push_back({hand, 0, 0, {}});
    for (size_t place = 0; place < pieces.size(); place++) fitting.push_back(place);
    extend(Packing(ways[0]), 0);
  }
  explicit Packings(Cards hand) : Packings(hand, melds_in(hand)) {}

  Pieces laid(const Packing& way) const {
    Pieces found;
    for (int place : way.laid) found.add(pieces[place]);
    return found;
  }

 private:
  using Key = std::array<Faces, 3>;
  struct Hash {
    size_t operator()(const Key& key) const noexcept { return key[0] + 31 * key[1] + 961 * key[2]; }
  };
  std::unordered_map<Key, size_t, Hash> places;  // In `ways`.
  std::vector<uint16_t> fitting;                 // A stack of lists, one for each depth.

  void extend(const Packing& from, size_t first) {
    size_t last = fitting.size();
    for (size_t place = first; place < last; place++) {
      const Piece& piece = pieces[fitting[place]];
      Packing way{from.left - piece.cost, from.tickets | piece.ticket(), from.points + piece.points,
                  from.laid};
      auto [earlier, is_new] =
          places.try_emplace({way.left.one, way.left.two, way.tickets}, ways.size());
      if (!is_new && ways[earlier->second].points >= way.points) continue;
      way.laid.add(fitting[place]);
      is_new ? ways.push_back(way) : void(ways[earlier->second] = way);
      for (size_t later = place; later < last; later++) {
        const Piece& other = pieces[fitting[later]];
        if (way.left.holds(other.cost) && !(way.tickets & other.ticket()))
          fitting.push_back(uint16_t(fitting[later]));
      }
      extend(way, last);
      fitting.resize(last);
    }
  }
};

inline Pieces join_runs(const Pieces& pieces) {
  Pieces melds;
  for (auto& piece : pieces)
    if (piece.onto < 0) melds.add(piece);
  for (int one = 0; one < melds.size; one++)
    for (int other = 0; other < melds.size; other++) {
      Meld lower = melds[one].meld, upper = melds[other].meld;
      if (!lower.is_run || !upper.is_run || lower.suit != upper.suit) continue;
      if (lower.low + lower.length != upper.low || lower.length + upper.length > 13) continue;
      lower.length += upper.length, lower.places |= upper.places;
      melds[one] = Piece::laying(lower);
      melds.erase(other);
      return join_runs(melds);
    }
  return melds;
}

inline void apply(const Pieces& pieces, Melds& table) {
  for (auto& piece : pieces)
    piece.onto < 0 ? table.add(piece.meld) : void(table[piece.onto] = piece.meld);
}

inline int points_in(const Pieces& pieces) {
  int points = 0;
  for (auto& piece : pieces) points += piece.points;
  return points;
}

// A turn up to its discard.
struct Line {
  Cards left;
  Pieces first, then;

  bool goes_out() const { return left.size() == 1; }
  bool acts() const { return first.size || then.size; }
  Melds table(Melds melds) const { return apply(first, melds), apply(then, melds), melds; }
};

inline auto coarse_rank(Cards left) {
  return std::tuple(left.size() != 1, left.size() - left.jokers(), -left.jokers());
}
inline bool ranks_before(Cards one, Cards other) {
  return coarse_rank(one) != coarse_rank(other) ? coarse_rank(one) < coarse_rank(other)
                                                : one < other;
}

// A line that is put together only if it is wanted.
struct Offer {
  const Pieces& first;
  const Packings& packings;
  const Packing& way;
  Line line() const { return {way.left, first, packings.laid(way)}; }
};

// `table` includes the melds of `first`.
template <class Visit>
void all_lines(Cards hand, const Melds& table, const Pieces& first, bool keep_jokers, Visit&& visit,
               int start = 0) {
  Cards usable = keep_jokers ? hand.naturals() : hand;
  std::vector<Piece> pieces = melds_in(usable);
  add_lay_offs(pieces, usable, table);
  Packings packings(hand, std::move(pieces));
  for (auto& way : packings.ways) visit(Offer{first, packings, way});

  for (int8_t number = start; number < table.size; number++) {
    Meld meld = table[number];
    auto swap = [&](Faces price, Meld swapped) {
      if (!hand.holds({price})) return;
      int8_t frees = meld.jokers() - swapped.jokers();
      Melds after = table;
      Pieces more = first;
      after[number] = swapped, more.add({{price}, swapped, number, 0, frees});
      all_lines(hand - Cards{price} + Cards::of(0, frees), after, more, keep_jokers, visit, number);
    };
    if (meld.is_run)
      FOR_EACH (rank, meld.places) {
        Meld swapped = meld;
        swapped.places ^= bit(rank);
        swap(bit(natural(rank, meld.suit)), swapped);
      }
    if (!meld.is_run && meld.jokers()) swap(meld.stands_for(), {false, 0, meld.low, 4, 15});
  }
}

struct Turn {
  Cards hand;
  const Melds& melds;
  int minimum;
  bool opened_earlier, needs_card, discard_only;
  Card taken = NO_CARD;

  Turn take(Card card) const {
    return {hand + card, melds, minimum, opened_earlier, false, false, card};
  }
  bool can_end(Cards left) const {
    if (!left.one || taken == NO_CARD) return left.one;
    return left.size() == 1 || left.size() > left.copies(taken);
  }
  template <class Visit>
  void open_lines(Cards held, const Pieces& opening, Visit&& visit) const {
    Melds table = melds;
    apply(opening, table);
    all_lines(held, table, opening, false, [&](Offer offer) {
      if (can_end(offer.way.left)) visit(offer);
    });
  }
  void improve(std::optional<Line>& best, Cards held, const Pieces& opening) const {
    open_lines(held, opening, [&](Offer offer) {
      if (!best || ranks_before(offer.way.left, best->left)) best = offer.line();
    });
  }
};

// Tries each choice of melds that reaches the minimum with its last one, until one is ideal.
inline void try_bare_openings(const Turn& turn, Cards hand, std::span<const Piece> pieces,
                              const Pieces& laid, Cards ideal, std::optional<Line>& best) {
  for (size_t place = 0; place < pieces.size(); place++) {
    if (best && !ranks_before(ideal, best->left)) return;
    if (!hand.holds(pieces[place].cost)) continue;
    Cards left = hand - pieces[place].cost;
    Pieces more = laid;
    more.add(pieces[place]);
    if (left.one && points_in(more) >= turn.minimum)
      turn.improve(best, left, more);
    else
      try_bare_openings(turn, left, pieces.subspan(place), more, ideal, best);
  }
}

inline std::optional<Line> best_opening(const Turn& turn) {
  Packings packings(turn.hand);
  const Packing* most = nullptr;
  auto key = [](const Packing& way) { return std::pair(way.left.size(), -way.points); };
  for (auto& way : packings.ways) {
    if (way.points < turn.minimum || !way.left.one) continue;
    if (way.left.size() == 1) return Line{way.left, join_runs(packings.laid(way)), {}};
    if (!most || key(way) < key(*most) || (key(way) == key(*most) && way.left < most->left))
      most = &way;
  }
  std::optional<Line> ideal, best;
  if (most) turn.improve(ideal, turn.hand, {});
  if (!ideal) return {};
  turn.improve(best, most->left, join_runs(packings.laid(*most)));
  try_bare_openings(turn, turn.hand, melds_in(turn.hand), {}, ideal->left, best);
  return best;
}

inline std::optional<Line> best_line(const Turn& turn) {
  std::optional<Line> best;
  if (turn.opened_earlier) return turn.improve(best, turn.hand, {}), best;
  if (!turn.discard_only) best = best_opening(turn);
  return best || turn.taken != NO_CARD ? best : Line{turn.hand, {}, {}};
}
