// One round between bots. `fast.py` builds this and calls it.

#include "hard.hpp"

// Writes a row for each choice that was priced: the seat, the price and the signs. Returns how
// many.
extern "C" int play_round(const Weights* weights, const House* house, int seats, int dealer,
                          const Card* deck, int learners, int layers, const int* sizes,
                          const float* numbers, double curiosity, uint64_t seed, float* rows,
                          int rows_max, int* penalties) {
  std::mt19937_64 random(seed);
  Experience experience{layers, sizes, numbers};
  Learner learner{*weights, experience, curiosity, random};
  Round round(*house, seats, dealer, {deck, 106});
  int written = 0;
  while (!round.is_over) {
    auto [move, option] = learners >> round.turn & 1
                              ? decide(round, learner)
                              : std::pair(normal::choose(round), std::optional<Option>());
    if (option && written < rows_max) {
      assert(option->signs.size == sizes[0]);
      *rows++ = round.turn, *rows++ = option->value, written++;
      rows = std::ranges::copy(option->signs, rows).out;
    }
    move ? round.play(*move, random) : round.draw(round.turn);
  }
  for (int seat = 0; seat < seats; seat++) penalties[seat] = round.penalty(seat);
  return written;
}
