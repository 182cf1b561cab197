#pragma once

#include "gpu/kernels/descent_kernel.hpp"
#include "gpu/kernels/filter_pair.hpp"
#include "gpu/kernels/forest_kernel.hpp"

// The filter's three kernels. The order in which they append is arbitrary; the host sorts the survivors.
namespace ged::gpu {

// A team for each left graph. Queues the pairs that the signatures do not refute; those with a graph that the
// kernels do not take survive as they are.
template <class Team>
GED_KERNEL void compare_signatures(const Team& team, const Launch& launch, unsigned char* device) {
  team.each(launch.filter.right.count, [&](int k) {
    const FilterPair<Team> pair(team, launch, device, team.index(), k);
    if (pair.right.rank < pair.left.rank) return;
    const int64_t place = unlikeness(pair.left, pair.right, launch.filter.first_right + k);
    if (place < pair.query.terms.first_unlikeness || place >= pair.query.terms.end_unlikeness) return;
    const Cost lower = pair.bound_of_signatures();
    if (lower > pair.limit()) return;
    // Nothing can refute a limit that allows deleting one graph and inserting the other.
    const bool is_open = pair.fits_kernels() && pair.limit() < pair.rebuild_cost();
    is_open ? pair.join_queue(kForestQueue) : pair.survive(lower);
  });
}

// A team for each pair that the signatures left. Queues those that the tree bound does not refute, by size.
template <class Team>
GED_KERNEL void map_forests(const Team& team, const Launch& launch, unsigned char* device) {
  const auto pair = FilterPair<Team>::queued(team, launch, device);
  // Mapping the larger graph into the smaller as well halves what is left.
  PosedPair posed = pair.smaller_as_rows();
  GED_NO_UNROLL
  for (int turn = 0; turn < 2; ++turn) {
    if (pair.bound_of_gain(ForestBound<Team>(team, posed).most_gain(launch, device)) > pair.limit()) return;
    team.sync();
    posed = {posed.columns, posed.rows, !posed.reversed};
  }
  const int bytes = PairShape(posed).relaxation_bytes();
  int group = kSizeGroups - 1;
  GED_UNROLL
  for (int smaller = kSizeGroups - 2; smaller >= 0; --smaller) {
    if (bytes <= launch.filter.group_bytes[smaller]) group = smaller;
  }
  team.each(1, [&](int) { pair.join_queue(group); });
}

// A team for each pair in one group's queue. It descends in stages, until a bound is past the limit.
template <class Team>
GED_KERNEL void refute(const Team& team, const Launch& launch, unsigned char* device) {
  const auto pair = FilterPair<Team>::queued(team, launch, device);
  const PosedPair posed = pair.smaller_as_rows();
  constexpr int kLasting = sizeof(PairMemory<Team>);
  SharedPair<Team> shared(team, posed, kLasting);
  const Descent<Team> descent(team, shared, kLasting + shared.half_bytes());
  shared.load(posed, launch, device);

  Cost lower = pair.bound_of_signatures();
  GED_NO_UNROLL
  for (int stage = 0; stage < kFilterStages; ++stage) {
    descent.descend(launch.filter.stages[stage], stage == 0);
    const Cost proved = pair.bound_of_gain(descent.certify());
    if (proved > pair.limit()) return;
    if (proved > lower) lower = proved;
  }
  team.each(1, [&](int) { pair.survive(lower); });
}

}  // namespace ged::gpu
