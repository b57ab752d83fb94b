// Cards, hands and melds, as in rules/cards.py, rules/melds.py and bots/pieces.py.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstdint>
#include <optional>
#include <tuple>
#include <vector>

using Card = int;        // Its place in FACES.
using Faces = uint64_t;  // A bit for each.

constexpr Card JOKER = 52, NO_CARD = -1;

constexpr Faces bit(Card card) { return Faces{1} << card; }
constexpr Card natural(int rank, int suit) { return suit * 13 + (rank + 12) % 13; }
constexpr int points_of(Card card) { return card % 13 ? std::min(card % 13 + 1, 10) : 11; }
constexpr int count(Faces faces) { return std::popcount(faces); }

#define FOR_EACH(card, faces)                        \
  for (Faces rest = (faces); rest; rest &= rest - 1) \
    if (Card card = std::countr_zero(rest); true)

// A short list that needs no heap.
template <class T, int CAPACITY>
struct Few {
  int size = 0;
  T items[CAPACITY];
  void add(const T& item) { assert(size < CAPACITY), items[size++] = item; }
  void erase(int place) { std::copy(items + place + 1, end(), items + place), size--; }
  T& operator[](int place) { return items[place]; }
  const T& operator[](int place) const { return items[place]; }
  T* begin() { return items; }
  T* end() { return items + size; }
  const T* begin() const { return items; }
  const T* end() const { return items + size; }
};

struct Cards {
  Faces one = 0, two = 0;  // The faces that are held at least once, and twice.

  static Cards of(Faces naturals, int jokers) {
    return {naturals | (jokers > 0) * bit(JOKER), (jokers > 1) * bit(JOKER)};
  }
  int size() const { return count(one) + count(two); }
  int copies(Card card) const { return (one >> card & 1) + (two >> card & 1); }
  int among(Faces faces) const { return count(one & faces) + count(two & faces); }
  int jokers() const { return copies(JOKER); }
  Cards naturals() const { return {one & ~bit(JOKER), two & ~bit(JOKER)}; }
  int pips() const {
    int sum = 0;
    FOR_EACH (card, naturals().one) sum += points_of(card) * copies(card);
    return sum;
  }
  bool holds(Cards part) const { return !(part.one & ~one) && !(part.two & ~two); }
  Cards operator-(Cards part) const {  // What is not held is not taken.
    return {(one & ~part.one) | (two & ~part.two), two & ~part.one};
  }
  Cards operator+(Cards more) const { return {one | more.one, two | more.two | (one & more.one)}; }
  Cards operator-(Card card) const { return *this - Cards{bit(card)}; }
  Cards operator+(Card card) const { return *this + Cards{bit(card)}; }
  bool operator==(const Cards&) const = default;
  bool operator<(Cards other) const {  // As their packed integers compare.
    if (size() != other.size()) return size() < other.size();
    if (*this == other) return false;
    Card top = std::bit_width((one ^ other.one) | (two ^ other.two)) - 1;
    return std::pair(pips(), copies(top)) < std::pair(other.pips(), other.copies(top));
  }
};

struct Meld {
  bool is_run;
  int8_t suit, low, length;  // A set has its rank in `low`.
  uint16_t places;           // A run's jokers by rank, or a set's naturals by suit.

  bool operator==(const Meld&) const = default;
  int jokers() const { return is_run ? count(places) : length - count(places); }
  Cards cards() const {
    Faces faces = 0;
    for (int at = 0; at < (is_run ? length : 4); at++) {
      if (is_run && !(places >> (low + at) & 1)) faces |= bit(natural(low + at, suit));
      if (!is_run && places >> at & 1) faces |= bit(natural(low, at));
    }
    return Cards::of(faces, jokers());
  }
  int points() const {
    bool has_low_ace = is_run && low == 1 && !(places & 2);
    return cards().pips() + 10 * jokers() - 10 * has_low_ace;
  }
  Faces stands_for() const {
    Faces faces = 0;
    if (is_run)
      FOR_EACH (rank, places) faces |= bit(natural(rank, suit));
    if (!is_run && jokers())
      FOR_EACH (missing, ~places & 15) faces |= bit(natural(low, missing));
    return faces;
  }
};

using Melds = Few<Meld, 35>;

struct Fit {
  Card card;
  Meld longer;
};

