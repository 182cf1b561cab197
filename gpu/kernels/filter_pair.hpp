#pragma once

#include "gpu/kernels/signatures.hpp"

namespace ged::gpu {

// One pair of a batch, and the places where it can go next.
template <class Team>
class FilterPair {
 public:
  GED_KERNEL FilterPair(const Team& team, const Launch& launch, unsigned char* device, int i, int k)
      : left(launch.filter.left.in(team, device)[i]),
        right(launch.filter.right.in(team, device)[k]),
        query(launch.filter.queries.in(team, device)[i]),
        team_(team),
        launch_(launch),
        device_(device),
        i_(i),
        k_(k) {}

  // This team's, from the launch's queue.
  GED_KERNEL static FilterPair queued(const Team& team, const Launch& launch, unsigned char* device) {
    const FilterArguments& tile = launch.filter;
    const int entry = tile.queues.in(team, device)[tile.queue * tile.survivors.count + team.index()];
    return {team, launch, device, entry / tile.right.count, entry % tile.right.count};
  }

  // A relative limit is one rounded product, which is the same on every processor. The margin is far above its
  // error.
  GED_KERNEL Cost limit() const {
    const FilterTerms& terms = query.terms;
    const Cost absolute = right.rank >= terms.first_late_rank ? terms.late_limit : terms.limit;
    if (terms.relative_limit >= 1 || !fits_kernels()) return absolute;
    const auto share = static_cast<Cost>(terms.relative_limit * static_cast<double>(rebuild_cost()));
    const Cost relative = share + (share >> 40) + 1;
    return relative < absolute ? relative : absolute;
  }
  GED_KERNEL bool fits_kernels() const { return left.head.nodes > 0 && right.head.nodes > 0; }
  GED_KERNEL Cost rebuild_cost() const { return left.whole_cost + right.whole_cost; }
  GED_KERNEL Cost bound_of_signatures() const {
    const Cost counted = fewest_edits(left, right) * launch_.filter.cheapest_edit;
    const Cost charged = charged_cost(query, left, right);
    return counted > charged ? counted : charged;
  }
  GED_KERNEL Cost bound_of_gain(int most_gain) const {
    return least_cost(rebuild_cost(), most_gain, launch_.gains.shift);
  }
  GED_KERNEL PosedPair smaller_as_rows() const {
    if (left.head.nodes > right.head.nodes) return {right.head, left.head, true};
    return {left.head, right.head, false};
  }

  GED_KERNEL void join_queue(int queue) const {
    const FilterArguments& tile = launch_.filter;
    const int at = Team::take(tile.counts.in(team_, device_)[queue]);
    tile.queues.in(team_, device_)[queue * tile.survivors.count + at] = i_ * tile.right.count + k_;
  }
  GED_KERNEL void survive(Cost lower) const {
    const FilterArguments& tile = launch_.filter;
    const int at = Team::take(tile.counts.in(team_, device_)[kSurvivorCount]);
    tile.survivors.in(team_, device_)[at] = {tile.first_left + i_, tile.first_right + k_, lower};
  }

  const FilterEntry& left;
  const FilterEntry& right;
  const FilterQuery& query;

 private:
  const Team& team_;
  const Launch& launch_;
  unsigned char* const device_;
  const int i_;
  const int k_;
};

}  // namespace ged::gpu
