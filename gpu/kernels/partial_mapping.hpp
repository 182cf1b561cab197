#pragma once

#include "gpu/kernels/shared_pair.hpp"

namespace ged::gpu {

// An odd number, so that threads that read one column of their mappings use different banks.
GED_ANYWHERE int mapping_words(int columns) { return (columns + 3) / 4 | 1; }

// A partial mapping, as a byte for each column: its row, or kNoNode. One thread works on it.
template <class Team>
class PartialMapping {
 public:
  GED_KERNEL PartialMapping(const SharedPair<Team>& pair, SharedRun<Team, uint32_t> words)
      : pair_(pair), words_(words), rows_{reinterpret_cast<Var<Team, uint8_t>*>(words.items), pair.columns} {}

  GED_KERNEL int row_of(int column) const { return rows_[column]; }
  GED_KERNEL bool is_free(int column) const { return row_of(column) == kNoNode; }
  GED_KERNEL void map(int row, int column) const { rows_[column] = row; }

  GED_KERNEL void clear() const {
    GED_NO_UNROLL
    for (int i = 0; i < words_.count; ++i) words_[i] = ~0U;
  }
  GED_KERNEL void copy(const PartialMapping& other) const {
    for (int i = 0; i < words_.count; ++i) words_[i] = uint32_t{other.words_[i]};
  }

  // Or kNoNode. Looks at four columns at once.
  GED_KERNEL int column_of(int row) const {
    constexpr uint32_t kOnes = 0x01010101;
    int found = -1;
    for (int i = 0; i < words_.count; ++i) {
      const uint32_t differences = words_[i] ^ row * kOnes;
      if (((differences - kOnes) & ~differences & kOnes << 7) != 0) found = i;
    }
    if (found < 0) return kNoNode;
    const uint32_t word = words_[found] ^ row * kOnes;
    return 4 * found + ((word & 0xff) == 0 ? 0 : (word & 0xff00) == 0 ? 1 : (word & 0xff0000) == 0 ? 2 : 3);
  }

  // Gives the unmapped rows the free columns that gain most, first where a row can have the gain that it wants.
  GED_KERNEL void complete(SharedArray<Team, int16_t, kMostNodes>& wanted_gain) const {
    GED_NO_UNROLL
    for (int pass = 0; pass < 2; ++pass) {
      GED_NO_UNROLL
      for (int first = 0; first < pair_.rows; first += 32) {
        for (uint32_t left = unmapped_from(first); left != 0; left &= left - 1) {
          const int row = first + lowest_bit(left);
          place(row, pass == 0 ? greater(0, wanted_gain[row]) : 0);
        }
      }
    }
  }

  GED_KERNEL int gain() const {
    int total = 0;
    GED_NO_UNROLL
    for (int column = 0; column < pair_.columns; ++column) {
      if (is_free(column)) continue;
      total += pair_.node_gain(row_of(column), column);
      const PackedNode row = pair_.row(row_of(column));
      const PackedNode node = pair_.column(column);
      GED_NO_UNROLL
      for (int s = node.first_arc(); s < node.end_arc() && pair_.column_arc(s).to() < column; ++s) {
        const PackedArc slot = pair_.column_arc(s);
        const int far_row = row_of(slot.to());
        GED_NO_UNROLL
        for (int j = row.first_arc(); j < row.end_arc(); ++j) {
          const PackedArc arc = pair_.row_arc(j);
          if (arc.to() == far_row) total += pair_.edge_gain(arc.label(), slot.label());
        }
      }
    }
    return total;
  }

 private:
  // A bit for each of the 32 rows from `first`.
  GED_KERNEL uint32_t unmapped_from(int first) const {
    uint32_t bits = ~0U >> greater(0, first + 32 - pair_.rows);
    for (int column = 0; column < pair_.columns; ++column) {
      const auto bit = static_cast<uint32_t>(row_of(column) - first);
      if (bit < 32) bits &= ~(1U << bit);
    }
    return bits;
  }

  GED_KERNEL void place(int row, int least_gain) const {
    int best = -1;
    for (int column = 0; column < pair_.columns; ++column) {
      const int gain = pair_.node_gain(row, column);
      if (is_free(column) && gain >= least_gain) best = greater(best, gain << 8 | column);
    }
    if (best >= 0) map(row, best & 0xff);
  }

  const SharedPair<Team>& pair_;
  const SharedRun<Team, uint32_t> words_;
  const SharedRun<Team, uint8_t> rows_;
};

}  // namespace ged::gpu