// Each card that can be laid off on a meld, with the result.
inline Few<Fit, 4> fits(Meld meld) {
  Few<Fit, 4> found;
  Meld high = meld, low = meld;
  high.length++, low.length++, low.low--;
  auto with = [](Meld longer, int place) { return longer.places |= 1 << place, longer; };
  if (!meld.is_run) {
    if (meld.length == 4) return found;
    FOR_EACH (suit, ~meld.places & 15) found.add({natural(meld.low, suit), with(high, suit)});
    if (meld.jokers() < 2) found.add({JOKER, high});
  } else if (meld.length < 13) {
    int above = meld.low + meld.length;
    if (meld.low > 1) found.add({natural(low.low, meld.suit), low});
    if (above <= 14) found.add({natural(above, meld.suit), high});
    if (meld.jokers() < 2 && above <= 14) found.add({JOKER, with(high, above)});
    if (meld.jokers() < 2 && meld.low > 1) found.add({JOKER, with(low, low.low)});
  }
  return found;
}

inline Faces wanted_by(const Melds& table) {
  Faces wanted = 0;
  for (Meld meld : table) {
    wanted |= meld.stands_for();
    for (Fit fit : fits(meld)) wanted |= bit(fit.card);
  }
  return wanted;
}

// A new meld, or what a lay-off or a swap makes of one on the table.
struct Piece {
  Cards cost;
  Meld meld;
  int8_t onto, points, frees;  // `onto` is -1 for a new meld.

  static Piece laying(Meld meld) { return {meld.cards(), meld, -1, int8_t(meld.points()), 0}; }
  Faces ticket() const { return onto < 0 ? 0 : bit(onto); }
};

struct Catalogue {
  struct Window {
    Faces faces;
    std::vector<Piece> pieces;
  };
  std::vector<Window> windows;
  Faces thirds[52][52] = {};  // The cards that make a meld with a pair.
  Faces partners[53] = {};

  Catalogue() {
    for (int8_t rank = 1; rank < 14; rank++) {
      windows.push_back({});
      for (uint16_t suits : {15, 7, 11, 13, 14}) add({false, 0, rank, int8_t(count(suits)), suits});
    }
    for (int8_t suit = 0; suit < 4; suit++)
      for (int8_t low = 1; low <= 12; low++) {
        windows.push_back({});
        for (int8_t length = std::min(5, 15 - low); length >= 3; length--)
          add({true, suit, low, length, 0});
      }
  }

  void add(Meld meld) {
    Window& window = windows.back();
    Faces faces = meld.cards().one;
    window.faces |= faces;
    if (meld.length == 3)
      FOR_EACH (one, faces)
        FOR_EACH (other, faces & ~bit(one)) {
          thirds[one][other] |= faces & ~bit(one) & ~bit(other);
          partners[one] |= bit(other);
        }
    auto wild = [&](int places) {
      Meld made = meld;
      made.places ^= places;
      auto is_same = [&](const Piece& piece) { return piece.meld == made; };
      if (std::ranges::none_of(window.pieces, is_same))
        window.pieces.push_back(Piece::laying(made));
    };
    Faces places = meld.is_run ? (bit(meld.length) - 1) << meld.low : meld.places;
    wild(0);
    FOR_EACH (one, places) wild(bit(one));
    FOR_EACH (one, places)
      FOR_EACH (other, places >> (one + 1) << (one + 1)) wild(bit(one) | bit(other));
  }
};

inline const Catalogue CATALOGUE;

inline std::vector<Piece> melds_in(Cards hand) {
  std::vector<Piece> found;
  for (auto& window : CATALOGUE.windows)
    if (count(hand.one & window.faces) + hand.jokers() >= 3)
      for (auto& piece : window.pieces)
        if (hand.holds(piece.cost)) found.push_back(piece);
  return found;
}

inline void add_lay_offs(std::vector<Piece>& found, Cards hand, const Melds& table) {
  static std::vector<Piece> growing;
  for (int8_t number = 0; number < table.size; number++) {
    growing.assign(1, {{}, table[number], number, 0, 0});
    for (size_t next = 0; next < growing.size(); next++)
      for (Fit fit : fits(growing[next].meld)) {
        Cards spent = growing[next].cost;
        auto is_seen = [&](const Piece& piece) { return piece.meld == fit.longer; };
        if ((hand - spent).copies(fit.card) && std::ranges::none_of(growing, is_seen))
          growing.push_back({spent + fit.card, fit.longer, number, 0, 0});
      }
    size_t first = found.size();
    for (size_t next = 1; next < growing.size(); next++) {
      auto costs_same = [&](const Piece& piece) { return piece.cost == growing[next].cost; };
      auto same = std::find_if(found.begin() + first, found.end(), costs_same);
      same == found.end() ? found.push_back(growing[next]) : void(*same = growing[next]);
    }
  }
}
