#pragma once

#include <bit>
#include <initializer_list>

#include "core/bound/small_assignment.hpp"

namespace ged {

// The least cost of a square assignment with small whole costs and one lane for each column. It is the
// Hungarian method on bitsets: a row's tight columns are one comparison.
template <class Vec>
class AssignmentKernel {
  using Lane = typename Vec::Lane;

 public:
  static int solve(SmallAssignment<Lane>& assignment) {
    const int size = assignment.size;
    if (size == 0) return 0;
    AssignmentKernel kernel(assignment, size);
    int total = 0;
    for (int column = 0; column < size; ++column) total += kernel.column_price_.lane[column];
    for (int row = 0; row < size; ++row) total += kernel.match(row);
    return total;
  }

 private:
  AssignmentKernel(SmallAssignment<Lane>& assignment, int size)
      : all_(UINT32_MAX >> (kLanes - size)), free_(all_), row_price_(assignment.row_price.lane) {
    Vec::splat(0).store(assignment.row_price);
    Vec least = Vec::splat(INT16_MAX);
    for (int row = 0; row < size; ++row) {
      const Vec cost = Vec::gather(assignment.costs + row, 1, assignment.columns[0]);
      cost.store(costs_[row]);
      least = least.min(cost);
    }
    least.store(column_price_);
  }

  Vec slack_of(int row) const {
    return Vec::load(costs_[row]) - Vec::load(column_price_) - Vec::splat(row_price_[row]);
  }

  // Grows a tree of tight pairs from the row until it reaches a free column. A tree that is stuck has one
  // more row than columns, so repricing it by a step adds that step to the total. Returns what was added.
  int match(int start) {
    int tree[kLanes];
    tree[0] = start;
    int reached_from[kLanes];
    int tree_size = 1;
    uint32_t reached = 0;
    for (int added = 0;;) {
      Vec least_slack = Vec::splat(INT16_MAX);
      for (int i = 0; i < tree_size; ++i) {
        const Vec slack = slack_of(tree[i]);
        least_slack = least_slack.min(slack);
        const uint32_t tight = slack.below(Vec::splat(1)) & all_ & ~reached;
        if ((tight & free_) != 0) {
          flip_path(tree[i], std::countr_zero(tight & free_), start, reached_from);
          return added;
        }
        reached |= tight;
        for (uint32_t bits = tight; bits != 0; bits &= bits - 1) {
          reached_from[std::countr_zero(bits)] = tree[i];
          tree[tree_size++] = row_at_[std::countr_zero(bits)];
        }
      }
      // Short steps are the common ones, and a longer one is taken in parts.
      Lane step = 1;
      for (const Lane longer : {2, 3, 4, 8, 32, 256})
        step = (least_slack.below(Vec::splat(longer)) & all_ & ~reached) == 0 ? longer : step;
      added += step;
      row_price_[start] += step;
      for (int i = 1; i < tree_size; ++i) {
        row_price_[tree[i]] += step;
        column_price_.lane[column_of_[tree[i]]] -= step;
      }
    }
  }

  void flip_path(int row, int column, int start, const int* reached_from) {
    free_ &= ~(1U << column);
    while (true) {
      const int released = column_of_[row];
      column_of_[row] = static_cast<uint8_t>(column);
      row_at_[column] = static_cast<uint8_t>(row);
      if (row == start) return;
      column = released;
      row = reached_from[released];
    }
  }

  Block<Lane> column_price_;
  Block<Lane> costs_[kLanes];
  const uint32_t all_;
  uint32_t free_;
  Lane* const row_price_;
  uint8_t column_of_[kLanes] = {};
  uint8_t row_at_[kLanes] = {};
};

}  // namespace ged
