#pragma once

#include "gpu/kernels/descent_kernel.hpp"

// The filter's two kernels. The order in which they append is arbitrary; the host sorts the survivors.
namespace ged::gpu {

// Signature::kGroupStart as plain numbers, which device code can read: a bit for the last bin of each group of
// edges, and how many bins count edges by label.
inline constexpr uint32_t kEdgeGroupEnds = 0b10000'1'1'10'100'1000;
inline constexpr int kEdgeLabelBins = 11;

// ged::lower_bound() of two signatures, as a cost.
GED_KERNEL Cost signature_bound(const FilterEntry& left, const FilterEntry& right, Cost cheapest_edit) {
  constexpr int kNodeWords = 4;
  int nodes = 0;
  GED_UNROLL
  for (int i = 0; i < kNodeWords; ++i) nodes += sum_of_differences(left.signature[i], right.signature[i]);
  int edits = (nodes + 1) / 2;
  int missing = 0;
  GED_UNROLL
  for (int bin = 0; bin < 16; ++bin) {
    const auto count_in = [&](const FilterEntry& entry) {
      return static_cast<int>(entry.signature[kNodeWords + bin / 4] >> bin % 4 * 8 & 0xff);
    };
    const int rise = count_in(right) - count_in(left);
    missing += greater(bin < kEdgeLabelBins ? rise : -rise, 0);
    if ((kEdgeGroupEnds >> bin & 1) == 0) continue;
    edits += (missing + 1) / 2;
    missing = 0;
  }
  return edits * cheapest_edit;
}

// One rounded product, which is the same on every processor. The margin is far above its error.
GED_KERNEL Cost limit_of(const FilterEntry& left, const FilterEntry& right) {
  if (left.relative_limit >= 1 || left.head.nodes == 0 || right.head.nodes == 0) return left.limit;
  const auto share =
      static_cast<Cost>(left.relative_limit * static_cast<double>(left.whole_cost + right.whole_cost));
  const Cost limit = share + (share >> 40) + 1;
  return limit < left.limit ? limit : left.limit;
}

GED_KERNEL PosedPair pose(const FilterEntry& left, const FilterEntry& right) {
  if (left.head.nodes > right.head.nodes) return {right.head, left.head, true};
  return {left.head, right.head, false};
}

template <class Team>
GED_KERNEL void add_survivor(const Team& team, const FilterArguments& tile, unsigned char* device, int left,
                             int right, Cost lower) {
  const int at = Team::take(tile.counts.in(team, device)[kSizeGroups]);
  tile.survivors.in(team, device)[at] = {tile.first_left + left, tile.first_right + right, lower};
}

// A team for each left graph. Queues the pairs that the signatures do not refute, by size; those with a graph
// that the kernels do not take survive as they are.
template <class Team>
GED_KERNEL void compare_signatures(const Team& team, const Launch& launch, unsigned char* device) {
  const FilterArguments& tile = launch.filter;
  const int i = team.index();
  const FilterEntry left = tile.left.in(team, device)[i];
  team.each(tile.right.count, [&](int k) {
    const FilterEntry right = tile.right.in(team, device)[k];
    if (right.rank < left.rank) return;
    const Cost lower = signature_bound(left, right, tile.cheapest_edit);
    const Cost limit = limit_of(left, right);
    if (lower > limit) return;
    const PosedPair pair = pose(left, right);
    // Nothing can refute a limit that allows deleting one graph and inserting the other.
    const bool is_open = pair.rows.nodes > 0 && limit < left.whole_cost + right.whole_cost;
    const int bytes = PairShape(pair).relaxation_bytes();
    int group = kSizeGroups;
    GED_UNROLL
    for (int larger = kSizeGroups - 1; larger >= 0; --larger) {
      if (is_open && bytes <= tile.group_bytes[larger]) group = larger;
    }
    if (group == kSizeGroups) return add_survivor(team, tile, device, i, k, lower);
    const int at = Team::take(tile.counts.in(team, device)[group]);
    tile.queues.in(team, device)[group * tile.survivors.count + at] = i * tile.right.count + k;
  });
}

// A team for each pair in one group's queue. It descends in stages, until a bound is past the limit.
template <class Team>
GED_KERNEL void refute(const Team& team, const Launch& launch, unsigned char* device) {
  const FilterArguments& tile = launch.filter;
  const int entry = tile.queues.in(team, device)[tile.group * tile.survivors.count + team.index()];
  const int i = entry / tile.right.count;
  const int k = entry % tile.right.count;
  const FilterEntry& left = tile.left.in(team, device)[i];
  const FilterEntry& right = tile.right.in(team, device)[k];
  const PosedPair posed = pose(left, right);
  constexpr int kLasting = sizeof(PairMemory<Team>);
  SharedPair<Team> pair(team, posed, kLasting);
  const Descent<Team> descent(team, pair, kLasting + pair.half_bytes());
  pair.load(posed, launch, device);

  Cost lower = signature_bound(left, right, tile.cheapest_edit);
  GED_NO_UNROLL
  for (int stage = 0; stage < kFilterStages; ++stage) {
    descent.descend(tile.stages[stage], stage == 0);
    const Cost proved = least_cost(left.whole_cost + right.whole_cost, descent.certify(), launch.gains.shift);
    if (proved > limit_of(left, right)) return;
    if (proved > lower) lower = proved;
  }
  team.each(1, [&](int) { add_survivor(team, tile, device, i, k, lower); });
}

}  // namespace ged::gpu
