#pragma once

#include <array>

#include "gpu/host/lanes.hpp"
#include "gpu/host/scaled_costs.hpp"

// The host's side of Accelerator's two calls.
namespace ged::gpu {

// How many teams of a size group share a multiprocessor, and the threads of each.
struct Occupancy {
  int teams;
  int threads;
};
using SizeGroups = std::array<SizeGroup, kSizeGroups>;

struct Workplace {
  const ScaledCosts& costs;
  const Lanes& lanes;
  SharedMemory shared_memory;

  // The groups that divide this device's shared memory so, and last the one that takes every larger pair.
  SizeGroups size_groups(const std::array<Occupancy, kSizeGroups - 1>& occupancies) const;
  // Teams of the last group run the same code in the stream's workspace, as many at a time as that holds. So the
  // size of the shared memory decides only how fast a pair is done, and never its result.
  void launch(Launch launch, int group, Stream& stream) const;
};

void search_in_batches(const Workplace& workplace, std::span<const GraphPair> pairs, std::span<Found> found);

inline constexpr int kMostRightsInBatch = 1000;
std::vector<Survivor> filter_in_batches(const Workplace& workplace, std::span<const FilterRow> left,
                                        const PackedTile& right);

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
