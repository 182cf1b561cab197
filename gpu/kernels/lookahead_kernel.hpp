#pragma once

#include "gpu/kernels/row_orders.hpp"
#include "gpu/kernels/slot_assignment.hpp"

namespace ged::gpu {

// The lookahead of core/kernels/lookahead_kernel.hpp with a thread for each column. It changes the certified prices
// in place.
template <class Team>
class Lookahead {
 public:
  // It needs a number for each column at `offset`.
  GED_KERNEL Lookahead(const Team& team, const SharedPair<Team>& pair, const RowOrder<Team>& order, int offset)
      : team_(team),
        pair_(pair),
        memory_(pair.memory),
        order_(order),
        margins_(shared_run<int>(team, offset, pair.columns)) {}

  // Returns the new limit on the scaled gain.
  GED_KERNEL int run() const {
    team_.each(pair_.rows, [&](int row) { memory_.certified_row_price[row] = pair_.row_floor; });
    team_.sync();
    team_.each(1, [&](int) { memory_.bound = 0; });
    for (int level = pair_.rows - 1; level >= 0; --level) {
      const int row = order_.row_at[level];
      const int parent_arc = parent_arc_of(row, level);
      team_.each(pair_.columns, [&](int column) {
        if (pair_.column(column).degree() <= kMostAssignedSlots)
          pair_.has_wide_columns ? price_slots<4>(row, parent_arc, column)
                                 : price_slots<3>(row, parent_arc, column);
        const int margin = price_arcs(row, parent_arc, column);
        margins_[column] = margin;
        Team::raise(memory_.certified_row_price[row], margin);
      });
      team_.sync();
      team_.each(parent_arc == kNone ? 0 : pair_.columns, [&](int column) {
        pair_.arc_price(parent_arc, column) =
            lesser(memory_.certified_row_price[row] - margins_[column], pair_.price_cap);
      });
      team_.sync();
    }
    team_.each(pair_.columns, [&](int i) {
      Team::add(memory_.bound,
                memory_.certified_column_price[i] + (i < pair_.rows ? int{memory_.certified_row_price[i]} : 0));
    });
    team_.sync();
    return memory_.bound;
  }

 private:
  // To its earliest neighbour, if that is before it.
  GED_KERNEL int parent_arc_of(int row, int level) const {
    int found = kNone;
    GED_NO_UNROLL
    for (int j = pair_.row(row).first_arc(); j < pair_.row(row).end_arc(); ++j) {
      const int far_level = order_.level_of[pair_.row_arc(j).to()];
      if (far_level >= level) continue;
      level = far_level;
      found = j;
    }
    return found;
  }

  // Each at what the row's other edges would lose without it.
  template <int Slots>
  GED_KERNEL void price_slots(int row, int parent_arc, int column) const {
    const PackedNode node = pair_.column(column);
    SlotAssignment<Slots> assignment(pair_, node);
    GED_NO_UNROLL
    for (int j = pair_.row(row).first_arc(); j < pair_.row(row).end_arc(); ++j) {
      const PackedArc arc = pair_.row_arc(j);
      if (j != parent_arc) assignment.add([&](PackedArc slot) { return pair_.offer(arc, slot); });
    }
    assignment.each_left_out(
        [&](int s, int without) { pair_.slot_price(row, node.first_arc() + s) = assignment.best() - without; });
  }

  // Each at the least that keeps the dual's first condition. Returns the pair's margin without the parent's arc.
  GED_KERNEL int price_arcs(int row, int parent_arc, int column) const {
    const PackedNode node = pair_.column(column);
    int margin = pair_.gain(row, column) - memory_.certified_column_price[column];
    GED_NO_UNROLL
    for (int s = node.first_arc(); s < node.end_arc(); ++s) margin += pair_.slot_price(row, s);
    GED_NO_UNROLL
    for (int j = pair_.row(row).first_arc(); j < pair_.row(row).end_arc(); ++j) {
      if (j == parent_arc) continue;
      int price = 0;
      GED_NO_UNROLL
      for (int s = node.first_arc(); s < node.end_arc(); ++s)
        price = greater(price, pair_.offer(pair_.row_arc(j), pair_.column_arc(s)) - pair_.slot_price(row, s));
      pair_.arc_price(j, column) = price;
      margin += price;
    }
    return margin;
  }

  const Team& team_;
  const SharedPair<Team>& pair_;
  PairMemory<Team>& memory_;
  const RowOrder<Team> order_;
  const SharedRun<Team, int> margins_;
};

}  // namespace ged::gpu
