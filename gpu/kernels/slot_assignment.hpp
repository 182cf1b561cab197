#pragma once

#include "gpu/kernels/shared_pair.hpp"

namespace ged::gpu {

// A column with more edges is a hub, for which the callers settle for a limit.
inline constexpr int kMostAssignedSlots = 4;

// The best way to give some edges of a row different edges of a column, its slots. It is exact, and stays in
// registers.
template <int Slots>
class SlotAssignment {
 public:
  template <class Team>
  GED_KERNEL SlotAssignment(const SharedPair<Team>& pair, PackedNode column) : degree_(column.degree()) {
    GED_UNROLL
    for (int s = 0; s < Slots; ++s) slots_[s] = s < degree_ ? pair.column_arc(column.first_arc() + s) : PackedArc{};
  }

  // Takes one more edge of the row, which gains offer(arc) in the slot of that arc.
  template <class Offer>
  GED_KERNEL void add(Offer offer) {
    int offers[Slots];
    GED_UNROLL
    for (int s = 0; s < Slots; ++s) offers[s] = s < degree_ ? offer(slots_[s]) : 0;
    GED_UNROLL
    for (int set = kAllSlots; set > 0; --set) {
      GED_UNROLL
      for (int s = 0; s < Slots; ++s) {
        if ((set >> s & 1) != 0) best_[set] = greater(best_[set], best_[set ^ 1 << s] + offers[s]);
      }
    }
  }

  GED_KERNEL int best() const { return best_[kAllSlots]; }
  // Calls use(slot, the best without it) for each of the column's slots.
  template <class Use>
  GED_KERNEL void each_left_out(Use use) const {
    GED_UNROLL
    for (int s = 0; s < Slots; ++s) {
      if (s < degree_) use(s, best_[kAllSlots ^ 1 << s]);
    }
  }

 private:
  static constexpr int kAllSlots = (1 << Slots) - 1;

  const int degree_;
  PackedArc slots_[Slots];
  int best_[kAllSlots + 1] = {};  // for each set of slots, using only those
};

}  // namespace ged::gpu
