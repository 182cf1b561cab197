#pragma once

#include "gpu/emulator/lanes.hpp"
#include "gpu/host/scaled_costs.hpp"

// The host's side of Accelerator's two calls.
namespace ged::gpu {

struct Workplace {
  const ScaledCosts& costs;
  const Lanes& lanes;
  int most_shared_bytes;
};

void search_in_batches(const Workplace& workplace, std::span<const GraphPair> pairs, std::span<Found> found);

std::vector<Survivor> filter_in_batches(const Workplace& workplace, std::span<const Graph* const> left,
                                        std::span<const Cost> limits, std::span<const Graph* const> right);

// The shared memory of each team when so many run on a multiprocessor of an H100, which has 228 KB and keeps 1 KB
// a team for itself. The rest of the margin is for the scan.
constexpr int shared_bytes_for(int teams) { return (228 * 1024 / teams - 1024 - 256) / 128 * 128; }

// Lays arrays out one after another.
class Arrangement {
 public:
  explicit Arrangement(int first) : end_(first) {}

  template <class Item>
  Place<Item> add(int count) {
    const Place<Item> place{end_, count};
    end_ = aligned(place.end());
    return place;
  }
  int end() const { return end_; }

 private:
  int end_;
};

}  // namespace ged::gpu
