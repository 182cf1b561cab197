#pragma once

#include "core/graph/breadth_first.hpp"
#include "core/graph/twins.hpp"
#include "gpu/host/scaled_costs.hpp"

namespace ged::gpu {

// Its words would start at 0. It has no nodes and no words if the kernels do not take the graph.
GraphHead head_of(const Graph& graph, const ScaledCosts& costs);

// A graph with its words, which start at 0.
struct PackedGraph {
  Graph graph;
  GraphHead head;
  std::vector<uint32_t> words;

  size_t byte_count() const {
    return sizeof *this + graph.node_names.packed().size() + graph.edge_names.packed().size() +
           sizeof(int) * (2 * graph.labels.size() + words.size()) +
           (sizeof(Edge) + 2 * sizeof(Arc)) * graph.edges.size();
  }
};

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
  BreadthFirst breadth_first_;
  std::vector<int> colours_;
};

}  // namespace ged::gpu
