#pragma once

#include <deque>

#include "core/search/solver.hpp"
#include "core/tests/support.hpp"
#include "gpu/tests/gpu_checked_team.hpp"

namespace ged::test {

using gpu::Found;
using gpu::Survivor;

struct GraphPair {
  const Graph* from = nullptr;
  const Graph* to = nullptr;
  std::span<const int> candidates = {};
};

// Graphs in invariant order, at addresses that last.
class Ordered {
 public:
  const Graph* add(const Graph& graph) { return &prepared_.emplace_back(graph).ordered(order_).graph(); }

 private:
  std::deque<PreparedGraph> prepared_;
  InvariantOrder order_;
};

template <class... DeviceArguments>
std::unique_ptr<gpu::Accelerator> open_checked(const CostModel& costs, int threads, DeviceArguments... arguments) {
  return gpu::open_accelerator(std::make_unique<CheckedDevice>(arguments...), costs, {threads});
}

inline std::vector<Found> search_with(gpu::Accelerator& accelerator, const std::vector<GraphPair>& pairs) {
  std::vector<std::shared_ptr<const gpu::PackedGraph>> graphs;
  const auto pack = [&](const Graph* graph) { return graphs.emplace_back(accelerator.pack(*graph)).get(); };
  std::vector<gpu::GraphPair> packed;
  packed.reserve(pairs.size());
  for (const GraphPair& pair : pairs) packed.push_back({pack(pair.from), pack(pair.to), pair.candidates});
  std::vector<Found> found(pairs.size());
  accelerator.search(packed, found);
  return found;
}

// With `meets_once`, left[i] meets only the right graphs after right[i].
inline std::vector<Survivor> filter_with(const gpu::Accelerator& accelerator, std::span<const Graph* const> left,
                                         std::span<const Cost> limits, std::span<const Graph* const> right,
                                         bool meets_once = false) {
  std::deque<std::string> encoded;
  std::vector<gpu::FilterRow> lefts(left.size());
  std::vector<gpu::FilterRow> rights(right.size());
  for (int i = 0; i < count_of(left); ++i)
    lefts[i] = {encoded.emplace_back(encode(*left[i])), {limits[i]}, meets_once ? i + 1 : 0};
  for (int k = 0; k < count_of(right); ++k) rights[k] = {encoded.emplace_back(encode(*right[k])), {}, k};
  return accelerator.filter(lefts, *accelerator.pack_tile(rights));
}

inline auto outcome_of(const Found& found) {
  return std::tie(found.handled, found.lower, found.upper, found.mapping);
}

inline auto listed(const std::vector<Survivor>& survivors) {
  std::vector<std::tuple<int, int, Cost>> list;
  list.reserve(survivors.size());
  for (const auto& [left, right, lower] : survivors) list.emplace_back(left, right, lower);
  return list;
}

inline Cost cpu_distance(const GraphPair& pair, const CostModel& costs, bool exactly) {
  PreparedGraph from(*pair.from);
  PreparedGraph to(*pair.to);
  Solver solver;
  return exactly ? solver.exact(from, to, costs).upper : solver.approximate(from, to, costs, kDefaultEffort).upper;
}

// Molecules, and sparse graphs with hubs, many parts, or no edges.
inline Graph sparse_graph(Random& random, int nodes) {
  if (random.below(2) == 0) return molecule(random, nodes);
  return random_graph(random, {nodes, random.below(4) == 0 ? 0 : random.below(5 * nodes / 4)});
}

inline std::vector<GraphPair> molecule_pairs(Random& random, Ordered& graphs, int count, int least, int most) {
  const auto any = [&] { return graphs.add(molecule(random, least + random.below(most - least + 1))); };
  std::vector<GraphPair> pairs(count);
  for (GraphPair& pair : pairs) pair = {any(), any()};
  return pairs;
}

}  // namespace ged::test
