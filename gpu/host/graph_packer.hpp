#pragma once

#include "core/graph/twins.hpp"
#include "gpu/host/scaled_costs.hpp"

namespace ged::gpu {

// Its words would start at 0. It has no nodes and no words if the kernels do not take the graph.
GraphHead head_of(const Graph& graph, const ScaledCosts& costs);

// Writes graphs as the kernels read them. One for each thread.
class GraphPacker {
 public:
  explicit GraphPacker(const ScaledCosts& costs) : costs_(costs) {}

  void pack(const Graph& graph, const GraphHead& head, uint32_t* words);

 private:
  void colour(const Graph& graph);
  void pack_lists(const Graph& graph, uint32_t* lists);

  const ScaledCosts& costs_;
  Twins twins_;
  std::vector<int> colours_, reached_;
};

}  // namespace ged::gpu
