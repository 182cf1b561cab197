#pragma once

#include <map>

#include "core/graph/graph.hpp"

namespace ged::mata {

// Keeps the graphs with the least hashes, up to a count and a size. That is a uniform sample of the distinct ones,
// and the same for any order of the input.
class GraphSample {
 public:
  static constexpr size_t kMostGraphs = 10'000;
  static constexpr size_t kMostBytes = size_t{64} << 20;
  // A larger graph is replaced by a neighbourhood of this size within it.
  static constexpr int kMostNodes = 128;

  explicit GraphSample(uint64_t seed) : seed_(seed) {}

  // Graphs without nodes are left out.
  void add(std::string_view encoded);

  int64_t seen() const { return seen_; }
  // In invariant order, and shuffled. Renumberings of one graph count as one, so that none is both trained on and
  // held out.
  std::vector<Graph> finish();

 private:
  uint64_t seed_;
  int64_t seen_ = 0;
  size_t bytes_ = 0;
  uint64_t least_dropped_ = UINT64_MAX;
  std::map<uint64_t, Graph> kept_;
};

}  // namespace ged::mata
