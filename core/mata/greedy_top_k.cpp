#include "core/mata/greedy_top_k.hpp"

#include <algorithm>
#include <bit>

#include "core/interrupt.hpp"

namespace ged::mata {

Candidates greedy_top_k(std::span<const float> scores, int rows, int columns, int top_k) {
  std::vector<int32_t> ranks(scores.size());
  for (int row = 0; row < rows; ++row) {
    poll();
    for (int column = 0; column < columns; ++column) {
      const int cell = row * columns + column;
      ranks[cell] = ((std::bit_cast<int32_t>(scores[cell]) >> 1) & kScoreBits) + (kMaxNodes - 1 - column);
    }
  }
  Candidates candidates{false, std::min(top_k, columns), {}};
  candidates.columns.resize(static_cast<size_t>(rows) * candidates.per_row);
  std::vector<int32_t> free_bits;
  for (int round = 0; round < candidates.per_row; ++round) {
    free_bits.assign(columns, kFreeColumnBit);
    for (int row = 0; row < rows; ++row) {
      poll();
      int32_t* of_row = &ranks[row * columns];
      int32_t best = 0;
      for (int column = 0; column < columns; ++column) best = std::max(best, of_row[column] + free_bits[column]);
      const int column = kMaxNodes - 1 - best % kMaxNodes;
      candidates.columns[row * candidates.per_row + round] = static_cast<int16_t>(column);
      of_row[column] = INT32_MIN;
      free_bits[column] = 0;
    }
  }
  return candidates;
}

}  // namespace ged::mata
