#pragma once

#include "gpu/kernels/shared_pair.hpp"

namespace ged::gpu {

// The order in which one beam maps the rows.
template <class Team>
struct RowOrder {
  SharedRun<Team, uint8_t> row_at;
  SharedRun<Team, uint8_t> level_of;
};

GED_ANYWHERE int order_bytes(int rows, int rounds) { return aligned(rounds * (4 + 2 * rows)); }

// An order for each round, by the rules of BeamOrder. They are planned side by side, to share the barriers.
template <class Team>
class RowOrders {
 public:
  GED_KERNEL RowOrders(const Team& team, const SharedPair<Team>& pair, int rounds, int offset)
      : team_(team),
        pair_(pair),
        choices_(shared_run<int>(team, offset, rounds)),
        lists_(shared_run<uint8_t>(team, offset + 4 * rounds, 2 * rounds * pair.rows)) {}

  GED_KERNEL RowOrder<Team> operator[](int round) const {
    return {lists_.part(2 * round * pair_.rows, pair_.rows), lists_.part((2 * round + 1) * pair_.rows, pair_.rows)};
  }

  GED_KERNEL void plan() const {
    const int rows = pair_.rows;
    const Divisor by_rows(rows);
    // Beams from different rows fail on different pairs.
    team_.each(choices_.count,
               [&](int round) { choices_[round] = static_cast<int>((scrambled(round) >> 16) * rows >> 16); });
    team_.each(lists_.count, [&](int at) { lists_[at] = kNoNode; });
    team_.sync();
    for (int level = 0; level < rows; ++level) {
      if (level > 0) {
        team_.each(choices_.count * rows, [&](int at) {
          const int round = by_rows.divide(at);
          const int row = at - round * rows;
          const RowOrder<Team> order = (*this)[round];
          if (order.level_of[row] == kNoNode) Team::raise(choices_[round], rank(order, row) << 8 | row);
        });
        team_.sync();
      }
      team_.each(choices_.count, [&](int round) {
        const int row = choices_[round] & 0xff;
        choices_[round] = 0;
        (*this)[round].row_at[level] = row;
        (*this)[round].level_of[row] = level;
      });
      team_.sync();
    }
  }

 private:
  GED_KERNEL int unmapped_around(const RowOrder<Team>& order, PackedNode node) const {
    int count = 0;
    GED_NO_UNROLL
    for (int arc = node.first_arc(); arc < node.end_arc(); ++arc) {
      count += static_cast<int>(order.level_of[pair_.row_arc(arc).to()] == kNoNode);
    }
    return count;
  }

  // Rings are closed first; then come the rows that shrink the frontier, and then the oldest branch.
  // A new component starts at its highest degree.
  GED_KERNEL int rank(const RowOrder<Team>& order, int row) const {
    const PackedNode node = pair_.row(row);
    const int unmapped = unmapped_around(order, node);
    int best = node.degree();
    GED_NO_UNROLL
    for (int arc = node.first_arc(); unmapped < node.degree() && arc < node.end_arc(); ++arc) {
      const int open = pair_.row_arc(arc).to();
      const int level = order.level_of[open];
      if (level == kNoNode) continue;
      const int shrinkage = 2 * static_cast<int>(unmapped == 0) + static_cast<int>(unmapped <= 1) +
                            static_cast<int>(unmapped_around(order, pair_.row(open)) == 1);
      best = greater(best, (node.degree() - unmapped) << 11 | shrinkage << 8 | (kMostNodes - level));
    }
    return best;
  }

  const Team& team_;
  const SharedPair<Team>& pair_;
  const SharedRun<Team, int> choices_;
  const SharedRun<Team, uint8_t> lists_;
};

}  // namespace ged::gpu
